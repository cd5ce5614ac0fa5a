# docs/reference/timing.md gives each timing rule with its source.
format: 1
description: Cortex-M4 with single-precision floating point, at zero wait states
architecture: armv7e-m
fpu: true
cflags: -mcpu=cortex-m4 -mthumb -mfpu=fpv4-sp-d16 -mfloat-abi=softfp
clock_mhz: 24  # the most at which the boards' flash needs no wait state

pipeline:
  builtin:
    model: cortex-m4
