/* Signed integers: conversion, comparison and the four operations. */
#include "internal.h"

static word magnitude(int value) { return value < 0 ? -(word)value : (word)value; }

/* Declares `name`, a big with the value of an int, which may only be read. */
#define SMALL_BIG(name, value)                                                  \
    word name##_word = magnitude(value);                                        \
    struct bigtype name##_value = {(value) != 0, (value) < 0, &name##_word};    \
    big name = &name##_value

void zero(big x) { big_store(x, NULL, 0, false); }

void convert(int value, big x) {
    word digit = magnitude(value);
    big_store(x, &digit, 1, value < 0);
}

void copy(big from, big to) { big_store(to, from->w, from->len, from->negative); }

void negify(big x, big result) { big_store(result, x->w, x->len, !x->negative); }

void absol(big x, big result) { big_store(result, x->w, x->len, false); }

int exsign(big x) { return x->negative ? MINUS : PLUS; }

int size(big x) { return exsign(x) * (x->len > 1 || x->w[0] > MR_TOOBIG ? MR_TOOBIG : (int)x->w[0]); }

int logb2(big x) { return x->len == 0 ? 0 : x->len * WORD_BITS - __builtin_clz(x->w[x->len - 1]); }

int mr_testbit(big x, int bit) {
    unsigned index = (unsigned)bit / WORD_BITS;
    return index < (unsigned)x->len && (x->w[index] >> (unsigned)bit % WORD_BITS & 1);
}

static int compare_magnitudes(big x, big y) {
    if (x->len != y->len) {
        return x->len > y->len ? 1 : -1;
    }
    return words_compare(x->w, y->w, x->len);
}

int mr_compare(big x, big y) { return x->negative != y->negative ? exsign(x) : exsign(x) * compare_magnitudes(x, y); }

void bytes_to_big(int length, const char *bytes, big x) {
    while (length > 0 && *bytes == 0) {
        bytes++;
        length--;
    }
    zero(x);
    if (length > mr_mip->nib * 4) {
        mr_berror(MR_ERR_OVERFLOW);
        return;
    }
    word digit = 0;
    for (int position = length - 1; position >= 0; position--) {
        digit = digit << 8 | (unsigned char)*bytes++;
        if (position % 4 == 0) {
            x->w[position / 4] = digit;
        }
    }
    x->len = length > 0 ? (length + 3) / 4 : 0;
}

int big_to_bytes(int limit, big x, char *bytes, BOOL justify) {
    if (limit < 0 || (limit == 0 && justify)) {
        return 0;
    }
    int needed = (logb2(x) + 7) / 8;
    if (needed > limit && limit > 0) {
        mr_berror(MR_ERR_TOO_BIG);
        return 0;
    }
    int length = justify ? limit : needed;
    word digit = 0;
    for (int position = 0; position < length; position++) {
        if (position % 4 == 0 && position < needed) {
            digit = x->w[position / 4];
        }
        bytes[length - 1 - position] = (char)digit;
        digit >>= 8;
    }
    return length;
}

/* result = x + y, with y's sign given apart. */
static void add_signed(big x, big y, bool y_negative, big result) {
    bool y_is_larger = compare_magnitudes(x, y) < 0;
    big larger = y_is_larger ? y : x;
    big smaller = y_is_larger ? x : y;
    int n = larger->len;
    word sum[n + 1];
    words_copy(sum, smaller->w, smaller->len);
    words_clear(sum + smaller->len, n + 1 - smaller->len);
    if ((bool)x->negative == y_negative) {
        sum[n] = words_add(sum, larger->w, sum, n);
    } else {
        words_subtract(sum, larger->w, sum, n);
    }
    big_store(result, sum, n + 1, y_is_larger ? y_negative : (bool)x->negative);
}

void add(big x, big y, big sum) { add_signed(x, y, y->negative, sum); }

void subtract(big x, big y, big difference) { add_signed(x, y, !y->negative, difference); }

void incr(big x, int n, big sum) {
    SMALL_BIG(y, n);
    add(x, y, sum);
}

void decr(big x, int n, big difference) {
    SMALL_BIG(y, n);
    subtract(x, y, difference);
}

static void multiply_magnitudes(word *product, big x, big y) {
    if (x == y) {
        words_square(product, x->w, x->len);
    } else if (x->len >= y->len) {
        words_multiply(product, x->w, x->len, y->w, y->len);
    } else {
        words_multiply(product, y->w, y->len, x->w, x->len);
    }
}

