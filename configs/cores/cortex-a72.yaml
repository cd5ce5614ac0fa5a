# Cortex-A72 in AArch32, on gem5 only, with the clock, L2 and memory of a Raspberry Pi 4. docs/guides/gem5.md says how far it is validated.
#   [SSS]   sandsoftwaresound.net/raspberry-pi-4-arm-cortex-a72-processor and /arm-cortex-a72-execution-and-load-store
#   [DT]    Linux, arch/arm/boot/dts/broadcom/bcm2711.dtsi
#   [Pi4]   measured with tinymembench: github.com/ThomasKaiser/sbc-bench, results/3EgS.txt
#   [A57]   llvm/lib/Target/ARM/ARMScheduleA57.td, which describes its predecessor
#   [?]     unchecked
format: 1
description: Cortex-A72, out of order, three wide (gem5 only)
architecture: armv8-a
cflags: -mcpu=cortex-a72 -marm
clock_mhz: 1500  # [SSS]

# A load's result is ready after 1 + latency cycles.
il1: {size: 48KiB, ways: 3, line: 64, replacement: lru, latency: 1}  # shape [DT]; policy [?]
dl1: {size: 32KiB, ways: 2, line: 64, replacement: lru, latency: 3}  # shape [DT]; latency [A57]; policy [?]
l2: {size: 1MiB, ways: 16, line: 64, replacement: random, latency: 20}  # shape [DT]; 11.4 ns beyond dl1 [Pi4]; policy [?]
memory: {first_latency: 203, next_latency: 2, bus_width: 16, pipelined: true}  # 137 ns beyond dl1 [Pi4]; bus [?]

pipeline:
  gem5:
    model: o3
    decode_width: 3  # [SSS]
    issue_width: 5  # [SSS]
    alus: 2  # [SSS]
    multiply_latency: 4  # a long multiply [A57]
    multiply_interval: 2  # [?]
    divide_latency: 12  # the middle of 4 to 20 [A57]
    mispredict_penalty: 16  # [A57]
    reorder_buffer: 128  # [A57]
    issue_queue: 66  # [SSS]
    load_queue: 32  # [?]
    store_buffer: 16  # [?]
    outstanding_misses: 6  # [?]
    predictor: {kind: tournament, entries: 8192, targets: 4096, returns: 32}  # [?]
    approximates:
      - gem5's O3CPU stands in for the Cortex-A72. It follows published widths and latencies, and has not been compared with silicon on whole programs.
      - Branches share the two integer units, shifts cost nothing extra, and every multiply costs as much as a long one and waits for its accumulator.
      - Memory has one fixed latency. There are no TLBs and no prefetchers.
