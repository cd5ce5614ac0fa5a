/* Probable primes. */
#include "montgomery.h"

#define TRIAL_LIMIT 1000 /* MIRACL's default, so that both libraries test the same candidates in full */

#define MOST_TRIES 100
#define LONG_BITS 220

static const uint16_t small_primes[] = {
    2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97, 101, 103, 107,
    109, 113, 127, 131, 137, 139, 149, 151, 157, 163, 167, 173, 179, 181, 191, 193, 197, 199, 211, 223, 227, 229,
    233, 239, 241, 251, 257, 263, 269, 271, 277, 281, 283, 293, 307, 311, 313, 317, 331, 337, 347, 349, 353, 359,
    367, 373, 379, 383, 389, 397, 401, 409, 419, 421, 431, 433, 439, 443, 449, 457, 461, 463, 467, 479, 487, 491,
    499, 503, 509, 521, 523, 541, 547, 557, 563, 569, 571, 577, 587, 593, 599, 601, 607, 613, 617, 619, 631, 641,
    643, 647, 653, 659, 661, 673, 677, 683, 691, 701, 709, 719, 727, 733, 739, 743, 751, 757, 761, 769, 773, 787,
    797, 809, 811, 821, 823, 827, 829, 839, 853, 857, 859, 863, 877, 881, 883, 887, 907, 911, 919, 929, 937, 941,
    947, 953, 967, 971, 977, 983, 991, 997,
};

#define SMALL_PRIME_COUNT ((int)(sizeof small_primes / sizeof *small_primes))

/* The least prime below TRIAL_LIMIT that divides x, or 0. One long division serves three primes. */
static int small_factor(big x) {
    if (subdivisible(x, 2)) {
        return 2;
    }
    _Static_assert(SMALL_PRIME_COUNT % 3 == 0, "primes are taken in threes");
    for (const uint16_t *three = small_primes; three < small_primes + SMALL_PRIME_COUNT; three += 3) {
        int rest = remain(x, three[0] * three[1] * three[2]);
        for (int i = 0; i < 3; i++) {
            if (rest % three[i] == 0) {
                return three[i];
            }
        }
    }
    return 0;
}

/* Turns a `power` of 1 into 2^exponent. Doubling costs next to nothing, so this needs no window. */
static void raise_two(word *power, big exponent) {
    for (int bit = logb2(exponent) - 1; bit >= 0; bit--) {
        residue_multiply(power, power, power);
        if (mr_testbit(exponent, bit)) {
            residue_add(power, power, power);
        }
    }
}

/* One round of Miller and Rabin's test on the current modulus, which is odd_part * 2^twos + 1. */
static bool passes_round(int base, big odd_part, int twos) {
    RESIDUE(power);
    RESIDUE(one);
    RESIDUE(minus_one);
    residue_from_int(one, 1);
    residue_negate(minus_one, one);
    if (base == 2) {
        residue_copy(power, one);
        raise_two(power, odd_part);
    } else {
        residue_from_int(power, base);
        residue_power(power, power, odd_part);
    }
    if (residue_equals(power, one)) {
        return true;
    }
    while (!residue_equals(power, minus_one) && --twos > 0) {
        residue_multiply(power, power, power);
    }
    return twos > 0;
}

/* A long random number that passes one round is almost never composite, so it gets fewer: as many as on MIRACL. */
static int rounds_for(int bits) {
    int tries = mr_mip->NTRY < MOST_TRIES ? mr_mip->NTRY : MOST_TRIES;
    return bits > LONG_BITS ? 2 + 10 * tries / (bits - 210) : tries;
}

BOOL isprime(big x) {
    if (mr_mip->ERNUM || size(x) < 2) {
        return FALSE;
    }
    int factor = small_factor(x);
    if (factor != 0 || size(x) < TRIAL_LIMIT * TRIAL_LIMIT) {
        return factor == 0 || factor == size(x);
    }
    int twos = 1;
    while (!mr_testbit(x, twos)) {
        twos++;
    }
    TEMPORARY_BIG(odd_part);
    sftbit(x, -twos, odd_part);
    prepare_monty(x);
    bool is_long = logb2(x) > LONG_BITS;
    int rounds = rounds_for(logb2(x));
    for (int round = 0; round < rounds && round < SMALL_PRIME_COUNT; round++) {
        /* Composites that pass a few fixed bases are easy to make. */
        int base = is_long && round > 0 ? 2 + round + (int)(x->w[round % x->len] >> 2) : small_primes[round];
        if (!passes_round(base, odd_part, twos)) {
            return FALSE;
        }
    }
    return TRUE;
}

BOOL nxprime(big x, big prime) {
    if (size(x) < 2) {
        convert(2, prime);
        return TRUE;
    }
    incr(x, subdivisible(x, 2) ? 1 : 2, prime);
    while (!mr_mip->ERNUM && !isprime(prime)) {
        incr(prime, 2, prime);
    }
    return !mr_mip->ERNUM;
}
