# For comparing with the real sim-outorder, and with numbers that were published from it. No chip behaves like this.
format: 1
extends: sa1core
description: StrongARM exactly as SimpleScalar/ARM models it, faults included

pipeline:
  builtin:
    stray_accesses: true
    store_backlog: null
    free_memory_without_cache: true
    static_prediction_has_no_target: true
