# Cycle counts for `armcycles check`. To accept new ones: armcycles check --baseline THIS_FILE --update
format: 1
runs:
- target: rsa-1024
  core: sa1core
  compiler: arm-none-eabi-gcc 12.2.1 with newlib 3.3.0
  hardware: sa1core
  timing: model 2
  operations:
    setup:
      cycles: 11841
      functions: {memset: 4933, rsa_setup: 2894, allocate: 953, _sbrk: 810, mirvar: 654, mirsys: 610, calloc: 328,
        armcycles_mark: 271, library_allocate: 184, armcycles_main: 134, kernel_setup: 70}
    encrypt:
      cycles: 363866
      functions: {words_multiply_add: 291894, words_square: 18922, reduce: 8865, words_add: 7040, words_divide: 6322,
        residue_power: 3447, big_to_bytes: 3298, residue_from_big: 2544, armcycles_random: 2370, __udivmoddi4: 1679,
        memcpy: 1531, rsa_encrypt: 1484, words_subtract: 1458, bytes_to_big: 1163, residue_multiply: 1084, residue_to_big: 1059,
        powmod: 951, words_multiply: 900, copy: 832, prepare_monty: 749, mr_compare: 697, big_store: 694, rsa_public: 602,
        __clzsi2: 602, __clzdi2: 409, monty_is_ready: 404, logb2: 358, mr_testbit: 340, exsign: 335, free: 330,
        _sbrk: 309, __aeabi_uldivmod: 281, memset: 227, size: 209, library_allocate: 155, armcycles_main: 124, kernel_encrypt: 73,
        allocate: 50, calloc: 44, mirvar: 21, armcycles_mark: 9, mirkill: 1}
    decrypt:
      cycles: 6829270
      functions: {words_multiply_add: 5452663, words_square: 598424, reduce: 303952, words_add: 235444, words_subtract: 64066,
        words_multiply: 55146, residue_multiply: 45086, residue_power: 29170, mr_testbit: 15340, words_divide: 7086,
        memset: 4360, big_to_bytes: 2315, add_signed: 1750, big_store: 1654, rsa_private: 1625, mad: 1541, bytes_to_big: 1164,
        __udivmoddi4: 1157, memmove: 1142, memchr: 1087, divide_words: 1071, residue_from_big: 734, multiply: 441,
        residue_to_big: 382, rsa_decrypt: 351, free: 335, kernel_decrypt: 324, multiply_magnitudes: 312, __clzsi2: 168,
        prepare_monty: 142, powmod: 141, subtract: 141, allocate: 136, __clzdi2: 102, logb2: 50, __aeabi_uldivmod: 48,
        calloc: 44, monty_is_ready: 28, library_allocate: 28, mr_compare: 27, _sbrk: 23, copy: 22, exsign: 16, size: 12,
        armcycles_mark: 8, add: 7, armcycles_main: 5}
