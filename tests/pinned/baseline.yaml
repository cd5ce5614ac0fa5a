# Cycle counts for `armcycles check`. To accept new ones: armcycles check --baseline THIS_FILE --update
format: 1
runs:
- target: ./ecdsa-p256-armv4.elf
  core: sa1core
  hardware: sa1core
  timing: model 7
  operations:
    setup: {cycles: 55341}
    sign: {cycles: 6293996}
    verify: {cycles: 7616460}
- target: ./ml-kem-768-armv4.elf
  core: sa1core
  hardware: sa1core
  timing: model 7
  operations:
    setup: {cycles: 538}
    keygen: {cycles: 827176}
    encapsulate: {cycles: 853173}
    decapsulate: {cycles: 960813}
- target: ./rsa-1024-armv4.elf
  core: sa1core
  hardware: sa1core
  timing: model 7
  operations:
    setup: {cycles: 11841}
    encrypt: {cycles: 363866}
    decrypt: {cycles: 6829270}
- target: ./ecdsa-p256-armv4.elf
  core: sa1core-simplescalar
  hardware: sa1core-simplescalar
  timing: model 7
  operations:
    setup: {cycles: 54858}
    sign: {cycles: 6308659}
    verify: {cycles: 7645425}
- target: ./rsa-1024-armv4.elf
  core: sa110
  hardware: sa110
  timing: model 7
  operations:
    setup: {cycles: 6958}
    encrypt: {cycles: 369674}
    decrypt: {cycles: 7148042}
- target: ./ml-kem-768-armv4.elf
  core: sa110
  hardware: sa110
  timing: model 7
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
  timing: model 7
  operations:
    setup: {cycles: 610}
    keygen: {cycles: 1159140}
    encapsulate: {cycles: 1266455}
    decapsulate: {cycles: 1475861}
- target: ./rsa-1024-armv6-m.elf
  core: cortex-m0plus
  hardware: cortex-m0plus
  timing: model 7
  operations:
    setup: {cycles: 2926}
    encrypt: {cycles: 1057171}
    decrypt: {cycles: 20476108}
- target: ./rsa-1024-armv6-m.elf
  core: arduino-zero
  hardware: arduino-zero
  timing: model 7
  operations:
    setup: {cycles: 3415}
    encrypt: {cycles: 1090059}
    decrypt: {cycles: 21512182}
- target: ./ecdsa-p256-armv7-m.elf
  core: cortex-m3
  hardware: cortex-m3
  timing: model 7
  operations:
    setup: {cycles: 25445}
    sign: {cycles: 8047202}
    verify: {cycles: 9798228}
- target: ./ecdsa-p256-armv7-m.elf
  core: iotlab-m3
  hardware: iotlab-m3
  timing: model 7
  operations:
    setup: {cycles: 32822}
    sign: {cycles: 9529035}
    verify: {cycles: 11588424}
- target: ./ml-kem-768-armv7e-m.elf
  core: cortex-m4
  hardware: cortex-m4
  timing: model 7
  operations:
    setup: {cycles: 20}
    keygen: {cycles: 851989}
    encapsulate: {cycles: 908459}
    decapsulate: {cycles: 1019522}
- target: ./x25519-armv7e-m.elf
  core: cortex-m4
  hardware: cortex-m4
  timing: model 7
  operations:
    setup: {cycles: 20}
    keygen: {cycles: 894011}
    derive: {cycles: 893553}
- target: ./ml-kem-768-armv7e-m.elf
  core: dwm1001
  hardware: dwm1001
  timing: model 7
  operations:
    setup: {cycles: 29}
    keygen: {cycles: 867297}
    encapsulate: {cycles: 927273}
    decapsulate: {cycles: 1041847}
- target: ./x25519-armv7e-m.elf
  core: stm32f407-discovery
  hardware: stm32f407-discovery
  timing: model 7
  operations:
    setup: {cycles: 35}
    keygen: {cycles: 925197}
    derive: {cycles: 924693}
- target: ./rsa-1024-armv6-m.elf
  core: cortex-m0
  hardware: cortex-m0
  timing: model 7
  operations:
    setup: {cycles: 3177}
    encrypt: {cycles: 1092928}
    decrypt: {cycles: 21168021}
- target: ./rsa-1024-armv6-m.elf
  core: rp2040
  hardware: rp2040
  timing: model 7
  operations:
    setup: {cycles: 7406}
    encrypt: {cycles: 1085619}
    decrypt: {cycles: 20487140}
- target: ./ecdsa-p256-armv7-m.elf
  core: cc2650
  hardware: cc2650
  timing: model 7
  operations:
    setup: {cycles: 28779}
    sign: {cycles: 8449307}
    verify: {cycles: 10284020}
- target: ./ml-kem-768-armv7e-m.elf
  core: cc2652
  hardware: cc2652
  timing: model 7
  operations:
    setup: {cycles: 40}
    keygen: {cycles: 869423}
    encapsulate: {cycles: 933095}
    decapsulate: {cycles: 1054159}
- target: ./x25519-armv7e-m.elf
  core: cortex-m33
  hardware: cortex-m33
  timing: model 7
  operations:
    setup: {cycles: 17}
    keygen: {cycles: 804780}
    derive: {cycles: 804261}
- target: ./x25519-armv7e-m.elf
  core: cortex-m55
  hardware: cortex-m55
  timing: model 7
  operations:
    setup: {cycles: 49}
    keygen: {cycles: 726923}
    derive: {cycles: 725541}
- target: ./ecdsa-p256-armv7-m.elf
  core: cortex-m7
  hardware: cortex-m7
  timing: model 7
  operations:
    setup: {cycles: 14392}
    sign: {cycles: 3486846}
    verify: {cycles: 4223911}
