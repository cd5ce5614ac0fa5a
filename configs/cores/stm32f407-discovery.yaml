format: 1
extends: cortex-m4
description: STM32F4 Discovery (STM32F407VG), with its flash caches and prefetch on
clock_mhz: 168

# The ART accelerator: 64 lines of code and 8 of constants. From ST's RM0090, unchecked.
il1: {size: 1KiB, ways: 64, line: 16, replacement: lru}
dl1: {size: 128, ways: 8, line: 16, replacement: lru}

board:
  voltage: 3.0
  current_ma: 40  # about, for the chip alone with peripherals off; both figures from the datasheet, unchecked
  systick_divider: 8  # the clock tree of ST's RM0090, unchecked
  # 0 wait states at 24 MHz (the notes of pornin/c-fn-dsa).
  flash: {origin: 0x08000000, size: 1MiB, wait_states: 5, line: 16, prefetch: true}
  # 192 KiB in all. Kernels link into the first block; a bare-metal program may use both.
  ram: {origin: 0x20000000, size: 128KiB}
  second_ram: {origin: 0x10000000, size: 64KiB}
