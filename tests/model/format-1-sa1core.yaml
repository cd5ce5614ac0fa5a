# The StrongARM of Quirino, Ribeiro and Moreno (IJCNC 5(2), 2013, Table 1), as SimpleScalar/ARM models it.
# Table 1 gives no queue sizes, replacement policy or TLB latency: those follow a public copy of sa1core.cfg.
format: 1
description: StrongARM as SimpleScalar/ARM models it
architecture: armv4
cflags: -mcpu=strongarm110 -marm
clock_mhz: 206

il1: {size: 16KiB, ways: 32, line: 16, replacement: fifo, latency: 1}
dl1: {size: 16KiB, ways: 32, line: 16, replacement: fifo, latency: 1}
l2: null
itlb: {entries: 32, ways: 32, page: 4KiB, replacement: fifo, miss_latency: 30}
dtlb: {entries: 32, ways: 32, page: 4KiB, replacement: fifo, miss_latency: 30}
memory: {first_latency: 64, next_latency: 1, bus_width: 4, pipelined: false}
predictor: {kind: not-taken, entries: 2048, btb_sets: 512, btb_ways: 4}

pipeline:
  builtin: &queues
    model: queue
    fetch_queue: 8
    decode_width: 1
    issue_width: 2
    commit_width: 2
    window: 4
    load_store_queue: 4
    alus: 1
    multipliers: 1
    memory_ports: 1
    # Oddities of SimpleScalar/ARM that the silicon does not share.
    early_branch: true
    branch_penalty: 3  # cycles; used only when early_branch is false
    failed_condition_uses_r0: true
    store_forwarding: true
    accumulator_is_free: true
    wrong_path_fetch: true
    stray_accesses: true
    static_prediction_has_no_target: true
  simplescalar: *queues
  gem5:  # tuned on microbenchmarks to the pipeline above: see docs/guides/gem5.md
    model: minor
    decode_width: 1
    issue_width: 1  # of micro-operations, which sim-outorder decodes one at a time
    alus: 1
    paired_block_loads: false
    multiply_latency: 1  # as sim-outorder has it; the silicon takes longer
    multiply_interval: 1
    mispredict_penalty: 9  # the least that MinorCPU allows
    store_buffer: 8
    outstanding_misses: 8
    predictor: {kind: tournament, entries: 8192, targets: 4096, returns: 16}
    ignores:
      itlb: {entries: 32, ways: 32, page: 4096, replacement: fifo, miss_latency: 30}
      dtlb: {entries: 32, ways: 32, page: 4096, replacement: fifo, miss_latency: 30}
      predictor: {kind: not-taken, entries: 2048, btb_sets: 512, btb_ways: 4}
    approximates:
      - MinorCPU cannot branch early as the StrongARM does. A large predictor stands in, so a taken branch costs 2 cycles when guessed right and more when not.
      - A block load takes two cycles for each pair of registers, or an odd one, and an instruction whose condition fails waits only for its own registers.
      - A store miss and a writeback hold the memory for a whole access. There are no TLBs.
