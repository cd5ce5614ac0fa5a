# docs/reference/timing.md gives each timing rule with its source.
format: 1
description: Cortex-M3 at zero wait states
architecture: armv7-m
cflags: -mcpu=cortex-m3 -mthumb
clock_mhz: 24  # the most at which the boards' flash needs no wait state

pipeline:
  builtin:
    model: cortex-m3
