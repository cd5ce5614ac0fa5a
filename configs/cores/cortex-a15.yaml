# Cortex-A15, on gem5 only, with the clock, L2 and memory of an Exynos 5250. docs/guides/gem5.md says how far it is validated.
#   [7cpu]  measured: 7-cpu.com/cpu/Cortex-A15.html
#   [GCC]   gcc/config/arm/cortex-a15.md
#   [ex5]   gem5's configs/common/cores/arm/ex5_big.py, a model of the Exynos 5422's Cortex-A15
#   [?]     unchecked
format: 1
description: Cortex-A15, out of order, three wide (gem5 only)
architecture: armv7-a
cflags: -mcpu=cortex-a15 -marm
clock_mhz: 1700  # [7cpu]

# A load's result is ready after 1 + latency cycles.
il1: {size: 32KiB, ways: 2, line: 64, replacement: lru, latency: 1}  # shape [ex5]; policy [?]
dl1: {size: 32KiB, ways: 2, line: 64, replacement: lru, latency: 3}  # [7cpu]
l2: {size: 1MiB, ways: 16, line: 64, replacement: random, latency: 20}  # [7cpu]; policy [ex5]
memory: {first_latency: 201, next_latency: 2, bus_width: 16, pipelined: true}  # 110 ns beyond l2 [7cpu]; bus [?]

pipeline:
  gem5:
    model: o3
    decode_width: 3  # [GCC], [ex5]
    issue_width: 8  # [ex5]
    alus: 2  # [GCC]
    multiply_latency: 4  # a long multiply [GCC]
    multiply_interval: 2  # [GCC]
    divide_latency: 9  # [GCC]
    mispredict_penalty: 15  # the pipeline's length [?]
    reorder_buffer: 60  # [ex5]
    issue_queue: 48  # [ex5]
    load_queue: 16  # [ex5]
    store_buffer: 16  # [ex5]
    outstanding_misses: 6  # [ex5]
    predictor: {kind: bi-mode, entries: 4096, targets: 4096, returns: 48}  # [ex5]
    approximates:
      - gem5's O3CPU stands in for the Cortex-A15. It follows published widths and latencies, and has not been compared with silicon on whole programs.
      - Branches share the two integer units, shifts cost nothing extra, and every multiply costs as much as a long one and waits for its accumulator.
      - Memory has one fixed latency. There are no TLBs and no prefetchers.
