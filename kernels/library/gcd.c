/* Greatest common divisors, inverses and Jacobi's symbol. */
#include "internal.h"

/* Some steps of Euclid's algorithm, as the magnitudes of the matrix that they multiply the pair (u, v) by.
 * After an even number of steps the signs are (+ -; - +), after an odd number the opposite. */
struct steps {
    word a, b, c, d;
    int count;
};

/* Lehmer's idea: as many steps as the leading 31 bits decide. u >= v, and both have n words with u's top one not 0. */
static struct steps leading_steps(const word *u, const word *v, int n) {
    int shift = WORD_BITS + 1 - __builtin_clz(u[n - 1]);
    word x = (word)(((double_word)u[n - 1] << WORD_BITS | (n > 1 ? u[n - 2] : 0)) >> shift);
    word y = (word)(((double_word)v[n - 1] << WORD_BITS | (n > 1 ? v[n - 2] : 0)) >> shift);
    struct steps steps = {1, 0, 0, 1, 0};
    while (y != 0) {
        word quotient = x / y;
        word rest = x - quotient * y;
        word c = steps.a + quotient * steps.c;
        word d = steps.b + quotient * steps.d;
        if (rest < d || y - rest < d + steps.d) { /* Collins's test: the bits cut off might change the quotient */
            break;
        }
        steps = (struct steps){steps.c, steps.d, c, d, steps.count + 1};
        x = y;
        y = rest;
    }
    return steps;
}

/* result = |f*x - g*y| if `difference`, else f*x + g*y. Operands are read as n words. */
static void combine(word *result, word f, big x, word g, big y, int n, bool difference) {
    words_multiply(result, x->w, n, &f, 1);
    if (!difference) {
        result[n] += words_multiply_add(result, y->w, n, g);
        return;
    }
    word other[n + 1];
    words_multiply(other, y->w, n, &g, 1);
    bool swapped = words_compare(result, other, n + 1) < 0;
    words_subtract(result, swapped ? other : result, swapped ? result : other, n + 1);
}

static void apply_steps(const struct steps *steps, big x, big y, bool difference) {
    int n = x->len > y->len ? x->len : y->len;
    word first[n + 1], second[n + 1];
    combine(first, steps->a, x, steps->b, y, n, difference);
    combine(second, steps->c, x, steps->d, y, n, difference);
    big_store(x, first, n + 1, false);
    big_store(y, second, n + 1, false);
}

static void swap(big x, big y) {
    struct bigtype kept = *x;
    *x = *y;
    *y = kept;
}

/* gcd = x*cofactor mod y, with |cofactor| <= |y|. The cofactors alternate in sign, so only magnitudes are kept:
 * returns whether the last is negative, which it may be even as 0. */
static bool euclid(big x, big y, big cofactor, big gcd) {
    TEMPORARY_BIG(u);
    TEMPORARY_BIG(v);
    TEMPORARY_BIG(u_cofactor);
    TEMPORARY_BIG(v_cofactor);
    TEMPORARY_BIG(quotient);
    absol(x, u);
    absol(y, v);
    convert(1, u_cofactor);
    int count = 0;
    while (v->len != 0 && !mr_mip->ERNUM) {
        struct steps steps = mr_compare(u, v) >= 0 ? leading_steps(u->w, v->w, u->len) : (struct steps){0};
        if (steps.count > 0) {
            apply_steps(&steps, u, v, true);
            apply_steps(&steps, u_cofactor, v_cofactor, false);
            count += steps.count;
        } else {
            divide(u, v, quotient);
            multiply(quotient, v_cofactor, quotient);
            add(u_cofactor, quotient, u_cofactor);
            swap(u, v);
            swap(u_cofactor, v_cofactor);
            count++;
        }
    }
    bool negative = (count % 2 != 0) != (bool)x->negative;
    copy(u_cofactor, cofactor);
    copy(u, gcd);
    return negative;
}

int egcd(big x, big y, big gcd) {
    TEMPORARY_BIG(cofactor);
    euclid(x, y, cofactor, gcd);
    return size(gcd);
}

int xgcd(big x, big y, big xd, big yd, big gcd) {
    TEMPORARY_BIG(cofactor);
    TEMPORARY_BIG(divisor);
    if (euclid(x, y, cofactor, divisor)) {
        subtract(y, cofactor, cofactor);
    }
    if (xd != yd) { /* yd = (gcd - x*xd) / y */
        TEMPORARY_BIG(other);
        negify(x, other);
        mad(other, cofactor, divisor, y, other, other);
        copy(other, yd);
    }
    copy(cofactor, xd);
    if (gcd != xd && gcd != yd) {
        copy(divisor, gcd);
    }
    return size(divisor);
}

int invmodp(big x, big n, big inverse) { return xgcd(x, n, inverse, inverse, inverse); }

/* The binary algorithm: take out factors of two, then subtract the smaller number from the larger. */
int jack(big x, big n) {
    if (n->negative || n->w[0] % 2 == 0) {
        return 0;
    }
    TEMPORARY_BIG(reduced);
    TEMPORARY_BIG(modulus);
    copy(x, reduced);
    copy(n, modulus);
    divide(reduced, modulus, modulus);
    if (reduced->negative) {
        add(reduced, modulus, reduced);
    }
    word *top = reduced->w, *bottom = modulus->w;
    int length = modulus->len;
    bool negative = false;
    while (words_length(top, length) != 0) {
        while (top[0] % 2 == 0) {
            int twos = 1;
            while (twos < WORD_BITS - 1 && (top[0] >> twos & 1) == 0) {
                twos++;
            }
            words_shift_right(top, top, length, twos);
            negative ^= twos % 2 != 0 && (bottom[0] % 8 == 3 || bottom[0] % 8 == 5);
        }
        if (words_compare(top, bottom, length) < 0) {
            word *smaller = top;
            top = bottom;
            bottom = smaller;
            negative ^= top[0] % 4 == 3 && bottom[0] % 4 == 3;
        }
        length = words_length(top, length);
        words_subtract(top, top, bottom, length);
    }
    if (words_length(bottom, length) != 1 || bottom[0] != 1) {
        return 0;
    }
    return negative ? -1 : 1;
}
