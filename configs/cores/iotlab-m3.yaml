format: 1
extends: cortex-m3
description: IoT-LAB M3 node (STM32F103REY)
clock_mhz: 72

board:
  voltage: 3.3
  # ST DS5792: typical, the chip alone, peripherals off (51 with all of them on). IoT-LAB's own page gives 14.
  current_ma: 30.5
  systick_divider: 8  # the clock tree of ST's RM0008, unchecked
  # 0 wait states up to 24 MHz, 1 up to 48.
  flash: {origin: 0x08000000, size: 512KiB, wait_states: 2, line: 8, prefetch: true}
  ram: {origin: 0x20000000, size: 64KiB}
