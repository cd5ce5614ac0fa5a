/* Calls the library with seeded operands that are often zero, negative or one variable, and prints all that a caller
 * can see. Each call is held only to what miracl.h asks of its operands, so both libraries must print the same. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "armcycles.h"
#include "miracl.h"

#ifndef ROUNDS
#define ROUNDS 200
#endif
#define VARIABLES 6
#define POINTS 3

static big numbers[VARIABLES], modulus, shown;
static epoint *points[POINTS];
/* The operands of the current call. */
static big a, b, c, d, e, f;
static epoint *p, *q, *r;
static int n;

static unsigned below(unsigned limit) {
    unsigned word;
    armcycles_random(&word, sizeof word);
    return word % limit;
}

static void draw_number(big x) {
    static const int common[] = {0, 0, 1, 1, 2, 3, 4, 7, 14, 17, 23, 100, 561, 65537, MR_TOOBIG, 0x7fffffff};
    char bytes[12];
    armcycles_random(bytes, sizeof bytes);
    if (below(2)) {
        convert(common[below(sizeof common / sizeof *common)], x);
    } else {
        memset(bytes, below(2) ? 0 : 0xff, below(sizeof bytes));
        bytes_to_big(1 + (int)below(sizeof bytes), bytes, x);
    }
    if (below(4) == 0) {
        negify(x, x);
    }
}

static void draw_operands(void) {
    static const int small[] = {0, 1, -1, 2, -3, 5, 12, 31, 32, 33, -32, 64, -70, 100};
    big *operands[] = {&a, &b, &c, &d, &e, &f};
    for (int i = 0; i < VARIABLES; i++) {
        draw_number(numbers[i]);
        *operands[i] = numbers[below(3) ? i : (int)below(VARIABLES)];
    }
    n = small[below(sizeof small / sizeof *small)];
}

static void draw_prime(big x) {
    static const int primes[] = {3, 5, 7, 13, 17, 23, 41, 73, 97, 65537, 1000003, 998244353};
    convert(primes[below(sizeof primes / sizeof *primes)], x);
}

static void draw_residues(void) {
    draw_prime(modulus);
    prepare_monty(modulus);
    for (int i = 0; i < VARIABLES; i++) {
        nres(numbers[i], numbers[i]);
    }
}

static void leave_residues(void) {
    for (int i = 0; i < VARIABLES; i++) {
        redc(numbers[i], numbers[i]);
    }
}

static void pick_points(void) {
    p = points[below(POINTS)], q = points[below(POINTS)], r = points[below(POINTS)];
}

/* y^2 = x^3 + x + 1 modulo 23 has 28 points, one of order 2, so sums are often special. */
static void draw_points(void) {
    convert(1, shown);
    convert(23, modulus);
    ecurve_init(shown, shown, modulus, MR_PROJECTIVE);
    for (int i = 0; i < POINTS; i++) {
        convert((int)below(23), shown);
        int low_bit = size(shown) == 4 ? 0 : (int)below(2);
        if (below(8) == 0 || !epoint_set(shown, shown, low_bit, points[i])) {
            epoint_set(NULL, NULL, 0, points[i]);
        }
        if (below(2)) {
            ecurve_double(points[i]);
        }
    }
    pick_points();
}

static void draw_binary_points(void) {
    convert(1, shown);
    ecurve2_init(163, 7, 6, 3, shown, shown, FALSE, MR_PROJECTIVE);
    for (int i = 0; i < POINTS; i++) {
        convert(1000 + (int)below(4), shown);
        for (int low_bit = (int)below(2); !epoint2_set(shown, shown, low_bit, points[i]);) {
            multiply(shown, shown, shown);
            sftbit(shown, logb2(shown) > 80 ? 80 - logb2(shown) : 0, shown);
        }
        if (below(8) == 0) {
            epoint2_set(NULL, NULL, 0, points[i]);
        }
    }
    pick_points();
}

static void show(big x) {
    char bytes[64];
    absol(x, shown);
    int length = big_to_bytes(0, shown, bytes, FALSE);
    printf(" %s0", exsign(x) < 0 ? "-" : "");
    for (int i = 0; i < length; i++) {
        printf("%02x", bytes[i] & 0xff);
    }
}

static void show_points(int (*get)(epoint *, big, big)) {
    for (int i = 0; i < POINTS; i++) {
        zero(numbers[2 * i]);
        zero(numbers[2 * i + 1]);
        if (!point_at_infinity(points[i])) {
            get(points[i], numbers[2 * i], numbers[2 * i + 1]);
        }
    }
}

static void show_prime_points(void) { show_points(epoint_get); }
static void show_binary_points(void) { show_points(epoint2_get); }
static void nothing(void) {}

static void begin(const char *call) {
    big operands[] = {a, b, c, d, e, f};
    printf("%.*s n=%d", (int)strcspn(call, "(,"), call, n);
    for (int i = 0; i < VARIABLES; i++) {
        int variable = 0;
        while (numbers[variable] != operands[i]) {
            variable++;
        }
        printf(" %c:", 'u' + variable);
        show(operands[i]);
    }
}

/* After an error, results mean nothing. */
static void end(int result, void (*finish)(void)) {
    int error = get_mip()->ERNUM;
    get_mip()->ERNUM = 0;
    if (error) {
        printf(" -> error %d\n", error);
        return;
    }
    finish();
    printf(" -> %d", result);
    for (int i = 0; i < VARIABLES; i++) {
        show(numbers[i]);
    }
    printf("\n");
}