- target: ec-elgamal-p192
  core: sa1core
  compiler: arm-none-eabi-gcc 12.2.1 with newlib 3.3.0
  hardware: sa1core
  timing: model 2
  operations:
    setup:
      cycles: 49398
      functions: {words_multiply_add: 5377, words_divide: 3910, memset: 3275, bytes_to_big: 2780, __udivmoddi4: 2710,
        add_signed: 1842, residue_from_big: 1820, big_store: 1784, epoint_set: 1639, curve_select: 1508, epoint_init: 1247,
        allocate: 1160, reduce: 1157, words_shift_left: 1117, prepare_monty: 1090, words_subtract: 1049, ecurve_init: 983,
        _sbrk: 928, calloc: 863, residue_multiply: 846, curve_setup: 843, words_add: 813, words_multiply: 803, point_store: 774,
        words_shift_right: 716, monty_is_ready: 680, point_copy: 665, free: 586, mirvar: 585, __clzsi2: 568, __clzdi2: 549,
        mirsys: 541, kernel_setup: 488, residue_add: 450, residue_negate: 423, nres: 381, right_side: 358, size: 357,
        library_allocate: 314, copy: 272, armcycles_mark: 271, __aeabi_uldivmod: 266, incr: 218, subtract: 142,
        armcycles_main: 134, zero: 101, mirkill: 12, add: 3}
    encrypt:
      cycles: 14141409
      functions: {words_multiply_add: 8239804, words_add: 1375527, reduce: 1120546, words_multiply: 1117482, words_subtract: 940663,
        residue_multiply: 361167, residue_add: 185756, point_double: 142215, residue_subtract: 115070, jack: 71085,
        big_store: 49160, __udivsi3: 49146, euclid: 39832, sum_of_multiples: 38750, words_shift_right: 38698, combine: 34818,
        point_add: 33089, apply_steps: 19019, __aeabi_uidivmod: 18090, mr_testbit: 14574, __udivmoddi4: 14283, residue_power: 13495,
        words_divide: 13296, scale: 12426, point_copy: 6319, mr_compare: 5007, big_to_bytes: 4687, memset: 4422,
        words_shift_left: 4330, add_signed: 4284, points_normalise: 4066, __clzsi2: 3775, divide_words: 3386, residue_to_big: 2953,
        residue_from_big: 2527, residue_root: 2424, xgcd: 2407, armcycles_random: 2008, divide_big: 1998, residue_negate: 1782,
        __clzdi2: 1684, memcpy: 1648, epoint_x: 1642, elgamal_encrypt: 1394, residue_invert: 1359, bytes_to_big: 1341,
        sftbit: 1299, epoint_set: 1216, swap: 1156, multiply: 1079, add_or_subtract: 1038, curve_random_scalar: 980,
        point_store: 728, allocate: 702, epoint_get: 667, multiply_magnitudes: 662, free: 640, __aeabi_uldivmod: 576,
        monty_is_ready: 566, logb2: 520, curve_write_point: 518, kernel_encrypt: 490, epoint_norm: 467, divide: 465,
        armcycles_main: 427, redc: 420, copy: 396, add: 392, size: 388, right_side: 345, convert: 321, absol: 311,
        ecurve_mult: 305, invmodp: 263, library_allocate: 205, incr: 188, calloc: 132, _sbrk: 46, subtract: 28,
        zero: 24, armcycles_mark: 9, ecurve_add: 6}
    decrypt:
      cycles: 6639687
      functions: {words_multiply_add: 3885122, words_add: 673961, reduce: 527753, words_multiply: 526950, words_subtract: 449832,
        residue_multiply: 170344, residue_add: 93219, point_double: 70658, residue_subtract: 57521, big_store: 23705,
        __udivsi3: 22836, sum_of_multiples: 16832, euclid: 16475, combine: 16240, point_add: 14276, apply_steps: 8760,
        __aeabi_uidivmod: 8464, words_divide: 7866, __udivmoddi4: 7517, scale: 5618, mr_testbit: 4612, point_copy: 3258,
        words_shift_left: 2653, bytes_to_big: 2034, mr_compare: 2026, residue_from_big: 2012, __clzsi2: 1955, words_shift_right: 1377,
        points_normalise: 1110, residue_negate: 1043, add_signed: 1040, epoint_set: 979, big_to_bytes: 938, residue_to_big: 873,
        memset: 799, point_store: 731, elgamal_decrypt: 713, divide_words: 712, __clzdi2: 678, divide_big: 678,
        xgcd: 560, swap: 448, memcpy: 417, curve_read_point: 402, __aeabi_uldivmod: 387, multiply: 376, residue_invert: 320,
        kernel_decrypt: 317, monty_is_ready: 238, right_side: 212, multiply_magnitudes: 180, calloc: 174, add_or_subtract: 148,
        armcycles_mark: 141, free: 138, copy: 132, absol: 124, logb2: 100, redc: 80, convert: 79, epoint_norm: 78,
        epoint_get: 74, divide: 72, size: 64, add: 56, allocate: 54, zero: 48, invmodp: 32, library_allocate: 24,
        ecurve_mult: 24, subtract: 7, ecurve_sub: 6, armcycles_main: 5}
