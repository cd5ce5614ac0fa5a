# Cortex-A53 in AArch32, on gem5 only, with the L2 and memory of a Raspberry Pi CM0. docs/guides/gem5.md says how far it is validated.
#   [GCC]   gcc/config/arm/cortex-a53.md
#   [LLVM]  llvm/lib/Target/AArch64/AArch64SchedA53.td
#   [HPI]   gem5's configs/common/cores/arm/HPI.py, Arm's model of an in-order ARMv8-A core
#   [CM0]   measured with tinymembench: github.com/geerlingguy/sbc-reviews/issues/98
#   [?]     unchecked
format: 1
description: Cortex-A53, in order, dual issue (gem5 only)
architecture: armv8-a
cflags: -mcpu=cortex-a53 -marm
clock_mhz: 1000  # [?]

# A load's result is ready as an address after 1 + latency cycles.
il1: {size: 32KiB, ways: 2, line: 64, replacement: random, latency: 1}  # shape [HPI]; policy [?]
dl1: {size: 32KiB, ways: 4, line: 64, replacement: random, latency: 2}  # shape [HPI]; latency [GCC], [LLVM]; policy [?]
l2: {size: 512KiB, ways: 16, line: 64, replacement: random, latency: 15}  # size, 13 ns beyond dl1 [CM0]; ways [HPI]
memory: {first_latency: 165, next_latency: 4, bus_width: 16, pipelined: true}  # about 175 ns [CM0]; bus [?]

pipeline:
  gem5:
    model: minor
    decode_width: 2  # [LLVM]
    issue_width: 2  # [LLVM], [GCC]
    alus: 2  # [GCC]
    early_address: true  # [GCC]
    multiply_latency: 3  # [GCC]
    multiply_interval: 1  # [GCC]
    divide_latency: 8  # [GCC]
    mispredict_penalty: 9  # [LLVM]
    store_buffer: 5  # [HPI]
    outstanding_misses: 4  # [HPI]
    predictor: {kind: tournament, entries: 1024, targets: 128, returns: 8}  # [HPI]
    approximates:
      - gem5's MinorCPU stands in for the Cortex-A53. It follows published widths and latencies, and has not been compared with silicon on whole programs.
      - Shifts cost nothing extra, a multiply may pair, long multiplies cost the same as short ones, and a division takes a fixed time.
      - Memory has one fixed latency. There are no TLBs and no prefetchers.
