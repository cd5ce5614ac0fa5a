# docs/reference/timing.md gives each timing rule with its source.
format: 1
description: Cortex-M0+ with the fast multiplier, at zero wait states
architecture: armv6-m
cflags: -mcpu=cortex-m0plus -mthumb
clock_mhz: 24  # the most at which the boards' flash needs no wait state

pipeline:
  builtin:
    model: cortex-m0
    stages: 2  # 3 is the plain Cortex-M0
    multiply_cycles: 1  # 32 is the small multiplier