- target: ecdsa-p256
  core: sa1core
  compiler: arm-none-eabi-gcc 12.2.1 with newlib 3.3.0
  hardware: sa1core
  timing: model 2
  operations:
    setup:
      cycles: 55341
      functions: {words_multiply_add: 7837, words_divide: 4399, bytes_to_big: 4042, memset: 3380, __udivmoddi4: 2871,
        add_signed: 2051, residue_from_big: 1823, big_store: 1798, words_square: 1559, epoint_set: 1360, allocate: 1344,
        prepare_monty: 1239, reduce: 1231, kernel_setup: 1230, words_shift_left: 1230, curve_setup: 1209, epoint_init: 1147,
        ecurve_init: 1053, words_subtract: 975, words_add: 919, _sbrk: 912, point_copy: 905, mirvar: 781, words_shift_right: 678,
        calloc: 655, __clzsi2: 633, free: 584, residue_multiply: 572, right_side: 560, residue_negate: 551, monty_is_ready: 549,
        mirsys: 542, __clzdi2: 541, curve_select: 529, point_store: 448, residue_add: 392, words_multiply: 386,
        nres: 328, library_allocate: 318, size: 294, copy: 273, armcycles_mark: 271, __aeabi_uldivmod: 266, subtract: 206,
        incr: 151, armcycles_main: 134, zero: 103, add: 70, mirkill: 12}
    sign:
      cycles: 6293996
      functions: {words_multiply_add: 3879479, words_add: 556817, reduce: 408514, words_square: 375962, words_subtract: 372148,
        words_multiply: 252387, residue_multiply: 105016, residue_add: 61353, point_double: 49232, residue_subtract: 37994,
        __udivsi3: 23593, big_store: 22783, euclid: 21505, combine: 17809, sum_of_multiples: 15373, point_add: 11571,
        apply_steps: 9565, __aeabi_uidivmod: 8532, run_rounds: 6539, words_divide: 4355, __udivmoddi4: 4191, scale: 3888,
        mr_testbit: 3118, memset: 2961, mr_compare: 2631, mad: 2426, points_normalise: 2257, ecdsa_sign: 2073, divide_words: 2049,
        big_to_bytes: 1954, armcycles_random: 1760, point_copy: 1721, words_shift_left: 1694, xgcd: 1651, shs256_hash: 1556,
        __clzsi2: 1456, residue_to_big: 1269, residue_invert: 1084, shs256_process: 1059, divide_big: 1043, shs256_init: 894,
        curve_random_scalar: 779, add_signed: 778, words_shift_right: 757, multiply: 707, swap: 656, residue_negate: 648,
        bytes_to_big: 632, multiply_magnitudes: 551, __clzdi2: 540, logb2: 514, epoint_norm: 483, epoint_get: 470,
        residue_from_big: 406, convert: 313, absol: 306, monty_is_ready: 304, ecurve_mult: 279, divide: 265, kernel_sign: 251,
        __aeabi_uldivmod: 176, _sbrk: 162, invmodp: 159, point_store: 110, add: 110, redc: 104, copy: 99, size: 79,
        allocate: 24, calloc: 22, zero: 12, library_allocate: 12, free: 11, armcycles_mark: 9, armcycles_main: 6}
    verify:
      cycles: 7616460
      functions: {words_multiply_add: 4781388, words_add: 632903, reduce: 499398, words_subtract: 437955, words_square: 425731,
        words_multiply: 327139, residue_multiply: 129059, residue_add: 61325, point_double: 46777, residue_subtract: 45239,
        big_store: 30396, __udivsi3: 30361, combine: 22172, euclid: 21685, sum_of_multiples: 19135, point_add: 17858,
        apply_steps: 11972, __aeabi_uidivmod: 11248, memset: 7743, scale: 6625, words_divide: 6150, mr_testbit: 6034,
        __udivmoddi4: 5787, run_rounds: 3216, point_copy: 2890, mr_compare: 2836, ecdsa_verify: 2127, words_shift_left: 2101,
        __clzsi2: 2027, bytes_to_big: 1464, add_signed: 1341, residue_negate: 1206, residue_from_big: 1168, words_shift_right: 1083,
        points_normalise: 1005, divide_words: 969, __clzdi2: 787, shs256_process: 660, shs256_hash: 628, xgcd: 624,
        divide_big: 616, residue_to_big: 598, free: 500, swap: 448, multiply: 444, __aeabi_uldivmod: 292, ecurve_mult2: 285,
        size: 283, allocate: 282, residue_invert: 264, monty_is_ready: 244, multiply_magnitudes: 226, calloc: 218,
        mad: 186, zero: 182, point_store: 176, kernel_verify: 149, armcycles_mark: 134, copy: 132, divide: 81, logb2: 76,
        shs256_init: 64, convert: 60, absol: 56, add: 56, redc: 40, epoint_norm: 39, epoint_get: 38, invmodp: 32,
        _sbrk: 23, library_allocate: 12, subtract: 7, armcycles_main: 5}
