# Cortex-A7 in AArch32, on gem5 only, with the clock, L2 and memory of a Raspberry Pi 2. docs/guides/gem5.md says how far it is validated.
#   [HB]   measured: hardwarebug.org/2014/05/15/cortex-a7-instruction-cycle-timings
#   [GCC]  gcc/config/arm/cortex-a7.md
#   [ex5]  gem5's configs/common/cores/arm/ex5_LITTLE.py, a model of the Exynos 5422's Cortex-A7
#   [Pi2]  measured with tinymembench: github.com/ThomasKaiser/sbc-bench, results/3MGs.txt
#   [?]    unchecked
format: 1
description: Cortex-A7, in order, partly dual issue (gem5 only)
architecture: armv7-a
cflags: -mcpu=cortex-a7 -marm
clock_mhz: 900  # [Pi2]

# A load's result is ready as an address after 1 + latency cycles.
il1: {size: 32KiB, ways: 2, line: 64, replacement: random, latency: 1}  # shape [ex5]; policy [?]
dl1: {size: 32KiB, ways: 4, line: 64, replacement: random, latency: 2}  # shape [ex5]; latency [GCC]; policy [?]
l2: {size: 512KiB, ways: 8, line: 64, replacement: random, latency: 14}  # size, 13 ns beyond dl1 [Pi2]; ways, policy [ex5]
memory: {first_latency: 156, next_latency: 4, bus_width: 16, pipelined: true}  # 184 ns beyond dl1 [Pi2]; bus [?]

pipeline:
  gem5:
    model: minor
    decode_width: 2  # [GCC]
    issue_width: 2  # [GCC]
    alus: 2  # [GCC]
    pairs_only_immediates: true  # [HB], [GCC]
    early_address: true  # [GCC]
    multiply_latency: 3  # [HB]
    multiply_interval: 1  # [HB]
    divide_latency: 13  # the middle of 6 to 22 [HB]
    mispredict_penalty: 9  # the least that MinorCPU allows; the pipeline has 8 stages [?]
    store_buffer: 4  # [?]
    outstanding_misses: 4  # [ex5]
    predictor: {kind: bi-mode, entries: 256, targets: 256, returns: 8}  # [?]
    approximates:
      - gem5's MinorCPU stands in for the Cortex-A7. It follows published widths and latencies, and has not been compared with silicon on whole programs.
      - Shifts cost nothing extra, a multiply may pair, a division takes a fixed time, and il1 has 64-byte lines where the silicon has 32.
      - Memory has one fixed latency. There are no TLBs and no prefetchers.
