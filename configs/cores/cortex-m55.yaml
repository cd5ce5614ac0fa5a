# docs/reference/timing-m55.md gives each timing rule with its source.
format: 1
description: Cortex-M55 with Helium and double-precision floating point, with code and data in tightly coupled memory
architecture: armv8.1-m.main
fpu: true
# Without -mfpu, assembly that says `.cpu cortex-m4` loses the FPU. Any named one would lose floating-point Helium.
cflags: -mcpu=cortex-m55 -mthumb -mfpu=auto -mfloat-abi=softfp
clock_mhz: 400

# For what lies outside the tightly coupled memories.
il1: {size: 32KiB, ways: 2, line: 32, replacement: random, latency: 1}
dl1: {size: 32KiB, ways: 4, line: 32, replacement: random, latency: 1}
# Assumed: the 64-bit bus runs at the core's clock.
memory: {first_latency: 6, next_latency: 1, bus_width: 8, pipelined: true}

pipeline:
  builtin:
    model: cortex-m55
    helium: float
    itcm: 16MiB
    dtcm: 16MiB