- target: mqq-160
  core: sa1core
  compiler: arm-none-eabi-gcc 12.2.1 with newlib 3.3.0
  hardware: sa1core
  timing: model 2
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
- target: x25519
  core: sa1core
  compiler: arm-none-eabi-gcc 12.2.1 with newlib 3.3.0
  hardware: sa1core
  timing: model 2
  operations:
    setup:
      cycles: 538
      functions: {armcycles_mark: 271, armcycles_main: 198, kernel_setup: 69}
    keygen:
      cycles: 1302749
      functions: {element_multiply: 561137, element_square: 482688, element_subtract: 83815, element_swap_if: 58332,
        element_add: 57807, x25519: 29050, element_scale_add: 19977, element_root_power: 2116, armcycles_random: 1894,
        element_to_bytes: 1774, memset: 1372, memcpy: 1312, element_from_bytes: 758, kernel_keygen: 338, element_invert: 301,
        armcycles_main: 70, armcycles_mark: 8}
    derive:
      cycles: 1275296
      functions: {element_multiply: 554270, element_square: 476476, element_subtract: 82620, element_add: 56610,
        element_swap_if: 56151, x25519: 26772, element_scale_add: 19125, element_root_power: 1786, element_to_bytes: 681,
        kernel_derive: 333, memcpy: 228, element_from_bytes: 110, memset: 83, element_invert: 38, armcycles_mark: 8,
        armcycles_main: 5}
- target: ml-kem-768
  core: sa1core
  compiler: arm-none-eabi-gcc 12.2.1 with newlib 3.3.0
  hardware: sa1core
  timing: model 2
  operations:
    setup:
      cycles: 538
      functions: {armcycles_mark: 271, armcycles_main: 198, kernel_setup: 69}
    keygen:
      cycles: 827176
      functions: {keccak_round: 528010, ring_transform: 66053, shake_squeeze: 50429, ring_sample_uniform: 48364,
        ring_multiply_add: 39035, ring_encode: 21511, ring_add_noise: 14363, mix_block: 13021, memset: 12485, ring_add_product: 9587,
        memcpy: 9524, shake_absorb: 6918, armcycles_random: 2222, ml_kem_keygen: 2200, pad: 1574, shake_start: 690,
        kernel_keygen: 461, sha3: 396, sha3_512: 206, armcycles_main: 69, shake_finish: 45, armcycles_mark: 7, sha3_256: 6}
    encapsulate:
      cycles: 853173
      functions: {keccak_round: 519631, ring_transform_back: 57217, ring_multiply_add: 50196, shake_squeeze: 48044,
        ring_sample_uniform: 45959, ring_compress: 38041, ring_transform: 30840, ring_add_noise: 14686, mix_block: 12364,
        memcpy: 8153, ring_decode: 7663, shake_absorb: 5740, ring_add_decompressed: 4804, memset: 4800, pad: 1113,
        encrypt: 1036, __udivsi3: 802, ml_kem_encapsulate: 591, kernel_encapsulate: 577, armcycles_random: 443,
        shake_start: 320, sha3: 78, shake_finish: 48, armcycles_mark: 9, armcycles_main: 6, sha3_512: 6, sha3_256: 6}
    decapsulate:
      cycles: 960813
      functions: {keccak_round: 520029, ring_transform_back: 68265, ring_multiply_add: 62745, ring_transform: 61680,
        shake_squeeze: 48044, ring_sample_uniform: 45959, ring_compress: 44571, ring_add_decompressed: 28460, ring_decode: 24101,
        ring_add_noise: 14686, mix_block: 11972, ml_kem_decapsulate: 8636, memset: 6514, shake_absorb: 6299, memcpy: 3735,
        decrypt: 2568, pad: 1113, encrypt: 380, shake_start: 361, __udivsi3: 330, kernel_decapsulate: 256, shake_finish: 51,
        sha3: 39, armcycles_mark: 8, sha3_512: 6, armcycles_main: 5}
