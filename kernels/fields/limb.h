/* Multiply-accumulates of words, inline, with each core's best instruction. */
#ifndef LIMB_H
#define LIMB_H

#include <stdint.h>

/* In an unrolled loop, keeps the compiler from loading everything first, and spilling it. */
#define KEEP_IN_ORDER() __asm__ volatile("" : : : "memory")

/* (high, low) = a * b + low + high, which always fits. */
static inline __attribute__((always_inline)) void multiply_accumulate(uint32_t *low, uint32_t *high, uint32_t a,
                                                                      uint32_t b) {
#if defined(__arm__) && __ARM_ARCH >= 6 && defined(__ARM_FEATURE_DSP)
    __asm__("umaal %0, %1, %2, %3" : "+r"(*low), "+r"(*high) : "r"(a), "r"(b));
#elif defined(__thumb__) && !defined(__thumb2__) && __ARM_ARCH >= 6
    /* Four 16-bit products. The compiler would call a slower routine, which branches on a carry. */
    uint32_t a_low, b_low;
    __asm__(
        ".syntax unified\n\t"
        "uxth %[a_low], %[a]\n\t"
        "lsrs %[a], %[a], #16\n\t"
        "uxth %[b_low], %[b]\n\t"
        "lsrs %[b], %[b], #16\n\t"
        "adds %[low], %[high]\n\t" /* its carry survives the moves and multiplies below */
        "movs %[high], %[a]\n\t"
        "muls %[high], %[b]\n\t"
        "muls %[b], %[a_low]\n\t"
        "muls %[a_low], %[b_low]\n\t"
        "muls %[a], %[b_low]\n\t"
        "movs %[b_low], #0\n\t"
        "adcs %[high], %[b_low]\n\t"
        "adds %[low], %[a_low]\n\t"
        "adcs %[high], %[b_low]\n\t"
        "lsls %[a_low], %[a], #16\n\t"
        "lsrs %[a], %[a], #16\n\t"
        "adds %[low], %[a_low]\n\t"
        "adcs %[high], %[a]\n\t"
        "lsls %[a_low], %[b], #16\n\t"
        "lsrs %[b], %[b], #16\n\t"
        "adds %[low], %[a_low]\n\t"
        "adcs %[high], %[b]"
        : [low] "+l"(*low), [high] "+l"(*high), [a] "+l"(a), [b] "+l"(b), [a_low] "=l"(a_low), [b_low] "=l"(b_low)
        :
        : "cc");
#else
    uint64_t sum = (uint64_t)a * b + *low + *high;
    *low = (uint32_t)sum;
    *high = (uint32_t)(sum >> 32);
#endif
}

/* sum + a * b. */
static inline __attribute__((always_inline)) int64_t signed_multiply_add(int64_t sum, int32_t a, int32_t b) {
#if defined(__thumb__) && !defined(__thumb2__) && __ARM_ARCH >= 6
    uint32_t a_low, b_low;
    __asm__(
        ".syntax unified\n\t"
        "uxth %[a_low], %[a]\n\t"
        "asrs %[a], %[a], #16\n\t"
        "uxth %[b_low], %[b]\n\t"
        "asrs %[b], %[b], #16\n\t"
        "mov ip, %[a]\n\t"
        "muls %[a], %[b_low]\n\t"
        "muls %[b_low], %[a_low]\n\t"
        "muls %[a_low], %[b]\n\t"
        "adds %Q[sum], %[b_low]\n\t"
        "mov %[b_low], ip\n\t"
        "muls %[b], %[b_low]\n\t"
        "adcs %R[sum], %[b]\n\t"
        "lsls %[b], %[a], #16\n\t"
        "asrs %[a], %[a], #16\n\t"
        "adds %Q[sum], %[b]\n\t"
        "adcs %R[sum], %[a]\n\t"
        "lsls %[b], %[a_low], #16\n\t"
        "asrs %[a_low], %[a_low], #16\n\t"
        "adds %Q[sum], %[b]\n\t"
        "adcs %R[sum], %[a_low]"
        : [sum] "+l"(sum), [a] "+l"(a), [b] "+l"(b), [a_low] "=l"(a_low), [b_low] "=l"(b_low)
        :
        : "ip", "cc");
    return sum;
#elif defined(__arm__) && __ARM_ARCH >= 6
    /* In a loop, the compiler would widen a factor that does not change, and then multiply 64 bits. */
    __asm__("smlal %Q0, %R0, %1, %2" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
#else
    /* Apart from the sum, because SimpleScalar's SMLAL takes its factors as unsigned. */
    int64_t product = (int64_t)a * b;
    __asm__("" : "+r"(product));
    return sum + product;
#endif
}

#endif
