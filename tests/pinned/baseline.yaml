# Cycle counts for `armcycles check`. To accept new ones: armcycles check --baseline THIS_FILE --update
format: 1
runs:
- target: ./ecdsa-p256-armv4.elf
  core: sa1core
  hardware: sa1core
  timing: model 2
  operations:
    setup: {cycles: 55341}
    sign: {cycles: 6293996}
    verify: {cycles: 7616460}
- target: ./ml-kem-768-armv4.elf
  core: sa1core
  hardware: sa1core
  timing: model 2
  operations:
    setup: {cycles: 538}
    keygen: {cycles: 827176}
    encapsulate: {cycles: 853173}
    decapsulate: {cycles: 960813}
- target: ./rsa-1024-armv4.elf
  core: sa1core
  hardware: sa1core
  timing: model 2
  operations:
    setup: {cycles: 11841}
    encrypt: {cycles: 363866}
    decrypt: {cycles: 6829270}
- target: ./ecdsa-p256-armv4.elf
  core: sa1core-simplescalar
  hardware: sa1core-simplescalar
  timing: model 2
  operations:
    setup: {cycles: 54858}
    sign: {cycles: 6308659}
    verify: {cycles: 7645425}
- target: ./rsa-1024-armv4.elf
  core: sa110
  hardware: sa110
  timing: model 2
  operations:
    setup: {cycles: 6958}
    encrypt: {cycles: 369674}
    decrypt: {cycles: 7148042}
- target: ./ml-kem-768-armv4.elf
  core: sa110
  hardware: sa110
  timing: model 2
  operations:
    setup: {cycles: 272}
    keygen: {cycles: 873653}
    encapsulate: {cycles: 922100}
    decapsulate: {cycles: 1068497}
- target: ./ml-kem-768-armv4.elf
  core: sa1core
  settings:
    dl1.replacement: lru
    dl1.size: 1KiB
    dl1.ways: '2'
    predictor.kind: bimodal
  hardware: sa1core-2
  timing: model 2
  operations:
    setup: {cycles: 610}
    keygen: {cycles: 1159140}
    encapsulate: {cycles: 1266455}
    decapsulate: {cycles: 1475861}
- target: ./rsa-1024-armv6-m.elf
  core: cortex-m0plus
  hardware: cortex-m0plus
  timing: model 2
  operations:
    setup: {cycles: 2926}
    encrypt: {cycles: 1057171}
    decrypt: {cycles: 20476108}
- target: ./rsa-1024-armv6-m.elf
  core: arduino-zero
  hardware: arduino-zero
  timing: model 2
  operations:
    setup: {cycles: 3415}
    encrypt: {cycles: 1090059}
    decrypt: {cycles: 21512182}
- target: ./ecdsa-p256-armv7-m.elf
  core: cortex-m3
  hardware: cortex-m3
  timing: model 2
  operations:
    setup: {cycles: 25445}
    sign: {cycles: 8047202}
    verify: {cycles: 9798228}
- target: ./ecdsa-p256-armv7-m.elf
  core: iotlab-m3
  hardware: iotlab-m3
  timing: model 2
  operations:
    setup: {cycles: 31155}
    sign: {cycles: 9241371}
    verify: {cycles: 11238331}
- target: ./ml-kem-768-armv7e-m.elf
  core: cortex-m4
  hardware: cortex-m4
  timing: model 2
  operations:
    setup: {cycles: 20}
    keygen: {cycles: 852195}
    encapsulate: {cycles: 908563}
    decapsulate: {cycles: 1019727}
- target: ./x25519-armv7e-m.elf
  core: cortex-m4
  hardware: cortex-m4
  timing: model 2
  operations:
    setup: {cycles: 20}
    keygen: {cycles: 894013}
    derive: {cycles: 893553}
- target: ./ml-kem-768-armv7e-m.elf
  core: dwm1001
  hardware: dwm1001
  timing: model 2
  operations:
    setup: {cycles: 29}
    keygen: {cycles: 867098}
    encapsulate: {cycles: 927115}
    decapsulate: {cycles: 1041660}