- target: rsa-1024
  core: cortex-m4
  compiler: arm-none-eabi-gcc 12.2.1 with newlib 3.3.0
  hardware: cortex-m4
  timing: model 2
  operations:
    setup:
      cycles: 2195
      functions: {memset: 1035, _sbrk: 333, allocate: 252, mirvar: 234, calloc: 171, rsa_setup: 76, library_allocate: 45,
        mirsys: 29, armcycles_mark: 12, armcycles_main: 6, kernel_setup: 2}
    encrypt:
      cycles: 260002
      functions: {words_multiply_add: 210021, words_square: 20208, reduce: 8562, words_add: 6714, words_divide: 3761,
        big_to_bytes: 1437, words_subtract: 1398, bytes_to_big: 1201, armcycles_random: 1062, rsa_encrypt: 854,
        residue_power: 817, residue_multiply: 747, words_multiply: 577, residue_from_big: 547, big_store: 449, residue_to_big: 369,
        mr_testbit: 296, memset: 222, prepare_monty: 90, __udivmoddi4: 87, powmod: 76, _sbrk: 74, memcpy: 69, allocate: 56,
        rsa_public: 47, mr_compare: 43, calloc: 38, logb2: 30, mirvar: 26, library_allocate: 19, free: 19, __aeabi_uldivmod: 18,
        monty_is_ready: 15, armcycles_mark: 12, copy: 12, size: 9, armcycles_main: 6, kernel_encrypt: 6, exsign: 6,
        mirkill: 2}
    decrypt:
      cycles: 5622350
      functions: {words_multiply_add: 4136403, words_square: 665480, reduce: 324196, words_add: 240320, words_subtract: 75262,
        words_multiply: 61610, residue_multiply: 53304, residue_power: 26789, mr_testbit: 22160, words_divide: 8115,
        big_store: 1475, big_to_bytes: 1437, bytes_to_big: 1200, memset: 1110, residue_from_big: 774, add_signed: 472,
        residue_to_big: 418, __udivmoddi4: 246, memchr: 184, powmod: 152, prepare_monty: 152, rsa_private: 105,
        mad: 101, memmove: 96, divide_words: 95, free: 88, allocate: 75, multiply_magnitudes: 56, __aeabi_uldivmod: 54,
        multiply: 52, logb2: 45, mr_compare: 43, rsa_decrypt: 41, calloc: 38, _sbrk: 37, monty_is_ready: 30, library_allocate: 28,
        copy: 24, size: 18, kernel_decrypt: 18, exsign: 16, armcycles_mark: 11, subtract: 7, add: 7, armcycles_main: 6}
