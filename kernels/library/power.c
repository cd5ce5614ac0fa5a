/* Modular exponentiation, by sliding windows. */
#include <stdlib.h>

#include "montgomery.h"

/* A window of w bits needs 2^(w-1) odd powers. Five bits is also MIRACL's choice for long exponents. */
static int window_bits(int exponent_bits) {
    if (exponent_bits <= 24) {
        return 1;
    }
    return exponent_bits <= 256 ? 4 : 5;
}

void residue_power(word *result, const word *a, big exponent) {
    int n = monty.length;
    int bits = logb2(exponent);
    if (bits == 0) {
        residue_from_int(result, 1);
        return;
    }
    int window = window_bits(bits);
    int count = 1 << (window - 1);
    word *odd_powers = library_allocate((size_t)(count * n) * sizeof(word)); /* a, a^3, a^5... */
    residue_copy(odd_powers, a);
    if (count > 1) {
        residue_multiply(result, a, a);
    }
    for (int i = 1; i < count; i++) {
        residue_multiply(odd_powers + i * n, odd_powers + (i - 1) * n, result);
    }

    for (int high = bits - 1; high >= 0;) {
        if (!mr_testbit(exponent, high)) {
            residue_multiply(result, result, result);
            high--;
            continue;
        }
        int low = high >= window ? high - window + 1 : 0;
        while (!mr_testbit(exponent, low)) {
            low++;
        }
        bool is_first = high == bits - 1;
        int value = 0;
        for (; high >= low; high--) {
            value = 2 * value + mr_testbit(exponent, high);
            if (!is_first) {
                residue_multiply(result, result, result);
            }
        }
        if (is_first) {
            residue_copy(result, odd_powers + value / 2 * n);
        } else {
            residue_multiply(result, result, odd_powers + value / 2 * n);
        }
    }
    free(odd_powers);
}

static bool can_raise_to(big exponent) {
    if (exponent->negative) {
        mr_berror(MR_ERR_NEG_POWER);
    }
    return monty_is_ready();
}

void nres_powmod(big x, big exponent, big result) {
    if (can_raise_to(exponent)) {
        RESIDUE(power);
        residue_power(power, x->w, exponent);
        big_store(result, power, monty.length, false);
    }
}

/* Montgomery's form needs an odd modulus. */
static void power_by_division(big x, big exponent, big n, big result) {
    TEMPORARY_BIG(power);
    if (exponent->negative) {
        mr_berror(MR_ERR_NEG_POWER);
    }
    convert(1, power);
    for (int bit = logb2(exponent) - 1; bit >= 0 && !mr_mip->ERNUM; bit--) {
        mad(power, power, power, n, n, power);
        if (mr_testbit(exponent, bit)) {
            mad(power, x, x, n, n, power);
        }
    }
    copy(power, result);
}

void powmod(big x, big exponent, big n, big result) {
    if (n->w[0] % 2 == 0) {
        power_by_division(x, exponent, n, result);
        return;
    }
    prepare_monty(n);
    if (can_raise_to(exponent)) {
        RESIDUE(power);
        residue_from_big(power, x);
        residue_power(power, power, exponent);
        residue_to_big(result, power);
    }
}