- target: ./x25519-armv7e-m.elf
  core: stm32f407-discovery
  hardware: stm32f407-discovery
  timing: model 2
  operations:
    setup: {cycles: 39}
    keygen: {cycles: 924612}
    derive: {cycles: 924123}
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
        alus: 1, multipliers: 1, memory_ports: 1, early_branch: true, failed_condition_uses_r0: true, store_forwarding: true,
        accumulator_is_free: true, wrong_path_fetch: true, stray_accesses: false, store_backlog: 8}
    board: null
  sa1core-simplescalar:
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
        alus: 1, multipliers: 1, memory_ports: 1, early_branch: true, failed_condition_uses_r0: true, store_forwarding: true,
        accumulator_is_free: true, wrong_path_fetch: true, stray_accesses: true, store_backlog: null}
    board: null
  sa110:
    architecture: armv4
    fpu: false
    cflags: -mcpu=strongarm110 -marm
    clock_mhz: 200
    il1: {size: 16384, ways: 32, line: 32, replacement: fifo, latency: 1}
    dl1: {size: 16384, ways: 32, line: 32, replacement: fifo, latency: 1}
    l2: null
    itlb: {entries: 32, ways: 32, page: 4096, replacement: fifo, miss_latency: 48}
    dtlb: {entries: 32, ways: 32, page: 4096, replacement: fifo, miss_latency: 48}
    memory: {first_latency: 24, next_latency: 4, bus_width: 4, pipelined: false}
    predictor: {kind: not-taken, entries: 2048, btb_sets: 512, btb_ways: 4}
    pipeline:
      builtin: {model: sa110, write_buffer: 8}
    board: null
  sa1core-2:
    architecture: armv4
    fpu: false
    cflags: -mcpu=strongarm110 -marm
    clock_mhz: 206
    il1: {size: 16384, ways: 32, line: 16, replacement: fifo, latency: 1}
    dl1: {size: 1024, ways: 2, line: 16, replacement: lru, latency: 1}
    l2: null
    itlb: {entries: 32, ways: 32, page: 4096, replacement: fifo, miss_latency: 30}
    dtlb: {entries: 32, ways: 32, page: 4096, replacement: fifo, miss_latency: 30}
    memory: {first_latency: 64, next_latency: 1, bus_width: 4, pipelined: false}
    predictor: {kind: bimodal, entries: 2048, btb_sets: 512, btb_ways: 4}
    pipeline:
      builtin: {model: queue, fetch_queue: 8, decode_width: 1, issue_width: 2, commit_width: 2, window: 4, load_store_queue: 4,
        alus: 1, multipliers: 1, memory_ports: 1, early_branch: true, failed_condition_uses_r0: true, store_forwarding: true,
        accumulator_is_free: true, wrong_path_fetch: true, stray_accesses: false, store_backlog: 8}
    board: null
  cortex-m0plus:
    architecture: armv6-m
    fpu: false
    cflags: -mcpu=cortex-m0plus -mthumb
    clock_mhz: 24
    il1: null
    dl1: null
    l2: null
    itlb: null
    dtlb: null
    memory: {first_latency: 1, next_latency: 1, bus_width: 4, pipelined: false}
    predictor: {kind: not-taken, entries: 2048, btb_sets: 512, btb_ways: 4}
    pipeline:
      builtin: {model: cortex-m0, stages: 2, multiply_cycles: 1}
    board: null
  arduino-zero:
    architecture: armv6-m
    fpu: false
    cflags: -mcpu=cortex-m0plus -mthumb
    clock_mhz: 48
    il1: {size: 64, ways: 1, line: 8, replacement: lru, latency: 1}
    dl1: null
    l2: null
    itlb: null
    dtlb: null
    memory: {first_latency: 1, next_latency: 1, bus_width: 4, pipelined: false}
    predictor: {kind: not-taken, entries: 2048, btb_sets: 512, btb_ways: 4}
    pipeline:
      builtin: {model: cortex-m0, stages: 2, multiply_cycles: 1}
    board:
      voltage: 3.3
      current_ma: 6
      flash: {origin: 0, size: 262144, wait_states: 1, line: 8, prefetch: false, miss_penalty: 0, unified_cache: true}
      ram: {origin: 536870912, size: 32768}
  cortex-m3:
    architecture: armv7-m
    fpu: false
    cflags: -mcpu=cortex-m3 -mthumb
    clock_mhz: 24
    il1: null
    dl1: null
    l2: null
    itlb: null
    dtlb: null
    memory: {first_latency: 1, next_latency: 1, bus_width: 4, pipelined: false}
    predictor: {kind: not-taken, entries: 2048, btb_sets: 512, btb_ways: 4}
    pipeline:
      builtin: {model: cortex-m3}
    board: null
  iotlab-m3:
    architecture: armv7-m
    fpu: false
    cflags: -mcpu=cortex-m3 -mthumb
    clock_mhz: 72
    il1: null
    dl1: null
    l2: null
    itlb: null
    dtlb: null
    memory: {first_latency: 1, next_latency: 1, bus_width: 4, pipelined: false}
    predictor: {kind: not-taken, entries: 2048, btb_sets: 512, btb_ways: 4}
    pipeline:
      builtin: {model: cortex-m3}
    board:
      voltage: 3.3
      current_ma: 30.5
      systick_divider: 8
      flash: {origin: 134217728, size: 524288, wait_states: 2, line: 8, prefetch: true, miss_penalty: 0, unified_cache: false}
      ram: {origin: 536870912, size: 65536}
  cortex-m4:
    architecture: armv7e-m
    fpu: true
    cflags: -mcpu=cortex-m4 -mthumb -mfpu=fpv4-sp-d16 -mfloat-abi=softfp
    clock_mhz: 24
    il1: null
    dl1: null
    l2: null
    itlb: null
    dtlb: null
    memory: {first_latency: 1, next_latency: 1, bus_width: 4, pipelined: false}
    predictor: {kind: not-taken, entries: 2048, btb_sets: 512, btb_ways: 4}
    pipeline:
      builtin: {model: cortex-m4}
    board: null
  dwm1001:
    architecture: armv7e-m
    fpu: true
    cflags: -mcpu=cortex-m4 -mthumb -mfpu=fpv4-sp-d16 -mfloat-abi=softfp
    clock_mhz: 64
    il1: {size: 2048, ways: 2, line: 16, replacement: lru, latency: 1}
    dl1: null
    l2: null
    itlb: null
    dtlb: null
    memory: {first_latency: 1, next_latency: 1, bus_width: 4, pipelined: false}
    predictor: {kind: not-taken, entries: 2048, btb_sets: 512, btb_ways: 4}
    pipeline:
      builtin: {model: cortex-m4}
    board:
      voltage: 3
      current_ma: 3.7
      flash: {origin: 0, size: 524288, wait_states: 2, line: 16, prefetch: false, miss_penalty: 1, unified_cache: false}
      ram: {origin: 536870912, size: 65536}
  stm32f407-discovery:
    architecture: armv7e-m
    fpu: true
    cflags: -mcpu=cortex-m4 -mthumb -mfpu=fpv4-sp-d16 -mfloat-abi=softfp
    clock_mhz: 168
    il1: {size: 1024, ways: 64, line: 16, replacement: lru, latency: 1}
    dl1: {size: 128, ways: 8, line: 16, replacement: lru, latency: 1}
    l2: null
    itlb: null
    dtlb: null
    memory: {first_latency: 1, next_latency: 1, bus_width: 4, pipelined: false}
    predictor: {kind: not-taken, entries: 2048, btb_sets: 512, btb_ways: 4}
    pipeline:
      builtin: {model: cortex-m4}
    board:
      voltage: 3
      current_ma: 40
      systick_divider: 8
      flash: {origin: 134217728, size: 1048576, wait_states: 5, line: 16, prefetch: true, miss_penalty: 0, unified_cache: false}
      ram: {origin: 536870912, size: 131072}
      second_ram: {origin: 268435456, size: 65536}
end: true