- target: x25519
  core: cortex-m4
  compiler: arm-none-eabi-gcc 12.2.1 with newlib 3.3.0
  hardware: cortex-m4
  timing: model 2
  operations:
    setup:
      cycles: 20
      functions: {armcycles_mark: 12, armcycles_main: 6, kernel_setup: 2}
    keygen:
      cycles: 894013
      functions: {element_multiply: 345452, element_square: 275184, element_subtract: 97920, element_add: 69615,
        element_swap_if: 58201, x25519: 26863, element_scale_add: 17595, element_root_power: 1790, element_to_bytes: 722,
        armcycles_random: 453, memset: 79, element_from_bytes: 62, element_invert: 41, kernel_keygen: 18, armcycles_mark: 12,
        armcycles_main: 6}
    derive:
      cycles: 893553
      functions: {element_multiply: 345452, element_square: 275184, element_subtract: 97920, element_add: 69615,
        element_swap_if: 58201, x25519: 26862, element_scale_add: 17595, element_root_power: 1790, element_to_bytes: 722,
        memset: 79, element_from_bytes: 54, element_invert: 41, kernel_derive: 21, armcycles_mark: 11, armcycles_main: 6}
- target: rsa-1024
  core: sa110
  compiler: arm-none-eabi-gcc 12.2.1 with newlib 3.3.0
  hardware: sa110
  timing: model 2
  operations:
    setup:
      cycles: 6958
      functions: {memset: 2256, rsa_setup: 1925, _sbrk: 606, mirvar: 570, allocate: 517, calloc: 397, mirsys: 361,
        armcycles_mark: 163, library_allocate: 105, kernel_setup: 53, armcycles_main: 5}
    encrypt:
      cycles: 369674
      functions: {words_multiply_add: 304469, words_square: 21080, reduce: 9436, words_add: 6846, words_divide: 6241,
        big_to_bytes: 2498, residue_power: 2477, armcycles_random: 1822, residue_from_big: 1688, rsa_encrypt: 1329,
        words_subtract: 1296, __udivmoddi4: 1041, big_store: 1040, bytes_to_big: 1036, residue_multiply: 924, prepare_monty: 811,
        words_multiply: 664, residue_to_big: 639, memcpy: 602, powmod: 424, rsa_public: 346, mr_compare: 337, __clzsi2: 331,
        mr_testbit: 273, memset: 220, __clzdi2: 206, free: 169, monty_is_ready: 169, _sbrk: 164, __aeabi_uldivmod: 136,
        exsign: 134, logb2: 131, library_allocate: 121, size: 112, copy: 111, armcycles_main: 108, calloc: 106,
        kernel_encrypt: 56, allocate: 48, mirvar: 21, armcycles_mark: 10, mirkill: 2}
    decrypt:
      cycles: 7148042
      functions: {words_multiply_add: 5660148, words_square: 678627, reduce: 338248, words_add: 235443, words_subtract: 64066,
        words_multiply: 54895, residue_multiply: 44776, residue_power: 26923, mr_testbit: 20044, words_divide: 8349,
        memset: 2612, big_to_bytes: 2090, big_store: 1967, __udivmoddi4: 1193, add_signed: 1120, bytes_to_big: 1035,
        memchr: 827, residue_from_big: 732, mad: 651, rsa_private: 647, memmove: 559, divide_words: 492, residue_to_big: 378,
        free: 229, multiply_magnitudes: 199, rsa_decrypt: 197, multiply: 197, __clzsi2: 192, prepare_monty: 170,
        allocate: 168, kernel_decrypt: 168, logb2: 149, powmod: 134, __clzdi2: 81, subtract: 58, __aeabi_uldivmod: 45,
        calloc: 40, monty_is_ready: 32, mr_compare: 30, library_allocate: 26, _sbrk: 25, size: 20, copy: 20, exsign: 18,
        armcycles_mark: 10, add: 7, armcycles_main: 5}
