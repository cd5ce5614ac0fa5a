/* Square roots modulo a prime. */
#include "montgomery.h"

/* Each try succeeds half the time, so only a modulus that is no prime gets this far. */
#define MAX_TRIES 1000

/* V_k of the Lucas sequence with V_0 = 2, V_1 = trace and V_(i+1) = trace*V_i - V_(i-1). */
static void lucas_term(word *result, const word *trace, big k) {
    RESIDUE(two);
    RESIDUE(next);
    residue_from_int(two, 2);
    residue_copy(result, two);
    residue_copy(next, trace);
    for (int bit = logb2(k) - 1; bit >= 0; bit--) {
        word *doubled = mr_testbit(k, bit) ? next : result;
        word *other = doubled == next ? result : next;
        residue_multiply(other, result, next);
        residue_subtract(other, other, trace);
        residue_multiply(doubled, doubled, doubled);
        residue_subtract(doubled, doubled, two);
    }
}

/* Müller's method for p = 1 mod 4, whose cost does not grow with the power of two in p - 1 (it is 2^96 for P-224):
 * if a*t^2 - 4 is no square, then V_((p-1)/4) with trace a*t^2 - 2 is t times a root. */
static void root_by_lucas(word *root, const word *a, big quarter) {
    TEMPORARY_BIG(discriminant);
    RESIDUE(t);
    RESIDUE(two);
    RESIDUE(trace);
    residue_from_int(two, 2);
    for (int tries = 1; tries <= MAX_TRIES; tries++) {
        residue_from_int(t, tries);
        residue_multiply(trace, t, t);
        residue_multiply(trace, trace, a);
        residue_subtract(trace, trace, two);
        residue_subtract(discriminant->w, trace, two);
        residue_written(discriminant);
        /* R is a square, so a residue has the symbol of the number that it stands for. */
        if (!residue_is_zero(t) && jack(discriminant, monty.modulus) == -1) {
            break;
        }
    }
    lucas_term(root, trace, quarter);
    residue_invert(t, t);
    residue_multiply(root, root, t);
}

bool residue_root(word *root, const word *a) {
    TEMPORARY_BIG(exponent);
    RESIDUE(candidate);
    RESIDUE(square);
    residue_to_big(exponent, a);
    if (size(exponent) == 1 || size(exponent) == 4) { /* of the two roots, the one that MIRACL gives */
        residue_from_int(root, size(exponent) / 2 + size(exponent) % 2);
        return true;
    }
    if (jack(exponent, monty.modulus) != 1) { /* much quicker than finding out by trying */
        bool is_zero = residue_is_zero(a);
        words_clear(root, monty.length);
        return is_zero;
    }
    sftbit(monty.modulus, -2, exponent);
    if (monty.modulus->w[0] % 4 == 3) {
        incr(exponent, 1, exponent);
        residue_power(candidate, a, exponent);
    } else {
        root_by_lucas(candidate, a, exponent);
    }
    residue_multiply(square, candidate, candidate);
    bool found = residue_equals(square, a);
    residue_copy(root, candidate);
    return found;
}

BOOL nres_sqroot(big x, big root) {
    if (!monty_is_ready()) {
        return FALSE;
    }
    bool found = residue_root(root->w, x->w);
    residue_written(root);
    return found;
}

BOOL sqroot(big x, big prime, big root) {
    prepare_monty(prime);
    nres(x, root);
    BOOL found = nres_sqroot(root, root);
    redc(root, root);
    return found;
}