void multiply(big x, big y, big product) {
    word result[x->len + y->len + 1];
    multiply_magnitudes(result, x, y);
    big_store(product, result, x->len + y->len, x->negative != y->negative);
}

void premult(big x, int n, big product) {
    SMALL_BIG(y, n);
    multiply(x, y, product);
}

void expb2(int bits, big result) {
    if (bits < 0) {
        mr_berror(MR_ERR_NEG_POWER);
    }
    convert(1, result);
    sftbit(result, bits, result);
}

void sftbit(big x, int bits, big result) {
    int words = (int)(magnitude(bits) / WORD_BITS);
    int rest = (int)(magnitude(bits) % WORD_BITS);
    if (x->len == 0 || (bits < 0 && words >= x->len)) {
        zero(result);
    } else if (bits < 0) {
        word shifted[x->len - words];
        words_shift_right(shifted, x->w + words, x->len - words, rest);
        big_store(result, shifted, x->len - words, x->negative);
    } else if (words >= mr_mip->nib) {
        mr_berror(MR_ERR_OVERFLOW);
    } else {
        word shifted[words + x->len + 1];
        words_clear(shifted, words);
        shifted[words + x->len] = words_shift_left(shifted + words, x->w, x->len, rest);
        big_store(result, shifted, words + x->len + 1, x->negative);
    }
}

/* Divides the n words at `dividend`, which has room for one more and is overwritten. Either result may be NULL. */
static void divide_words(word *dividend, int n, bool negative, big divisor, big quotient, big remainder) {
    if (divisor->len == 0) {
        mr_berror(MR_ERR_DIV_BY_ZERO);
        return;
    }
    n = words_length(dividend, n);
    int quotient_length = n < divisor->len ? 0 : n - divisor->len + 1;
    bool quotient_negative = negative != (bool)divisor->negative;
    word digits[quotient ? quotient_length + 1 : 1];
    if (quotient_length > 0) {
        words_divide(quotient ? digits : NULL, dividend, n, divisor->w, divisor->len);
        n = divisor->len;
    }
    if (remainder) {
        big_store(remainder, dividend, n, negative);
    }
    if (quotient) {
        big_store(quotient, digits, quotient_length, quotient_negative);
    }
}

static void divide_big(big x, big y, big quotient, big remainder) {
    word dividend[x->len + 1];
    words_copy(dividend, x->w, x->len);
    divide_words(dividend, x->len, x->negative, y, quotient, remainder);
}

void divide(big x, big y, big quotient) {
    if (x == y) {
        mr_berror(y->len == 0 ? MR_ERR_DIV_BY_ZERO : MR_ERR_BAD_PARAMETERS);
        return;
    }
    divide_big(x, y, quotient == y ? NULL : quotient, quotient == x ? NULL : x);
}

void mad(big x, big y, big z, big w, big quotient, big remainder) {
    if (remainder == w) {
        mr_berror(MR_ERR_BAD_PARAMETERS);
        return;
    }
    bool has_addend = z != x && z != y;
    bool negative = x->negative != y->negative;
    int product_length = x->len + y->len;
    int n = (has_addend && z->len > product_length ? z->len : product_length) + 1;
    word total[n + 1];
    multiply_magnitudes(total, x, y);
    words_clear(total + product_length, n - product_length);
    if (has_addend) {
        word addend[n];
        words_copy(addend, z->w, z->len);
        words_clear(addend + z->len, n - z->len);
        if (negative == (bool)z->negative) {
            words_add(total, total, addend, n);
        } else if (words_compare(total, addend, n) >= 0) {
            words_subtract(total, total, addend, n);
        } else {
            words_subtract(total, addend, total, n);
            negative = !negative;
        }
    }
    divide_words(total, n, negative, w, quotient == w ? NULL : quotient, remainder == quotient ? NULL : remainder);
}

int subdiv(big x, int n, big quotient) {
    SMALL_BIG(divisor, n);
    SMALL_BIG(remainder, 0);
    divide_big(x, divisor, quotient, remainder);
    return exsign(remainder) * (int)remainder->w[0];
}

int remain(big x, int n) {
    if (n > 0 && (n & (n - 1)) == 0) {
        return exsign(x) * (int)(x->w[0] & (word)(n - 1));
    }
    return subdiv(x, n, NULL);
}

BOOL subdivisible(big x, int n) { return remain(x, n) == 0; }