- target: rsa-1024
  core: cortex-m0plus
  compiler: arm-none-eabi-gcc 12.2.1 with newlib 3.3.0
  hardware: cortex-m0plus
  timing: model 2
  operations:
    setup:
      cycles: 2926
      functions: {memset: 1518, _sbrk: 396, allocate: 315, mirvar: 252, calloc: 234, rsa_setup: 85, library_allocate: 54,
        mirsys: 39, armcycles_mark: 13, kernel_setup: 11, armcycles_main: 9}
    encrypt:
      cycles: 1057171
      functions: {words_multiply_add: 907206, words_square: 60352, __aeabi_lmul: 33791, words_add: 22212, reduce: 10584,
        words_divide: 6095, words_subtract: 3798, armcycles_random: 2434, big_to_bytes: 1678, bytes_to_big: 1362,
        residue_power: 1136, words_multiply: 780, residue_from_big: 764, rsa_encrypt: 714, residue_multiply: 711,
        big_store: 662, __udivmoddi4: 534, mr_testbit: 525, residue_to_big: 466, memset: 312, memcpy: 123, __clzsi2: 113,
        prepare_monty: 112, powmod: 91, _sbrk: 88, allocate: 70, rsa_public: 55, mr_compare: 53, calloc: 52, logb2: 44,
        free: 35, __clzdi2: 31, mirvar: 28, __aeabi_uldivmod: 26, monty_is_ready: 23, copy: 22, library_allocate: 21,
        kernel_encrypt: 16, armcycles_mark: 13, mirkill: 11, exsign: 10, size: 10, armcycles_main: 8}
    decrypt:
      cycles: 20476108
      functions: {words_multiply_add: 15946058, words_square: 1946656, __aeabi_lmul: 959853, words_add: 783190,
        reduce: 402768, words_subtract: 204638, words_multiply: 83224, residue_multiply: 50472, mr_testbit: 38350,
        residue_power: 34220, words_divide: 13591, big_store: 2095, big_to_bytes: 1678, memset: 1644, __udivmoddi4: 1544,
        bytes_to_big: 1362, residue_from_big: 1112, add_signed: 619, residue_to_big: 516, memchr: 361, __clzsi2: 274,
        prepare_monty: 186, powmod: 182, rsa_private: 136, mad: 133, memmove: 128, divide_words: 116, free: 110,
        __clzdi2: 93, allocate: 87, __aeabi_uldivmod: 78, logb2: 70, multiply_magnitudes: 68, multiply: 62, mr_compare: 53,
        calloc: 52, rsa_decrypt: 48, monty_is_ready: 46, _sbrk: 44, copy: 44, library_allocate: 30, exsign: 24,
        size: 20, kernel_decrypt: 19, subtract: 17, add: 17, armcycles_mark: 13, armcycles_main: 7}