- target: ./ml-kem-768-armv7e-m.elf
  core: nucleo-h743zi
  hardware: nucleo-h743zi
  timing: model 7
  operations:
    setup: {cycles: 8}
    keygen: {cycles: 493216}
    encapsulate: {cycles: 546360}
    decapsulate: {cycles: 630322}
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
      interrupts: 28
      mpu: false
      flash: {origin: 0, size: 262144, wait_states: 1, line: 8, prefetch: false, miss_penalty: 0, unified_cache: true}
      ram: {origin: 536870912, size: 32768}
      clocks: {crystal: 0.032768, osc8m: '8 / (1 << SYSCTRL.OSC8M[9:8])', dpll: 'pick(SYSCTRL.DPLLCTRLB[5:4], crystal,
          0, generator1) * (SYSCTRL.DPLLRATIO[11:0] + 1 + SYSCTRL.DPLLRATIO[19:16] / 16)', source0: 'pick(GCLK.control0[12:8],
          0, 0, generator1, crystal, crystal, crystal, osc8m, 48, dpll)', generator0: 'source0 / pick(GCLK.control0[20],
          pick(GCLK.divisor0, 1, GCLK.divisor0), 2 << GCLK.divisor0)', source1: 'pick(GCLK.control1[12:8], 0, 0,
          0, crystal, crystal, crystal, osc8m, 48, 0)', generator1: 'source1 / pick(GCLK.control1[20], pick(GCLK.divisor1,
          1, GCLK.divisor1), 2 << GCLK.divisor1)', core: 'generator0 / (1 << PM.CPUSEL[2:0])'}
      flash_control: {wait_states: 'NVMCTRL.CTRLB[4:1]', il1: 'not NVMCTRL.CTRLB[18]', programming: 'NVMCTRL.CTRLA[15:8]
          == 0xa5'}
      peripherals:
        PM:
          at: 1073742848
          registers: {CPUSEL: 8, RCAUSE: 56}
          reads: {RCAUSE: 1}
        SYSCTRL:
          at: 1073743872
          registers: {INTFLAG: 8, PCLKSR: 12, OSC8M: 32, DPLLRATIO: 72, DPLLCTRLB: 76, DPLLSTATUS: 80}
          reset: {OSC8M: 2265383810}
          reads: {INTFLAG: 35551, PCLKSR: 35551, DPLLSTATUS: 15}
        GCLK:
          at: 1073744896
          registers: {CTRL: 0, GENCTRL: 4, GENDIV: 8}
          variables: [control0, divisor0, control1, divisor1]
          reset: {control0: 67072}
          after_write:
            CTRL: ['control0 = 0x10600 if CTRL[0]', 'divisor0 = 0 if CTRL[0]', 'CTRL[15:0] = 0', 'TC3.generator
                = CTRL[27:24] if written[21:16] == 0x1b', 'TC4.generator = CTRL[27:24] if written[21:16] == 0x1c',
              TC5.generator = TC4.generator, 'unmodelled if written[21:16] == 1 and written[30] and CTRL[27:24]
                != 1']
            GENCTRL: ['control0 = written if written[3:0] == 0 and written[16]', 'control1 = written if written[3:0]
                == 1 and written[16]']
            GENDIV: ['divisor0 = written[15:8] if written[3:0] == 0', 'divisor1 = written[23:8] if written[3:0]
                == 1']
        NVMCTRL:
          at: 1090535424
          registers: {CTRLA: 0, CTRLB: 4, PARAM: 8, INTFLAG: 20, ADDR: 28}
          reads: {PARAM: 200704, INTFLAG: 1}
          after_write:
            CTRLA: ['erase(2 * ADDR & ~0xff, 256) if written == 0xa502']
        PORTA:
          at: 1090536448
          size: 128
          registers: {DIR: 0, DIRCLR: 4, DIRSET: 8, OUT: 16, OUTCLR: 20, OUTSET: 24, OUTTGL: 28, IN: 32}
          variables: [flipped]
          reads: {DIRCLR: DIR, DIRSET: DIR, OUTCLR: OUT, OUTSET: OUT, OUTTGL: OUT, IN: OUT ^ flipped}
          after_write:
            DIRCLR: [DIR = DIR & ~written]
            DIRSET: [DIR = DIR | written]
            OUTCLR: [OUT = OUT & ~written]
            OUTSET: [OUT = OUT | written]
            OUTTGL: [OUT = OUT ^ written]
        PORTB: {at: 1090536576, like: PORTA}
        IOBUS_A: {at: 1610612736, like: PORTA}
        IOBUS_B: {at: 1610612864, like: PORTA}
        SERCOM0:
          at: 1107298304
          registers: {CTRLA: 0, INTEN: 20, INTFLAG: 24, SYNCBUSY: 28, DATA: 40}
          variables: [enabled]
          reads: {INTEN: enabled | enabled << 16, INTFLAG: 3, SYNCBUSY: 0, DATA: 0}
          after_write:
            CTRLA: ['CTRLA = 0 if CTRLA[0]']
            INTEN: ['enabled = enabled & ~written[7:0] | written[23:16]']
            DATA: ['unmodelled if CTRLA[4:2] > 1', print(written)]
          interrupt: 9
          interrupt_when: enabled & 3
        SERCOM1: {at: 1107299328, like: SERCOM0, interrupt: 10}
        SERCOM2: {at: 1107300352, like: SERCOM0, interrupt: 11}
        SERCOM3: {at: 1107301376, like: SERCOM0, interrupt: 12}
        SERCOM4: {at: 1107302400, like: SERCOM0, interrupt: 13}
        SERCOM5: {at: 1107303424, like: SERCOM0, interrupt: 14}
        TC3:
          at: 1107307520
          registers: {CTRLA: 0, CTRLB: 4, INT: 12, COUNT: 16, CC: 24, CC1: 28}
          variables: [generator, enabled, flags]
          reads: {INT: enabled | enabled << 8 | flags << 16}
          after_write:
            CTRLA: ['CTRLA = 0 if CTRLA[0]', 'CTRLA[31] = 0', 'unmodelled if CTRLA[1] and (CTRLA[2] or generator
                > 1)']
            CTRLB: ['unmodelled if written[15:8]']
            INT: ['enabled = enabled & ~written[7:0] | written[15:8]', 'flags = flags & ~written[23:16]']
          interrupt: 18
          interrupt_when: enabled & flags
          counter:
            register: COUNT
            bits: 16
            mhz: pick(generator, core * (1 << PM.CPUSEL[2:0]), generator1) / pick(CTRLA[10:8], 1, 2, 4, 8, 16, 64,
              256, 1024)
            runs: CTRLA[1]
            top: pick(CTRLA[3], 0xffff, 0xffffffff) & pick(CTRLA[5], 0xffffffff, CC)
            at_wrap: ['flags[0] = 1']
            at_count:
              pick(CTRLA[3], CC[15:0], CC): ['flags[4] = 1']
              pick(CTRLA[3], CC[31:16], CC1): ['flags[5] = 1']
        TC4:
          at: 1107308544
          like: TC3
          interrupt: 19
          counter: {bits: 32}
        TC5: {at: 1107309568, like: TC3, interrupt: 20}
        WDT: {at: 1073745920}
        ADC: {at: 1107312640}
        CALIBRATION: {at: 8404992, size: 25600, nonvolatile: true}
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
      builtin: {model: cortex-m3, revision: 1}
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
      builtin: {model: cortex-m3, revision: 1}
    board:
      voltage: 3.3
      current_ma: 30.5
      systick_divider: 8
      interrupts: 60
      priority_bits: 4
      mpu: false
      flash: {origin: 134217728, size: 524288, wait_states: 2, line: 8, prefetch: true, miss_penalty: 0, unified_cache: false,
        shared_buffer: false}
      ram: {origin: 536870912, size: 65536}
      clocks: {crystal: 16, pll_input: 'pick(RCC.CFGR[16], 4, crystal / (1 + RCC.CFGR[17]))', system: 'pick(RCC.CFGR[1:0],
          8, crystal, pll_input * (RCC.CFGR[21:18] + 2 - (RCC.CFGR[21:18] == 15)))', core: 'system / pick(RCC.CFGR[7],
          1, pick(RCC.CFGR[6:4], 2, 4, 8, 16, 64, 128, 256, 512))', apb1_timers: 'core / pick(RCC.CFGR[10], 1, 1
          << RCC.CFGR[9:8])', apb2_timers: 'core / pick(RCC.CFGR[13], 1, 1 << RCC.CFGR[12:11])'}
      flash_control: {wait_states: 'FLASH.ACR[2:0]', prefetch: 'FLASH.ACR[4]', programming: 'FLASH.CR[0]'}
      peripherals:
        RCC:
          at: 1073876992
          registers: {CR: 0, CFGR: 4, BDCR: 32, CSR: 36}
          reset: {CR: 131, CSR: 201326592}
          after_write:
            CR: [CR = CR & ~0x02020002 | (CR & 0x01010001) << 1]
            CFGR: ['CFGR[3:2] = CFGR[1:0]']
            BDCR: ['BDCR[1] = BDCR[0]']
            CSR: ['CSR[1] = CSR[0]', 'CSR[31:24] = 0 if CSR[24]']
        FLASH:
          at: 1073881088
          registers: {ACR: 0, KEYR: 4, SR: 12, CR: 16, AR: 20}
          reset: {ACR: 48, CR: 128}
          reads: {SR: 0}
          after_write:
            ACR: ['ACR[5] = ACR[4]']
            KEYR: ['CR[7] = 0 if old == 0x45670123 and written == 0xcdef89ab']
            CR: ['CR = old if old[7]', 'erase(AR & ~0x7ff, 0x800) if CR[6] and CR[1]', 'erase(0x08000000, 0x80000)
                if CR[6] and CR[2]', 'CR[6] = 0']
        GPIOA:
          at: 1073809408
          registers: {CRL: 0, CRH: 4, IDR: 8, ODR: 12, BSRR: 16, BRR: 20}
          variables: [flipped]
          reset: {CRL: 1145324612, CRH: 1145324612}
          reads: {IDR: ODR ^ flipped, BSRR: 0}
          after_write:
            BSRR: ['ODR = ODR & ~written[31:16] | written[15:0]']
            BRR: [ODR = ODR & ~written]
        GPIOB: {at: 1073810432, like: GPIOA}
        GPIOC: {at: 1073811456, like: GPIOA}
        GPIOD: {at: 1073812480, like: GPIOA}
        GPIOE: {at: 1073813504, like: GPIOA}
        GPIOF: {at: 1073814528, like: GPIOA}
        GPIOG: {at: 1073815552, like: GPIOA}
        USART1:
          at: 1073821696
          registers: {SR: 0, DR: 4, CR1: 12, CR3: 20}
          reset: {SR: 192}
          reads: {DR: 0}
          after_write:
            SR: [SR = old & SR | 0x80]
            DR: [print(written), 'SR[6] = 1']
            CR3: ['unmodelled if CR3[7]']
          interrupt: 37
          interrupt_when: SR & CR1 & 0xc0
        USART2: {at: 1073759232, like: USART1, interrupt: 38}
        USART3: {at: 1073760256, like: USART1, interrupt: 39}
        TIM2:
          at: 1073741824
          registers: {CR1: 0, SMCR: 8, DIER: 12, SR: 16, EGR: 20, CCMR1: 24, CCMR2: 28, CNT: 36, PSC: 40, ARR: 44,
            RCR: 48, CCR1: 52, CCR2: 56, CCR3: 60, CCR4: 64}
          variables: [prescaler]
          reset: {ARR: 65535}
          after_write:
            CR1: ['unmodelled if CR1[6:5]']
            SMCR: ['unmodelled if SMCR[14] or SMCR[2:0] and SMCR[2:0] != 4']
            RCR: [unmodelled if RCR]
            SR: [SR = old & SR]
            EGR: ['CNT = ARR * CR1[4] if EGR[0]', 'prescaler = PSC if EGR[0]', 'SR = SR | EGR[4:0] & ~CR1[2]', EGR
                = 0]
          interrupt: 28
          interrupt_when: SR & DIER & 0x1f
          counter:
            register: CNT
            bits: 16
            mhz: apb1_timers / (prescaler + 1)
            runs: CR1[0] and ARR
            top: ARR
            down: CR1[4]
            at_wrap: ['SR[0] = 1', prescaler = PSC, 'CR1[0] = not CR1[3]']
            at_count:
              CCR1: ['SR[1] = 1 if not CCMR1[1:0]']
              CCR2: ['SR[2] = 1 if not CCMR1[9:8]']
              CCR3: ['SR[3] = 1 if not CCMR2[1:0]']
              CCR4: ['SR[4] = 1 if not CCMR2[9:8]']
        TIM3: {at: 1073742848, like: TIM2, interrupt: 29}
        TIM4: {at: 1073743872, like: TIM2, interrupt: 30}
        TIM5: {at: 1073744896, like: TIM2, interrupt: 50}
        TIM6: {at: 1073745920, like: TIM2, interrupt: 54}
        TIM7: {at: 1073746944, like: TIM2, interrupt: 55}
        TIM1:
          at: 1073818624
          like: TIM2
          reset: {ARR: 65535}
          interrupt: 25
          interrupt_when: SR & DIER & 1
          counter: {bits: 16, mhz: apb2_timers / (prescaler + 1)}
        IWDG: {at: 1073754112}
        BKP: {at: 1073769472}
        PWR: {at: 1073770496}
        AFIO: {at: 1073807360}
        EXTI: {at: 1073808384}
        DBGMCU:
          at: 3758366720
          registers: {IDCODE: 0}
          reads: {IDCODE: 268657684}
        SIGNATURE:
          at: 536868608
          nonvolatile: true
          registers: {FLASH_SIZE: 224}
          reset: {FLASH_SIZE: 4294902272}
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
      interrupts: 39
      priority_bits: 3
      bit_band: false
      flash: {origin: 0, size: 524288, wait_states: 2, line: 16, prefetch: false, miss_penalty: 1, unified_cache: false,
        shared_buffer: false}
      ram: {origin: 536870912, size: 65536}
      flash_control: {il1: 'NVMC.ICACHECNF[0]', programming: 'NVMC.CONFIG[1:0] == 1'}
      peripherals:
        CLOCK:
          at: 1073741824
          size: 4096
          registers: {HFCLKSTART: 0, HFCLKSTOP: 4, LFCLKSTART: 8, LFCLKSTOP: 12, CAL: 16, HFCLKSTARTED: 256, LFCLKSTARTED: 260,
            DONE: 268, INTENSET: 772, INTENCLR: 776, RESETREAS: 1024, HFCLKSTAT: 1036, LFCLKSTAT: 1048, LFCLKSRC: 1304}
          variables: [INTEN]
          reads: {INTENSET: INTEN, INTENCLR: INTEN, RESETREAS: 0}
          after_write:
            HFCLKSTART: [HFCLKSTARTED = 1, HFCLKSTAT = 0x10001]
            HFCLKSTOP: [HFCLKSTAT = 0]
            LFCLKSTART: [LFCLKSTARTED = 1, LFCLKSTAT = 0x10000 | LFCLKSRC & 3]
            LFCLKSTOP: [LFCLKSTAT = 0]
            CAL: [DONE = 1]
            INTENSET: [INTEN = INTEN | written]
            INTENCLR: [INTEN = INTEN & ~written]
          interrupt: 0
          interrupt_when: INTEN & (HFCLKSTARTED | LFCLKSTARTED << 1 | DONE << 3)
        NVMC:
          at: 1073864704
          size: 4096
          registers: {READY: 1024, CONFIG: 1284, ERASEPAGE: 1288, ERASEALL: 1292, ERASEUICR: 1300, ICACHECNF: 1344}
          reads: {READY: 1}
          after_write:
            ERASEPAGE: ['erase(written & ~0xfff, 0x1000) if CONFIG[1:0] == 2']
            ERASEALL: [unmodelled]
            ERASEUICR: ['erase(0x10001000, 0x1000) if CONFIG[1:0] == 2']
        P0:
          at: 1342177280
          size: 4096
          registers: {OUT: 1284, OUTSET: 1288, OUTCLR: 1292, IN: 1296, DIR: 1300, DIRSET: 1304, DIRCLR: 1308}
          variables: [flipped]
          reads: {OUTSET: OUT, OUTCLR: OUT, IN: OUT ^ flipped, DIRSET: DIR, DIRCLR: DIR}
          after_write:
            OUTSET: [OUT = OUT | written]
            OUTCLR: [OUT = OUT & ~written]
            DIRSET: [DIR = DIR | written]
            DIRCLR: [DIR = DIR & ~written]
        UARTE0:
          at: 1073750016
          size: 4096
          registers: {STOPRX: 4, STARTTX: 8, STOPTX: 12, TXDRDY: 284, ENDTX: 288, RXTO: 324, TXSTARTED: 336, TXSTOPPED: 344,
            INTEN: 768, INTENSET: 772, INTENCLR: 776, ENABLE: 1280, TXD: 1308, TXD_PTR: 1348, TXD_MAXCNT: 1352,
            TXD_AMOUNT: 1356}
          reads: {INTENSET: INTEN, INTENCLR: INTEN}
          after_write:
            TXD: [print(written), TXDRDY = 1]
            STARTTX: ['print(TXD_PTR, TXD_MAXCNT[7:0]) if ENABLE == 8', 'TXD_AMOUNT = TXD_MAXCNT[7:0]', TXSTARTED
                = 1 if ENABLE == 8, TXDRDY = 1 if ENABLE == 8, ENDTX = 1 if ENABLE == 8]
            STOPTX: [TXSTOPPED = 1]
            STOPRX: [RXTO = 1]
            INTENSET: [INTEN = INTEN | written]
            INTENCLR: [INTEN = INTEN & ~written]
          interrupt: 2
          interrupt_when: INTEN & (TXDRDY << 7 | ENDTX << 8 | RXTO << 17 | TXSTARTED << 20 | TXSTOPPED << 22)
        RNG:
          at: 1073795072
          size: 4096
          registers: {START: 0, STOP: 4, VALRDY: 256, SHORTS: 512, INTENSET: 772, INTENCLR: 776, CONFIG: 1284, VALUE: 1288}
          variables: [INTEN, running, count]
          reads: {INTENSET: INTEN, INTENCLR: INTEN, VALUE: random & 0xff}
          after_write:
            START: [running = 1]
            STOP: [running = 0]
            INTENSET: [INTEN = INTEN | written]
            INTENCLR: [INTEN = INTEN & ~written]
          interrupt: 13
          interrupt_when: INTEN & VALRDY
          counter:
            register: count
            mhz: 1 / pick(CONFIG[0], 30, 120)
            runs: running
            top: 0
            at_wrap: [VALRDY = 1, running = not SHORTS]
        TIMER0:
          at: 1073774592
          size: 4096
          registers: {START: 0, STOP: 4, COUNT: 8, CLEAR: 12, SHUTDOWN: 16, CAPTURE0: 64, CAPTURE1: 68, CAPTURE2: 72,
            CAPTURE3: 76, COMPARE0: 320, COMPARE1: 324, COMPARE2: 328, COMPARE3: 332, SHORTS: 512, INTENSET: 772,
            INTENCLR: 776, MODE: 1284, BITMODE: 1288, PRESCALER: 1296, CC0: 1344, CC1: 1348, CC2: 1352, CC3: 1356,
            CC4: 1360, CC5: 1364}
          variables: [INTEN, running, count, mask]
          reset: {PRESCALER: 4, mask: 65535}
          reads: {INTENSET: INTEN, INTENCLR: INTEN}
          after_read:
            CC4: [unmodelled]
            CC5: [unmodelled]
          after_write:
            START: [running = 1]
            STOP: [running = 0]
            COUNT: [unmodelled]
            CLEAR: [count = 0]
            SHUTDOWN: [running = 0, count = 0]
            CAPTURE0: [CC0 = count]
            CAPTURE1: [CC1 = count]
            CAPTURE2: [CC2 = count]
            CAPTURE3: [CC3 = count]
            BITMODE: ['mask = pick(BITMODE[1:0], 0xffff, 0xff, 0xffffff, 0xffffffff)']
            INTENSET: [INTEN = INTEN | written, 'unmodelled if written[21:20]']
            INTENCLR: [INTEN = INTEN & ~written]
          interrupt: 8
          interrupt_when: INTEN >> 16 & (COMPARE0 | COMPARE1 << 1 | COMPARE2 << 2 | COMPARE3 << 3)
          counter:
            register: count
            mhz: 16 / (1 << PRESCALER[3:0])
            runs: running and not MODE
            top: mask
            at_count:
              CC0 & mask: [COMPARE0 = 1, 'count = 0 if SHORTS[0]', 'running = 0 if SHORTS[8]']
              CC1 & mask: [COMPARE1 = 1, 'count = 0 if SHORTS[1]', 'running = 0 if SHORTS[9]']
              CC2 & mask: [COMPARE2 = 1, 'count = 0 if SHORTS[2]', 'running = 0 if SHORTS[10]']
              CC3 & mask: [COMPARE3 = 1, 'count = 0 if SHORTS[3]', 'running = 0 if SHORTS[11]']
        TIMER1: {at: 1073778688, like: TIMER0, interrupt: 9}
        TIMER2: {at: 1073782784, like: TIMER0, interrupt: 10}
        TIMER3: {at: 1073848320, like: TIMER0, interrupt: 26}
        TIMER4: {at: 1073852416, like: TIMER0, interrupt: 27}
        RTC0:
          at: 1073786880
          size: 4096
          registers: {START: 0, STOP: 4, CLEAR: 8, TICK: 256, OVRFLW: 260, COMPARE0: 320, COMPARE1: 324, COMPARE2: 328,
            COMPARE3: 332, INTENSET: 772, INTENCLR: 776, EVTEN: 832, EVTENSET: 836, EVTENCLR: 840, COUNTER: 1284,
            PRESCALER: 1288, CC0: 1344, CC1: 1348, CC2: 1352, CC3: 1356}
          variables: [INTEN, running]
          reads: {INTENSET: INTEN, INTENCLR: INTEN, EVTENSET: EVTEN, EVTENCLR: EVTEN}
          after_write:
            START: [running = 1]
            STOP: [running = 0]
            CLEAR: [COUNTER = 0]
            EVTENSET: [EVTEN = EVTEN | written]
            EVTENCLR: [EVTEN = EVTEN & ~written]
            INTENSET: [INTEN = INTEN | written]
            INTENCLR: [INTEN = INTEN & ~written]
          interrupt: 11
          interrupt_when: INTEN & (TICK | OVRFLW << 1 | COMPARE0 << 16 | COMPARE1 << 17 | COMPARE2 << 18 | COMPARE3
            << 19)
          counter:
            register: COUNTER
            bits: 24
            mhz: 0.032768 / (PRESCALER[11:0] + 1)
            runs: running
            at_wrap: ['OVRFLW = 1 if (INTEN | EVTEN)[1]']
            at_count:
              (COUNTER + 1) * (INTEN | EVTEN)[0]: ['TICK = 1 if (INTEN | EVTEN)[0]']
              CC0: ['COMPARE0 = 1 if (INTEN | EVTEN)[16]']
              CC1: ['COMPARE1 = 1 if (INTEN | EVTEN)[17]']
              CC2: ['COMPARE2 = 1 if (INTEN | EVTEN)[18]']
              CC3: ['COMPARE3 = 1 if (INTEN | EVTEN)[19]']
        RTC1: {at: 1073811456, like: RTC0, interrupt: 17}
        RTC2: {at: 1073889280, like: RTC0, interrupt: 36}
        RADIO: {at: 1073745920, size: 4096}
        TEMP: {at: 1073790976, size: 4096}
        WDT: {at: 1073807360, size: 4096}
        COMP: {at: 1073819648, size: 4096}
        FICR:
          at: 268435456
          size: 4096
          nonvolatile: true
          registers: {CODEPAGESIZE: 16, CODESIZE: 20, PART: 256, RAM: 268, FLASH: 272, CHIP: 304, REVISION: 308}
          reset: {CODEPAGESIZE: 4096, CODESIZE: 128, PART: 337970, RAM: 64, FLASH: 512, CHIP: 6, REVISION: 6}
        UICR: {at: 268439552, size: 4096, nonvolatile: true}
        ROM_TABLE:
          at: 4026531840
          size: 4096
          registers: {CHIP: 4064, REVISION: 4072}
          reads: {CHIP: 6, REVISION: 96}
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
      interrupts: 82
      priority_bits: 4
      flash: {origin: 134217728, size: 1048576, wait_states: 5, line: 16, prefetch: true, miss_penalty: 0, unified_cache: false,
        shared_buffer: false}
      ram: {origin: 536870912, size: 131072}
      second_ram: {origin: 268435456, size: 65536}
      slow_ram: {origin: 536985600, size: 16384}
      clocks: {crystal: 8, vco: 'pick(RCC.PLLCFGR[22], 16, crystal) * RCC.PLLCFGR[14:6] / RCC.PLLCFGR[5:0]', system: 'pick(RCC.CFGR[1:0],
          16, crystal, vco / (2 * RCC.PLLCFGR[17:16] + 2))', core: 'system / pick(RCC.CFGR[7], 1, pick(RCC.CFGR[6:4],
          2, 4, 8, 16, 64, 128, 256, 512))', apb1_timers: 'core / pick(RCC.CFGR[12], 1, 1 << RCC.CFGR[11:10])',
        apb2_timers: 'core / pick(RCC.CFGR[15], 1, 1 << RCC.CFGR[14:13])'}
      flash_control: {wait_states: 'FLASH.ACR[2:0]', prefetch: 'FLASH.ACR[8]', il1: 'FLASH.ACR[9]', dl1: 'FLASH.ACR[10]',
        programming: 'FLASH.CR[0]'}
      peripherals:
        RCC:
          at: 1073887232
          registers: {CR: 0, PLLCFGR: 4, CFGR: 8, BDCR: 112, CSR: 116}
          reset: {CR: 131, PLLCFGR: 603992080, CSR: 234881024}
          after_write:
            CR: [CR = CR & ~0x0a020002 | (CR & 0x05010001) << 1]
            CFGR: ['CFGR[3:2] = CFGR[1:0]']
            BDCR: ['BDCR[1] = BDCR[0]']
            CSR: ['CSR[1] = CSR[0]', 'CSR[31:24] = 0 if CSR[24]']
        PWR:
          at: 1073770496
          registers: {CR: 0, CSR: 4}
          reset: {CR: 16384}
          reads: {CSR: 'CSR | 1 << 14 | CSR[9] << 3'}
        FLASH:
          at: 1073888256
          registers: {ACR: 0, KEYR: 4, SR: 12, CR: 16, OPTCR: 20}
          reset: {CR: 2147483648, OPTCR: 268413677}
          reads: {SR: 0}
          after_write:
            KEYR: ['CR[31] = 0 if old == 0x45670123 and written == 0xcdef89ab']
            CR: ['CR = old if old[31]', 'erase(0x08000000 + 0x4000 * CR[6:3], 0x4000) if CR[16] and CR[1] and CR[6:3]
                < 4', 'erase(0x08010000, 0x10000) if CR[16] and CR[1] and CR[6:3] == 4', 'erase(0x08000000 + 0x20000
                * (CR[6:3] - 4), 0x20000) if CR[16] and CR[1] and CR[6:3] > 4', 'erase(0x08000000, 0x100000) if
                CR[16] and CR[2]', 'CR[16] = 0']
        GPIO:
          registers: {MODER: 0, PUPDR: 12, IDR: 16, ODR: 20, BSRR: 24}
          variables: [flipped]
          reads: {IDR: evens(MODER) & ODR | ~evens(MODER) & (evens(PUPDR) ^ flipped), BSRR: 0}
          after_write:
            BSRR: ['ODR = ODR & ~written[31:16] | written[15:0]']
        GPIOA:
          at: 1073872896
          like: GPIO
          reset: {MODER: 2818572288, PUPDR: 1677721600}
        GPIOB:
          at: 1073873920
          like: GPIO
          reset: {MODER: 640, PUPDR: 256}
        GPIOC: {at: 1073874944, like: GPIO}
        GPIOD: {at: 1073875968, like: GPIO}
        GPIOE: {at: 1073876992, like: GPIO}
        GPIOF: {at: 1073878016, like: GPIO}
        GPIOG: {at: 1073879040, like: GPIO}
        GPIOH: {at: 1073880064, like: GPIO}
        GPIOI: {at: 1073881088, like: GPIO}
        USART1:
          at: 1073811456
          registers: {SR: 0, DR: 4, CR1: 12, CR3: 20}
          reset: {SR: 192}
          reads: {DR: 0}
          after_write:
            SR: [SR = old & SR | 0x80]
            DR: [print(written), 'SR[6] = 1']
            CR3: ['unmodelled if CR3[7]']
          interrupt: 37
          interrupt_when: SR & CR1 & 0xc0
        USART2: {at: 1073759232, like: USART1, interrupt: 38}
        USART3: {at: 1073760256, like: USART1, interrupt: 39}
        UART4: {at: 1073761280, like: USART1, interrupt: 52}
        UART5: {at: 1073762304, like: USART1, interrupt: 53}
        USART6: {at: 1073812480, like: USART1, interrupt: 71}
        TIM2:
          at: 1073741824
          registers: {CR1: 0, SMCR: 8, DIER: 12, SR: 16, EGR: 20, CCMR1: 24, CCMR2: 28, CNT: 36, PSC: 40, ARR: 44,
            RCR: 48, CCR1: 52, CCR2: 56, CCR3: 60, CCR4: 64}
          variables: [prescaler]
          reset: {ARR: 4294967295}
          after_write:
            CR1: ['unmodelled if CR1[6:5]']
            SMCR: ['unmodelled if SMCR[14] or SMCR[2:0] and SMCR[2:0] != 4']
            RCR: [unmodelled if RCR]
            SR: [SR = old & SR]
            EGR: ['CNT = ARR * CR1[4] if EGR[0]', 'prescaler = PSC if EGR[0]', 'SR = SR | EGR[4:0] & ~CR1[2]', EGR
                = 0]
          interrupt: 28
          interrupt_when: SR & DIER & 0x1f
          counter:
            register: CNT
            mhz: apb1_timers / (prescaler + 1)
            runs: CR1[0] and ARR
            top: ARR
            down: CR1[4]
            at_wrap: ['SR[0] = 1', prescaler = PSC, 'CR1[0] = not CR1[3]']
            at_count:
              CCR1: ['SR[1] = 1 if not CCMR1[1:0]']
              CCR2: ['SR[2] = 1 if not CCMR1[9:8]']
              CCR3: ['SR[3] = 1 if not CCMR2[1:0]']
              CCR4: ['SR[4] = 1 if not CCMR2[9:8]']
        TIM3:
          at: 1073742848
          like: TIM2
          reset: {ARR: 65535}
          interrupt: 29
          counter: {bits: 16}
        TIM4:
          at: 1073743872
          like: TIM2
          reset: {ARR: 65535}
          interrupt: 30
          counter: {bits: 16}
        TIM5: {at: 1073744896, like: TIM2, interrupt: 50}
        TIM6:
          at: 1073745920
          like: TIM2
          reset: {ARR: 65535}
          interrupt: 54
          counter: {bits: 16}
        TIM7:
          at: 1073746944
          like: TIM2
          reset: {ARR: 65535}
          interrupt: 55
          counter: {bits: 16}
        TIM1:
          at: 1073807360
          like: TIM2
          reset: {ARR: 65535}
          interrupt: 25
          interrupt_when: SR & DIER & 1
          counter: {bits: 16, mhz: apb2_timers / (prescaler + 1)}
        RNG:
          at: 1342572544
          registers: {CR: 0, SR: 4, DR: 8}
          reads: {SR: 1, DR: random}
          interrupt: 80
          interrupt_when: CR[2] and CR[3]
        IWDG: {at: 1073754112}
        SYSCFG: {at: 1073821696}
        EXTI: {at: 1073822720}
        DBGMCU:
          at: 3758366720
          registers: {IDCODE: 0}
          reads: {IDCODE: 268919827}
        SIGNATURE:
          at: 536836096
          nonvolatile: true
          registers: {FLASH_SIZE: 544}
          reset: {FLASH_SIZE: 67174399}
  cortex-m0:
    architecture: armv6-m
    fpu: false
    cflags: -mcpu=cortex-m0 -mthumb
    clock_mhz: 24
    il1: null
    dl1: null
    l2: null
    itlb: null
    dtlb: null
    memory: {first_latency: 1, next_latency: 1, bus_width: 4, pipelined: false}
    predictor: {kind: not-taken, entries: 2048, btb_sets: 512, btb_ways: 4}
    pipeline:
      builtin: {model: cortex-m0, stages: 3, multiply_cycles: 1}
    board: null
  rp2040:
    architecture: armv6-m
    fpu: false
    cflags: -mcpu=cortex-m0plus -mthumb
    clock_mhz: 125
    il1: {size: 16384, ways: 2, line: 8, replacement: lru, latency: 1}
    dl1: null
    l2: null
    itlb: null
    dtlb: null
    memory: {first_latency: 1, next_latency: 1, bus_width: 4, pipelined: false}
    predictor: {kind: not-taken, entries: 2048, btb_sets: 512, btb_ways: 4}
    pipeline:
      builtin: {model: cortex-m0, stages: 2, multiply_cycles: 1}
    board:
      systick_divider: 125
      interrupts: 32
      rom: {origin: 0, size: 16384}
      atomic_aliases: {origin: 1073741824, size: 536870912}
      flash: {origin: 268435456, size: 2097152, wait_states: 0, line: 8, prefetch: false, miss_penalty: 56, unified_cache: true}
      ram: {origin: 536870912, size: 270336}
      clocks: {crystal: 12, ring: 6.5, pll_sys: 'crystal / PLL_SYS.CS[5:0] * PLL_SYS.FBDIV_INT[11:0] / PLL_SYS.PRIM[18:16]
          / PLL_SYS.PRIM[14:12]', pll_usb: 'crystal / PLL_USB.CS[5:0] * PLL_USB.FBDIV_INT[11:0] / PLL_USB.PRIM[18:16]
          / PLL_USB.PRIM[14:12]', reference: 'pick(CLOCKS.REF_CTRL[1:0], ring, pll_usb, crystal, 0.032768) / (CLOCKS.REF_DIV
          >> 8)', core: 'pick(CLOCKS.SYS_CTRL[0], reference, pick(CLOCKS.SYS_CTRL[7:5], pll_sys, pll_usb, ring,
          crystal, 0)) * 256 / CLOCKS.SYS_DIV'}
      peripherals:
        SYSINFO:
          at: 1073741824
          registers: {CHIP_ID: 0, PLATFORM: 4}
          reads: {CHIP_ID: 536881447, PLATFORM: 2}
        TBMAN:
          at: 1074184192
          registers: {PLATFORM: 0}
          reads: {PLATFORM: 1}
        CLOCKS:
          at: 1073774592
          registers: {REF_CTRL: 48, REF_DIV: 52, REF_SELECTED: 56, SYS_CTRL: 60, SYS_DIV: 64, SYS_SELECTED: 68}
          reset: {REF_DIV: 256, SYS_DIV: 256}
          reads: {REF_SELECTED: '1 << REF_CTRL[1:0]', SYS_SELECTED: '1 << SYS_CTRL[0]'}
        RESETS:
          at: 1073790976
          registers: {RESET: 0, RESET_DONE: 8}
          reset: {RESET: 33554431}
          reads: {RESET_DONE: ~RESET & 0x1ffffff}
        XOSC:
          at: 1073889280
          registers: {STATUS: 4}
          reads: {STATUS: 2147487744}
        PLL_SYS:
          at: 1073905664
          registers: {CS: 0, PWR: 4, FBDIV_INT: 8, PRIM: 12}
          reset: {CS: 1, PWR: 45, PRIM: 487424}
          reads: {CS: 'CS[30:0] | (not PWR[0]) << 31'}
        PLL_USB: {at: 1073922048, like: PLL_SYS}
        ROSC:
          at: 1074135040
          registers: {STATUS: 24, RANDOMBIT: 28}
          reads: {STATUS: 2147487744, RANDOMBIT: random & 1}
        IO_BANK0: {at: 1073823744}
        PADS_BANK0: {at: 1073856512}
        USBCTRL: {at: 1343291392}
        UART0:
          at: 1073954816
          registers: {DR: 0, FR: 24, IMSC: 56}
          reads: {DR: 0, FR: 144}
          after_write:
            DR: [print(written)]
            IMSC: ['unmodelled if IMSC[5]']
        UART1: {at: 1073971200, like: UART0}
        VREG:
          at: 1074151424
          registers: {VREG: 0}
          reset: {VREG: 177}
          reads: {VREG: VREG | 0x1000}
        WATCHDOG:
          at: 1074102272
          registers: {TICK: 44}
          reads: {TICK: 'TICK | TICK[9] << 10'}
        TIME:
          at: 1074085888
          size: 16
          registers: {TIMEHW: 0, TIMELW: 4, TIMEHR: 8, TIMELR: 12}
          reads: {TIMELR: TIMER.TIMERAWL}
          after_read:
            TIMELR: [TIMEHR = TIMER.TIMERAWH]
          after_write:
            TIMEHW: [unmodelled]
        ALARM0:
          at: 1074085904
          size: 4
          registers: {ALARM: 0}
          variables: [now, armed, raised]
          after_write:
            ALARM: [armed = 1]
          interrupt: 0
          interrupt_when: raised and TIMER.INTE[0] or TIMER.INTF[0]
          counter:
            register: now
            mhz: 1
            at_count:
              ALARM: [raised = 1 if armed, armed = 0]
        ALARM1: {at: 1074085908, like: ALARM0, interrupt: 1, interrupt_when: 'raised and TIMER.INTE[1] or TIMER.INTF[1]'}
        ALARM2: {at: 1074085912, like: ALARM0, interrupt: 2, interrupt_when: 'raised and TIMER.INTE[2] or TIMER.INTF[2]'}
        ALARM3: {at: 1074085916, like: ALARM0, interrupt: 3, interrupt_when: 'raised and TIMER.INTE[3] or TIMER.INTF[3]'}
        TIMER:
          at: 1074085920
          registers: {ARMED: 0, TIMERAWH: 4, TIMERAWL: 8, PAUSE: 16, INTR: 20, INTE: 24, INTF: 28, INTS: 32}
          variables: [cleared]
          reset: {INTR: 4294967295}
          reads: {ARMED: ALARM0.armed | ALARM1.armed << 1 | ALARM2.armed << 2 | ALARM3.armed << 3, INTR: ALARM0.raised
              | ALARM1.raised << 1 | ALARM2.raised << 2 | ALARM3.raised << 3, INTS: (ALARM0.raised | ALARM1.raised
              << 1 | ALARM2.raised << 2 | ALARM3.raised << 3) & INTE | INTF}
          after_write:
            ARMED: ['ALARM0.armed = 0 if written[0]', 'ALARM1.armed = 0 if written[1]', 'ALARM2.armed = 0 if written[2]',
              'ALARM3.armed = 0 if written[3]']
            INTR: ['cleared = pick(INTR[31] and not written, written, ~INTR)', 'ALARM0.raised = 0 if cleared[0]',
              'ALARM1.raised = 0 if cleared[1]', 'ALARM2.raised = 0 if cleared[2]', 'ALARM3.raised = 0 if cleared[3]',
              INTR = 0xffffffff]
            PAUSE: [unmodelled if PAUSE]
          counter:
            register: TIMERAWL
            mhz: 1
            at_wrap: [TIMERAWH = TIMERAWH + 1]
        SIO:
          at: 3489660928
          size: 80
          registers: {IN: 4, OUT: 16, OUT_SET: 20, OUT_CLR: 24, OUT_XOR: 28, OE: 32, OE_SET: 36, OE_CLR: 40, OE_XOR: 44}
          variables: [flipped]
          reads: {IN: OE & OUT | ~OE & flipped}
          after_write:
            OUT_SET: [OUT = OUT | written]
            OUT_CLR: [OUT = OUT & ~written]
            OUT_XOR: [OUT = OUT ^ written]
            OE_SET: [OE = OE | written]
            OE_CLR: [OE = OE & ~written]
            OE_XOR: [OE = OE ^ written]
        DIVIDER:
          at: 3489661024
          size: 28
          registers: {UDIVIDEND: 0, UDIVISOR: 4, SDIVIDEND: 8, SDIVISOR: 12, QUOTIENT: 16, REMAINDER: 20, CSR: 24}
          variables: [dirty]
          reads: {CSR: 1 | dirty << 1}
          after_read:
            QUOTIENT: [dirty = 0]
          after_write:
            UDIVIDEND: [SDIVIDEND = written, 'QUOTIENT = pick(not UDIVISOR, UDIVIDEND / UDIVISOR, -1)', REMAINDER
                = UDIVIDEND - QUOTIENT * UDIVISOR, dirty = 1]
            UDIVISOR: [SDIVISOR = written, 'QUOTIENT = pick(not UDIVISOR, UDIVIDEND / UDIVISOR, -1)', REMAINDER
                = UDIVIDEND - QUOTIENT * UDIVISOR, dirty = 1]
            SDIVIDEND: [UDIVIDEND = written, 'QUOTIENT = pick(not SDIVISOR, ((SDIVIDEND ^ 1 << 31) - 0x80000000)
                / ((SDIVISOR ^ 1 << 31) - 0x80000000), 2 * SDIVIDEND[31] - 1)', REMAINDER = SDIVIDEND - ((QUOTIENT
                ^ 1 << 31) - 0x80000000) * ((SDIVISOR ^ 1 << 31) - 0x80000000), dirty = 1]
            SDIVISOR: [UDIVISOR = written, 'QUOTIENT = pick(not SDIVISOR, ((SDIVIDEND ^ 1 << 31) - 0x80000000) /
                ((SDIVISOR ^ 1 << 31) - 0x80000000), 2 * SDIVIDEND[31] - 1)', REMAINDER = SDIVIDEND - ((QUOTIENT
                ^ 1 << 31) - 0x80000000) * ((SDIVISOR ^ 1 << 31) - 0x80000000), dirty = 1]
            QUOTIENT: [dirty = 1]
            REMAINDER: [dirty = 1]
        SPINLOCK0:
          at: 3489661184
          size: 4
          registers: {LOCK: 0}
          reads: {LOCK: not LOCK}
          after_read:
            LOCK: [LOCK = 1]
          after_write:
            LOCK: [LOCK = 0]
        SPINLOCK1: {at: 3489661188, like: SPINLOCK0}
        SPINLOCK2: {at: 3489661192, like: SPINLOCK0}
        SPINLOCK3: {at: 3489661196, like: SPINLOCK0}
        SPINLOCK4: {at: 3489661200, like: SPINLOCK0}
        SPINLOCK5: {at: 3489661204, like: SPINLOCK0}
        SPINLOCK6: {at: 3489661208, like: SPINLOCK0}
        SPINLOCK7: {at: 3489661212, like: SPINLOCK0}
        SPINLOCK8: {at: 3489661216, like: SPINLOCK0}
        SPINLOCK9: {at: 3489661220, like: SPINLOCK0}
        SPINLOCK10: {at: 3489661224, like: SPINLOCK0}
        SPINLOCK11: {at: 3489661228, like: SPINLOCK0}
        SPINLOCK12: {at: 3489661232, like: SPINLOCK0}
        SPINLOCK13: {at: 3489661236, like: SPINLOCK0}
        SPINLOCK14: {at: 3489661240, like: SPINLOCK0}
        SPINLOCK15: {at: 3489661244, like: SPINLOCK0}
        SPINLOCK16: {at: 3489661248, like: SPINLOCK0}
        SPINLOCK17: {at: 3489661252, like: SPINLOCK0}
        SPINLOCK18: {at: 3489661256, like: SPINLOCK0}
        SPINLOCK19: {at: 3489661260, like: SPINLOCK0}
        SPINLOCK20: {at: 3489661264, like: SPINLOCK0}
        SPINLOCK21: {at: 3489661268, like: SPINLOCK0}
        SPINLOCK22: {at: 3489661272, like: SPINLOCK0}
        SPINLOCK23: {at: 3489661276, like: SPINLOCK0}
        SPINLOCK24: {at: 3489661280, like: SPINLOCK0}
        SPINLOCK25: {at: 3489661284, like: SPINLOCK0}
        SPINLOCK26: {at: 3489661288, like: SPINLOCK0}
        SPINLOCK27: {at: 3489661292, like: SPINLOCK0}
        SPINLOCK28: {at: 3489661296, like: SPINLOCK0}
        SPINLOCK29: {at: 3489661300, like: SPINLOCK0}
        SPINLOCK30: {at: 3489661304, like: SPINLOCK0}
        SPINLOCK31: {at: 3489661308, like: SPINLOCK0}
  cc2650:
    architecture: armv7-m
    fpu: false
    cflags: -mcpu=cortex-m3 -mthumb
    clock_mhz: 48
    il1: {size: 8192, ways: 4, line: 8, replacement: random, latency: 1}
    dl1: null
    l2: null
    itlb: null
    dtlb: null
    memory: {first_latency: 1, next_latency: 1, bus_width: 4, pipelined: false}
    predictor: {kind: not-taken, entries: 2048, btb_sets: 512, btb_ways: 4}
    pipeline:
      builtin: {model: cortex-m3, revision: 2}
    board:
      voltage: 3
      current_ma: 2.9
      interrupts: 34
      priority_bits: 3
      mpu: false
      flash: {origin: 0, size: 131072, wait_states: 2, line: 8, prefetch: false, miss_penalty: 0, unified_cache: true,
        lookup_penalty: 1, shared_buffer: true}
      ram: {origin: 536870912, size: 20480}
      second_ram: {origin: 285212672, size: 8192}
      speed_from_reset: true
      flash_control: {line_buffer: 'not VIMS.CTL[5]', il1: 'VIMS.CTL[1:0] == 1'}
      peripherals:
        VIMS:
          at: 1073954816
          registers: {STAT: 0, CTL: 4}
          reads: {STAT: CTL & 0x33}
        PRCM:
          at: 1074274304
          size: 4096
          registers: {CLKLOADCTL: 40, PDCTL0: 300, PDCTL0RFC: 304, PDCTL0SERIAL: 308, PDCTL0PERIPH: 312, PDSTAT0: 320,
            PDSTAT0RFC: 324, PDSTAT0SERIAL: 328, PDSTAT0PERIPH: 332}
          reads: {CLKLOADCTL: 2, PDSTAT0: PDCTL0, PDSTAT0RFC: 'PDCTL0[0]', PDSTAT0SERIAL: 'PDCTL0[1]', PDSTAT0PERIPH: 'PDCTL0[2]'}
          after_write:
            PDCTL0RFC: ['PDCTL0[0] = written[0]']
            PDCTL0SERIAL: ['PDCTL0[1] = written[0]']
            PDCTL0PERIPH: ['PDCTL0[2] = written[0]']
        UART0:
          at: 1073745920
          size: 4096
          registers: {DR: 0, FR: 24}
          reads: {DR: 0, FR: 144}
          after_write:
            DR: [print(written)]
        GPIO:
          at: 1073881088
          registers: {DOUT: 128, DOUTSET: 144, DOUTCLR: 160, DOUTTGL: 176, DIN: 192}
          variables: [flipped]
          reads: {DOUTSET: 0, DOUTCLR: 0, DOUTTGL: 0, DIN: DOUT ^ flipped}
          after_write:
            DOUTSET: [DOUT = DOUT | written]
            DOUTCLR: [DOUT = DOUT & ~written]
            DOUTTGL: [DOUT = DOUT ^ written]
        IOC: {at: 1074270208}
  cc2652:
    architecture: armv7e-m
    fpu: true
    cflags: -mcpu=cortex-m4 -mthumb -mfpu=fpv4-sp-d16 -mfloat-abi=softfp
    clock_mhz: 48
    il1: {size: 8192, ways: 4, line: 8, replacement: random, latency: 1}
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
      current_ma: 3.4
      interrupts: 38
      priority_bits: 3
      flash: {origin: 0, size: 360448, wait_states: 2, line: 16, prefetch: false, miss_penalty: 0, unified_cache: true,
        lookup_penalty: 1, shared_buffer: true}
      ram: {origin: 536870912, size: 81920}
      second_ram: {origin: 285212672, size: 8192}
      speed_from_reset: true
      flash_control: {line_buffer: 'not VIMS.CTL[5]', il1: 'VIMS.CTL[1:0] == 1'}
      peripherals:
        VIMS:
          at: 1073954816
          registers: {STAT: 0, CTL: 4}
          reads: {STAT: CTL & 0x33}
        PRCM:
          at: 1074274304
          size: 4096
          registers: {CLKLOADCTL: 40, PDCTL0: 300, PDCTL0RFC: 304, PDCTL0SERIAL: 308, PDCTL0PERIPH: 312, PDSTAT0: 320,
            PDSTAT0RFC: 324, PDSTAT0SERIAL: 328, PDSTAT0PERIPH: 332}
          reads: {CLKLOADCTL: 2, PDSTAT0: PDCTL0, PDSTAT0RFC: 'PDCTL0[0]', PDSTAT0SERIAL: 'PDCTL0[1]', PDSTAT0PERIPH: 'PDCTL0[2]'}
          after_write:
            PDCTL0RFC: ['PDCTL0[0] = written[0]']
            PDCTL0SERIAL: ['PDCTL0[1] = written[0]']
            PDCTL0PERIPH: ['PDCTL0[2] = written[0]']
        UART0:
          at: 1073745920
          size: 4096
          registers: {DR: 0, FR: 24}
          reads: {DR: 0, FR: 144}
          after_write:
            DR: [print(written)]
        GPIO:
          at: 1073881088
          registers: {DOUT: 128, DOUTSET: 144, DOUTCLR: 160, DOUTTGL: 176, DIN: 192}
          variables: [flipped]
          reads: {DOUTSET: 0, DOUTCLR: 0, DOUTTGL: 0, DIN: DOUT ^ flipped}
          after_write:
            DOUTSET: [DOUT = DOUT | written]
            DOUTCLR: [DOUT = DOUT & ~written]
            DOUTTGL: [DOUT = DOUT ^ written]
        IOC: {at: 1074270208}
  cortex-m33:
    architecture: armv8-m.main
    fpu: true
    cflags: -mcpu=cortex-m33 -mthumb -mfpu=fpv5-sp-d16 -mfloat-abi=softfp
    clock_mhz: 24
    il1: null
    dl1: null
    l2: null
    itlb: null
    dtlb: null
    memory: {first_latency: 1, next_latency: 1, bus_width: 4, pipelined: false}
    predictor: {kind: not-taken, entries: 2048, btb_sets: 512, btb_ways: 4}
    pipeline:
      builtin: {model: cortex-m33}
    board: null
  cortex-m55:
    architecture: armv8.1-m.main
    fpu: true
    cflags: -mcpu=cortex-m55 -mthumb -mfpu=auto -mfloat-abi=softfp
    clock_mhz: 400
    il1: {size: 32768, ways: 2, line: 32, replacement: random, latency: 1}
    dl1: {size: 32768, ways: 4, line: 32, replacement: random, latency: 1}
    l2: null
    itlb: null
    dtlb: null
    memory: {first_latency: 6, next_latency: 1, bus_width: 8, pipelined: true}
    predictor: {kind: not-taken, entries: 2048, btb_sets: 512, btb_ways: 4}
    pipeline:
      builtin: {model: cortex-m55, helium: float, itcm: 16777216, dtcm: 16777216, bus_divider: 1}
    board: null
  cortex-m7:
    architecture: armv7e-m
    fpu: true
    cflags: -mcpu=cortex-m7 -mthumb -mfpu=fpv5-d16 -mfloat-abi=softfp
    clock_mhz: 216
    il1: {size: 16384, ways: 2, line: 32, replacement: random, latency: 1}
    dl1: {size: 16384, ways: 4, line: 32, replacement: random, latency: 1}
    l2: null
    itlb: null
    dtlb: null
    memory: {first_latency: 6, next_latency: 1, bus_width: 8, pipelined: true}
    predictor: {kind: bimodal, entries: 256, btb_sets: 512, btb_ways: 4}
    pipeline:
      builtin: {model: cortex-m7, double_precision: true, itcm: 0, dtcm: 0, bus_divider: 1}
    board: null
  nucleo-h743zi:
    architecture: armv7e-m
    fpu: true
    cflags: -mcpu=cortex-m7 -mthumb -mfpu=fpv5-d16 -mfloat-abi=softfp
    clock_mhz: 480
    il1: {size: 16384, ways: 2, line: 32, replacement: random, latency: 1}
    dl1: {size: 16384, ways: 4, line: 32, replacement: random, latency: 1}
    l2: null
    itlb: null
    dtlb: null
    memory: {first_latency: 12, next_latency: 2, bus_width: 8, pipelined: true}
    predictor: {kind: bimodal, entries: 256, btb_sets: 512, btb_ways: 4}
    pipeline:
      builtin: {model: cortex-m7, double_precision: true, itcm: 65536, dtcm: 131072, bus_divider: 2}
    board:
      voltage: 3.3
      systick_divider: 8
      interrupts: 150
      priority_bits: 4
      flash: {origin: 134217728, size: 2097152, wait_states: 4, line: 32, prefetch: false, miss_penalty: 0, unified_cache: false}
      ram: {origin: 536870912, size: 131072}
      second_ram: {origin: 603979776, size: 524288}
      more_ram:
      - {origin: 0, size: 65536}
      - {origin: 805306368, size: 294912}
      - {origin: 939524096, size: 65536}
      - {origin: 947912704, size: 4096}
      clocks: {crystal: 8, internal: '64 / (1 << RCC.CR[4:3])', reference: 'pick(RCC.PLLCKSELR[1:0], internal, 4,
          crystal, 0) / RCC.PLLCKSELR[9:4]', vco: 'reference * (RCC.PLL1DIVR[8:0] + 1 + RCC.PLLCFGR[0] * RCC.PLL1FRACR[15:3]
          / 8192)', system: 'pick(RCC.CFGR[1:0], internal, 4, crystal, vco / (RCC.PLL1DIVR[15:9] + 1))', core: 'system
          / pick(RCC.D1CFGR[11], 1, pick(RCC.D1CFGR[10:8], 2, 4, 8, 16, 64, 128, 256, 512))', bus: 'core / pick(RCC.D1CFGR[3],
          1, pick(RCC.D1CFGR[2:0], 2, 4, 8, 16, 64, 128, 256, 512))', apb1_timers: 'bus / pick(RCC.D2CFGR[6], 1,
          1 << RCC.D2CFGR[5:4])'}
      flash_control: {wait_states: 'FLASH.ACR[3:0]'}
      peripherals:
        RCC:
          at: 1476543488
          registers: {CR: 0, CFGR: 16, D1CFGR: 24, D2CFGR: 28, PLLCKSELR: 40, PLLCFGR: 44, PLL1DIVR: 48, PLL1FRACR: 52,
            BDCR: 112, CSR: 116}
          reset: {CR: 49189, PLLCKSELR: 33686016, PLLCFGR: 33488896, PLL1DIVR: 16843392}
          after_write:
            CR: [CR = CR & ~0x2a022100 | (CR & 0x15011080) << 1 | 0xc020, 'CR[2] = CR[0]']
            CFGR: ['CFGR[5:3] = CFGR[2:0]', 'unmodelled if CFGR[15]']
            BDCR: ['BDCR[1] = BDCR[0]']
            CSR: ['CSR[1] = CSR[0]']
        PWR:
          at: 1476544512
          registers: {CR1: 0, CSR1: 4, CR2: 8, CR3: 12, D3CR: 24}
          reset: {CR1: 4026580992, CR3: 6, D3CR: 16384}
          reads: {CSR1: D3CR & 0xc000 | 1 << 13, CR2: 'CR2 | CR2[0] << 16', CR3: 'CR3 | CR3[24] << 26', D3CR: D3CR
              | 1 << 13}
        FLASH:
          at: 1375739904
          registers: {ACR: 0, KEYR1: 4, KEYR2: 260}
          reset: {ACR: 55}
          after_write:
            KEYR1: [unmodelled]
            KEYR2: [unmodelled]
        GPIOA:
          at: 1476526080
          registers: {MODER: 0, PUPDR: 12, IDR: 16, ODR: 20, BSRR: 24}
          reset: {MODER: 4294967295}
          reads: {BSRR: 0, IDR: evens(MODER) & ODR | ~evens(MODER) & evens(PUPDR)}
          after_write:
            BSRR: ['ODR = ODR & ~written[31:16] | written[15:0]']
        GPIOB: {at: 1476527104, like: GPIOA}
        GPIOC: {at: 1476528128, like: GPIOA}
        GPIOD: {at: 1476529152, like: GPIOA}
        GPIOE: {at: 1476530176, like: GPIOA}
        GPIOF: {at: 1476531200, like: GPIOA}
        GPIOG: {at: 1476532224, like: GPIOA}
        GPIOH: {at: 1476533248, like: GPIOA}
        USART3:
          at: 1073760256
          registers: {CR1: 0, CR3: 8, ISR: 28, ICR: 32, RDR: 36, TDR: 40}
          reset: {ISR: 192}
          reads: {ISR: 'ISR | CR1[3] << 21 | CR1[2] << 22', RDR: 0}
          after_write:
            ISR: [ISR = old]
            ICR: ['ISR[6] = 0 if written[6]']
            TDR: [print(written), 'ISR[6] = 1']
            CR3: ['unmodelled if CR3[7] or CR3[23]']
          interrupt: 39
          interrupt_when: ISR & CR1 & 0xc0
        USART1: {at: 1073811456, like: USART3, interrupt: 37}
        USART2: {at: 1073759232, like: USART3, interrupt: 38}
        UART4: {at: 1073761280, like: USART3, interrupt: 52}
        USART6: {at: 1073812480, like: USART3, interrupt: 71}
        TIM2:
          at: 1073741824
          registers: {CR1: 0, SMCR: 8, DIER: 12, SR: 16, EGR: 20, CNT: 36, PSC: 40, ARR: 44}
          variables: [prescaler]
          reset: {ARR: 4294967295}
          after_write:
            CR1: ['unmodelled if CR1[6:4]']
            SMCR: ['unmodelled if SMCR[14] or SMCR[2:0]']
            DIER: ['unmodelled if DIER[14:1]']
            SR: [SR = old & SR]
            EGR: ['CNT = 0 if EGR[0]', 'prescaler = PSC if EGR[0]', 'SR[0] = 1 if EGR[0] and not CR1[2]', EGR =
                0]
          interrupt: 28
          interrupt_when: SR & DIER & 1
          counter:
            register: CNT
            mhz: apb1_timers / (prescaler + 1)
            runs: CR1[0] and ARR
            top: ARR
            at_wrap: ['SR[0] = 1', prescaler = PSC, 'CR1[0] = not CR1[3]']
        TIM5: {at: 1073744896, like: TIM2, interrupt: 50}
        TIM6:
          at: 1073745920
          like: TIM2
          reset: {ARR: 65535}
          interrupt: 54
          counter: {bits: 16}
        TIM7:
          at: 1073746944
          like: TIM2
          reset: {ARR: 65535}
          interrupt: 55
          counter: {bits: 16}
        RNG:
          at: 1208096768
          registers: {SR: 4, DR: 8}
          reads: {SR: 1, DR: random}
        EXTI: {at: 1476395008}
        SYSCFG:
          at: 1476396032
          registers: {CCCSR: 32}
          reads: {CCCSR: 'CCCSR | CCCSR[0] << 8'}
        IWDG1: {at: 1476413440}
        FMC: {at: 1375748096}
        AXIM: {at: 1358987264}
        DBGMCU:
          at: 1543507968
          registers: {IDCODE: 0}
          reads: {IDCODE: 537093200}
end: true