#define TRY(prepare, finish, is_allowed, ...)          \
    for (int round = 0; round < ROUNDS; round++) {     \
        draw_operands();                               \
        prepare;                                       \
        if (is_allowed) {                              \
            begin(#__VA_ARGS__);                       \
            int result = (__VA_ARGS__);                \
            end(result, finish);                       \
        }                                              \
    }
#define PLAIN(is_allowed, ...) TRY((void)0, nothing, is_allowed, __VA_ARGS__)
#define RESIDUES(is_allowed, ...) TRY(draw_residues(), leave_residues, is_allowed, __VA_ARGS__)
#define CURVE(is_allowed, ...) TRY(draw_points(), show_prime_points, is_allowed, __VA_ARGS__)
#define BINARY_CURVE(is_allowed, ...) TRY(draw_binary_points(), show_binary_points, is_allowed, __VA_ARGS__)

static int through_bytes(int limit, big x, bool justify) {
    char bytes[128];
    int length = big_to_bytes(limit, x, bytes, justify);
    bytes_to_big(length, bytes, f);
    return length;
}

static bool is_multiple(big x, big divisor) {
    copy(x, shown);
    divide(shown, divisor, divisor);
    return size(shown) == 0;
}

/* Whether p and q are finite, and differ in x. */
static bool are_unrelated(int (*get)(epoint *, big, big)) {
    if (point_at_infinity(p) || point_at_infinity(q)) {
        return false;
    }
    get(p, shown, shown);
    get(q, modulus, modulus);
    return mr_compare(shown, modulus) != 0;
}

static void integers(void) {
    PLAIN(true, copy(a, b), 0)
    PLAIN(true, negify(a, b), 0)
    PLAIN(true, absol(a, b), 0)
    PLAIN(true, size(a))
    PLAIN(true, exsign(a))
    PLAIN(true, mr_compare(a, b))
    PLAIN(true, logb2(a))
    PLAIN(n >= 0, mr_testbit(a, n))
    PLAIN(true, through_bytes(n, a, below(2)))
    PLAIN(true, add(a, b, c), 0)
    PLAIN(true, subtract(a, b, c), 0)
    PLAIN(true, incr(a, n, b), 0)
    PLAIN(true, decr(a, n, b), 0)
    PLAIN(true, multiply(a, b, c), 0)
    PLAIN(true, premult(a, n, b), 0)
    PLAIN(true, expb2(n, a), 0)
    PLAIN(true, sftbit(a, n, b), 0)
    PLAIN(true, divide(a, b, c), 0)
    PLAIN(true, mad(a, b, c, d, e, f), 0)
    PLAIN(true, subdiv(a, n, b))
    PLAIN(true, remain(a, n))
    PLAIN(true, subdivisible(a, n))
}

static void number_theory(void) {
    PLAIN(true, egcd(a, b, c))
    PLAIN(true, xgcd(a, b, c, d, e))
    PLAIN(true, invmodp(a, b, c))
    PLAIN(size(b) != 1, jack(a, b))
    PLAIN(size(c) > 1 && d != c && (size(b) > 0 || !is_multiple(a, c)), powmod(a, b, c, d), 0)
    TRY(draw_prime(b), nothing, true, sqroot(a, b, c))
    PLAIN(true, isprime(a))
    PLAIN(true, nxprime(a, b))
}

static void residues(void) {
    PLAIN(true, prepare_monty(a), 0)
    RESIDUES(true, nres_modadd(a, b, c), 0)
    RESIDUES(true, nres_modsub(a, b, c), 0)
    RESIDUES(true, nres_negate(a, b), 0)
    RESIDUES(true, nres_modmult(a, b, c), 0)
    RESIDUES(c != a, nres_powmod(a, b, c), 0)
    RESIDUES(true, nres_sqroot(a, b))
}

static void curves(void) {
    CURVE(true, epoint_x(a))
    CURVE(true, epoint_set(a, b, n & 1, p) || (epoint_set(NULL, NULL, 0, p), 0))
    CURVE(true, epoint_comp(p, q))
    CURVE(true, epoint_norm(p))
    CURVE(true, epoint_copy(p, q), 0)
    CURVE(true, epoint_negate(p), 0)
    CURVE(true, ecurve_add(p, q))
    CURVE(true, ecurve_sub(p, q))
    CURVE(true, ecurve_double(p), 0)
    CURVE(true, ecurve_mult(a, p, q), 0)
    CURVE(are_unrelated(epoint_get), ecurve_mult2(a, p, b, q, r), 0)
    BINARY_CURVE(true, epoint2_negate(p), 0)
    BINARY_CURVE(true, ecurve2_add(p, q), 0)
    BINARY_CURVE(true, ecurve2_sub(p, q), 0)
    BINARY_CURVE(!point_at_infinity(p), ecurve2_mult(a, p, q), 0)
    BINARY_CURVE(are_unrelated(epoint2_get), ecurve2_mult2(a, p, b, q, r), 0)
}

int main(void) {
    mirsys(12, 0)->ERCON = TRUE;
    for (int i = 0; i < VARIABLES; i++) {
        numbers[i] = mirvar(0);
    }
    for (int i = 0; i < POINTS; i++) {
        points[i] = epoint_init();
    }
    modulus = mirvar(0);
    shown = mirvar(0);
    integers();
    number_theory();
    residues();
    curves();
    return 0;
}
