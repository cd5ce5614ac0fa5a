# Cycle counts for `armcycles check`. To accept new ones: armcycles check --baseline THIS_FILE --update
format: 1
runs:
- target: mqq-160
  core: sa1core
  compiler: arm-none-eabi-gcc 12.2.1
  hardware: sa1core
  timing: model 1
  operations:
    setup:
      cycles: 538
      functions: {armcycles_mark: 271, armcycles_main: 198, kernel_setup: 69}
    encrypt:
      cycles: 445101
      functions: {mqq_encrypt: 443938, kernel_encrypt: 1085, armcycles_main: 70, armcycles_mark: 8}
    decrypt:
      cycles: 127628
      functions: {transform: 79132, bilinear_bit: 24063, mqq_divide_right: 12010, mqq_divide_left: 10369, mqq_decrypt: 1509,
        armcycles_main: 251, kernel_decrypt: 154, armcycles_mark: 140}
cores:
  sa1core:
    architecture: armv4
    fpu: false
    cflags: -mcpu=strongarm110 -marm
    clock_mhz: 206
    il1: {size: 16384, ways: 32, line: 16, replacement: fifo, latency: 1}
    dl1: {size: 16384, ways: 32, line: 16, replacement: fifo, latency: 1}
    l2: null
    itlb: {entries: 32, ways: 32, page: 4096, replacement: fifo, miss_latency: 30}
    dtlb: {entries: 32, ways: 32, page: 4096, replacement: fifo, miss_latency: 30}
    memory: {first_latency: 64, next_latency: 1, bus_width: 4, pipelined: false}
    predictor: {kind: not-taken, entries: 2048, btb_sets: 512, btb_ways: 4}
    pipeline:
      builtin: {model: queue, fetch_queue: 8, decode_width: 1, issue_width: 2, commit_width: 2, window: 4, load_store_queue: 4,
        alus: 1, multipliers: 1, memory_ports: 1, early_branch: true, branch_penalty: 3, failed_condition_uses_r0: true,
        store_forwarding: true, accumulator_is_free: true, wrong_path_fetch: true, static_prediction_has_no_target: true}
    board: null
end: true
