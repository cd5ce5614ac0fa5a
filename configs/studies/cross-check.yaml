format: 1
description: The built-in simulator, SimpleScalar/ARM and gem5 on the same ELFs
cores: [sa1core-simplescalar]
simulators: [builtin, simplescalar, gem5]
kernels:  # the smallest of each scheme in the StrongARM study, since gem5 is slow
  - rsa-1024
  - ec-elgamal-p192
  - ecdsa-p192
  - mqq-160  # MQQ is broken: a benchmark only