- target: rsa-1024
  core: cortex-m3
  compiler: arm-none-eabi-gcc 12.2.1 with newlib 3.3.0
  hardware: cortex-m3
  timing: model 2
  operations:
    setup:
      cycles: 2220
      functions: {memset: 1044, _sbrk: 333, allocate: 252, mirvar: 234, calloc: 189, rsa_setup: 76, library_allocate: 45,
        mirsys: 27, armcycles_mark: 12, armcycles_main: 6, kernel_setup: 2}
    encrypt:
      cycles: 508222
      functions: {words_multiply_add: 450516, words_square: 26816, reduce: 8580, words_add: 7290, words_divide: 4027,
        big_to_bytes: 1531, words_subtract: 1308, bytes_to_big: 1203, armcycles_random: 1122, rsa_encrypt: 936,
        residue_power: 849, residue_multiply: 679, residue_from_big: 583, words_multiply: 578, big_store: 513, residue_to_big: 401,
        mr_testbit: 296, memset: 224, prepare_monty: 92, __udivmoddi4: 89, _sbrk: 74, memcpy: 73, powmod: 73, allocate: 56,
        rsa_public: 47, mr_compare: 43, calloc: 42, logb2: 30, mirvar: 26, library_allocate: 19, free: 19, __aeabi_uldivmod: 18,
        monty_is_ready: 15, copy: 12, armcycles_mark: 11, size: 9, armcycles_main: 8, kernel_encrypt: 6, exsign: 6,
        mirkill: 2}
    decrypt:
      cycles: 9943582
      functions: {words_multiply_add: 8236538, words_square: 873756, reduce: 325264, words_add: 259839, words_subtract: 70909,
        words_multiply: 61812, residue_multiply: 48440, residue_power: 26806, mr_testbit: 22160, words_divide: 8785,
        big_store: 1635, big_to_bytes: 1531, bytes_to_big: 1201, memset: 1112, residue_from_big: 846, add_signed: 513,
        residue_to_big: 450, memchr: 319, __udivmoddi4: 249, prepare_monty: 156, powmod: 146, memmove: 109, rsa_private: 106,
        mad: 100, divide_words: 97, free: 90, allocate: 74, multiply_magnitudes: 60, __aeabi_uldivmod: 54, multiply: 52,
        logb2: 45, mr_compare: 43, calloc: 42, rsa_decrypt: 41, _sbrk: 37, monty_is_ready: 30, library_allocate: 28,
        copy: 24, size: 18, kernel_decrypt: 18, exsign: 16, armcycles_mark: 11, subtract: 7, add: 7, armcycles_main: 6}
- target: rsa-1024
  core: stm32f407-discovery
  compiler: arm-none-eabi-gcc 12.2.1 with newlib 3.3.0
  hardware: stm32f407-discovery
  timing: model 2
  operations:
    setup:
      cycles: 2325
      functions: {memset: 1055, _sbrk: 346, allocate: 271, mirvar: 242, calloc: 177, rsa_setup: 104, library_allocate: 47,
        mirsys: 37, armcycles_mark: 23, armcycles_main: 16, kernel_setup: 7}
    encrypt:
      cycles: 260587
      functions: {words_multiply_add: 210035, words_square: 20217, reduce: 8580, words_add: 6717, words_divide: 3773,
        big_to_bytes: 1446, words_subtract: 1398, bytes_to_big: 1206, armcycles_random: 1102, residue_power: 871,
        rsa_encrypt: 865, residue_multiply: 762, words_multiply: 577, residue_from_big: 561, big_store: 468, residue_to_big: 380,
        mr_testbit: 295, memset: 262, prepare_monty: 117, __udivmoddi4: 111, powmod: 110, memcpy: 98, _sbrk: 90,
        allocate: 89, rsa_public: 63, calloc: 50, mr_compare: 48, free: 47, logb2: 40, mirvar: 36, __aeabi_uldivmod: 30,
        library_allocate: 29, monty_is_ready: 23, copy: 22, armcycles_mark: 17, armcycles_main: 14, kernel_encrypt: 13,
        size: 12, exsign: 7, mirkill: 6}
    decrypt:
      cycles: 5623380
      functions: {words_multiply_add: 4136447, words_square: 665502, reduce: 324232, words_add: 240329, words_subtract: 75262,
        words_multiply: 61618, residue_multiply: 53339, residue_power: 26865, mr_testbit: 22164, words_divide: 8151,
        big_store: 1501, big_to_bytes: 1446, bytes_to_big: 1208, memset: 1150, residue_from_big: 802, add_signed: 511,
        residue_to_big: 440, __udivmoddi4: 333, powmod: 211, memchr: 192, prepare_monty: 174, rsa_private: 172,
        mad: 134, memmove: 118, divide_words: 116, free: 110, allocate: 94, __aeabi_uldivmod: 90, multiply_magnitudes: 75,
        logb2: 58, multiply: 56, rsa_decrypt: 51, calloc: 50, _sbrk: 50, mr_compare: 48, monty_is_ready: 46, kernel_decrypt: 45,
        library_allocate: 44, copy: 40, exsign: 24, size: 24, armcycles_main: 16, armcycles_mark: 16, subtract: 13,
        add: 13}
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
