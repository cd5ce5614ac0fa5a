/* The built-in big-number library. It has the names and meanings of the part of MIRACL's C API that the kernels call,
 * and none of MIRACL's code, so that one kernel source links against either. It is not constant-time.
 *
 * What a declaration says holds for both libraries. Unless it says otherwise, an operand may be zero or negative, and a
 * result may be the same variable as an operand. Outside that, MIRACL gives some wrong answers that we do not copy. */
#ifndef MIRACL_H
#define MIRACL_H

#include <stdint.h>

#define MIRACL 32 /* bits in a word */

#define TRUE 1
#define FALSE 0
#define PLUS 1
#define MINUS (-1)

typedef int BOOL;
typedef uint32_t mr_small;
typedef uint32_t mr_unsign32;
typedef uint64_t mr_unsign64;

/* ---- The instance and its errors ---- */

#define MR_ERR_DIV_BY_ZERO 2
#define MR_ERR_OVERFLOW 3
#define MR_ERR_BAD_BASE 6
#define MR_ERR_BAD_PARAMETERS 7
#define MR_ERR_OUT_OF_MEMORY 8
#define MR_ERR_NEG_POWER 10
#define MR_ERR_TOO_BIG 14
#define MR_ERR_BAD_MODULUS 19
#define MR_ERR_NO_MODULUS 20
#define MR_ERR_NOT_SUPPORTED 22

typedef struct {
    int nib;    /* words in each big */
    int NTRY;   /* rounds of Miller and Rabin's test in isprime */
    BOOL ERCON; /* true: an error sets ERNUM, and later results mean nothing. False: it ends the program. */
    int ERNUM;
} miracl;

/* Starts the library, for numbers of `digits` words or, if that is negative, of -digits bytes. `base` must be 0. */
miracl *mirsys(int digits, mr_small base);
void mirexit(void);
miracl *get_mip(void);
void mr_berror(int error);

/* ---- Integers ---- */

/* Sign and magnitude. Words are lowest first; those from `len` up to the instance's `nib` are zero. */
struct bigtype {
    int len;
    BOOL negative;
    mr_small *w;
};
typedef struct bigtype *big;

big mirvar(int value);
void mirkill(big x);
void zero(big x);
void convert(int value, big x);
void copy(big from, big to);
void negify(big x, big result);
void absol(big x, big result);

#define MR_TOOBIG (1 << 30)
/* x as an int, clamped to plus or minus MR_TOOBIG. */
int size(big x);
/* MINUS if x is negative, else PLUS. */
int exsign(big x);
/* -1, 0 or 1, as x is below, equal to or above y. */
int mr_compare(big x, big y);
/* The number of bits in the magnitude. */
int logb2(big x);
int mr_testbit(big x, int bit);

/* Bytes are highest first. */
void bytes_to_big(int length, const char *bytes, big x);
/* Writes the magnitude and returns its length. With `justify`, pads it on the left to `limit` bytes. Without, a limit
 * of 0 means none. A limit that is negative, or 0 with `justify`, writes nothing. */
int big_to_bytes(int limit, big x, char *bytes, BOOL justify);

void add(big x, big y, big sum);
void subtract(big x, big y, big difference);
void incr(big x, int n, big sum);
void decr(big x, int n, big difference);
void multiply(big x, big y, big product);
void premult(big x, int n, big product);
/* result = 2^bits. A negative power is an error. */
void expb2(int bits, big result);
/* Shifts the magnitude left, or right if `bits` is negative. */
void sftbit(big x, int bits, big result);

/* Division truncates towards zero. x becomes the remainder, unless it is also `quotient`. If `quotient` is y, no
 * quotient is stored. x and y must differ. */
void divide(big x, big y, big quotient);
/* Divides x*y + z by w, with room for the double-length product. z is left out if it is x or y. No quotient is stored
 * if `quotient` is w, and no remainder if `remainder` is `quotient`. `remainder` and w must differ. */
void mad(big x, big y, big z, big w, big quotient, big remainder);
/* Returns the remainder. */
int subdiv(big x, int n, big quotient);
int remain(big x, int n);
BOOL subdivisible(big x, int n);

/* ---- Number theory ---- */

/* Returns size(gcd). */
int egcd(big x, big y, big gcd);
/* Finds gcd = x*xd + y*yd, with xd from 0 to y, for a positive y, and returns size(gcd). If xd and yd are one variable,
 * it gets 1/x mod y; `gcd` may be that variable too. */
int xgcd(big x, big y, big xd, big yd, big gcd);
/* inverse = 1/x mod n, for a positive n. Returns size(gcd(x, n)), which is 1 if there is an inverse. */
int invmodp(big x, big n, big inverse);
/* Jacobi's symbol (x/n), for an odd n above 1. */
int jack(big x, big n);

/* These four call prepare_monty, so that a curve must be set up again after them, unless the modulus is its own. */

/* result = x^exponent mod n, for n above 1 and not the variable `result`. A negative exponent is an error. If n divides
 * x, the exponent must be positive. */
void powmod(big x, big exponent, big n, big result);
/* One square root of x modulo an odd prime. Returns FALSE if there is none. */
BOOL sqroot(big x, big prime, big root);
/* Trial division, then NTRY rounds of Miller and Rabin's test; above 220 bits, 2 + 10 NTRY / (bits - 210). */
BOOL isprime(big x);
/* The first prime above x. */
BOOL nxprime(big x, big prime);

/* ---- Residues in Montgomery's form, modulo the number last given to prepare_monty ---- */

/* n is odd and above 1. */
mr_small prepare_monty(big n);
void nres(big x, big residue);
void redc(big residue, big x);
void nres_modadd(big x, big y, big sum);
void nres_modsub(big x, big y, big difference);
void nres_negate(big x, big result);
void nres_modmult(big x, big y, big product);
/* The exponent is a plain number. `result` and x must differ. */
void nres_powmod(big x, big exponent, big result);
BOOL nres_sqroot(big x, big root);

/* ---- The curve y^2 = x^3 + ax + b over a prime field ---- */

#define MR_PROJECTIVE 0
#define MR_AFFINE 1
#define MR_BEST 2

#define MR_EPOINT_GENERAL 0
#define MR_EPOINT_NORMALIZED 1 /* Z is taken as 1, whatever it holds */
#define MR_EPOINT_INFINITY 2

/* Jacobian coordinates, as residues: x = X/Z^2 and y = Y/Z^3. */
typedef struct {
    int marker;
    big X, Y, Z;
} epoint;

/* Calls prepare_monty(p). `coordinates` is MR_PROJECTIVE or MR_BEST, which mean the same. */
void ecurve_init(big a, big b, big p, int coordinates);
/* A new point, at infinity. */
epoint *epoint_init(void);
void epoint_free(epoint *point);
/* Sets a point, and returns FALSE if it is not on the curve: it must then be set again before use. If x and y are one
 * variable, y is computed, with `low_bit` as its lowest bit. If either is NULL, the point is at infinity. */
BOOL epoint_set(big x, big y, int low_bit, epoint *point);
/* Gets the affine coordinates, or x alone if x and y are one variable. Returns the lowest bit of y. */
int epoint_get(epoint *point, big x, big y);
/* Whether some point has this x. */
BOOL epoint_x(big x);
BOOL epoint_norm(epoint *point);
void epoint_copy(epoint *from, epoint *to);
BOOL epoint_comp(epoint *first, epoint *second);
void epoint_negate(epoint *point);
BOOL point_at_infinity(epoint *point);

#define MR_OVER 0
#define MR_ADD 1
#define MR_DOUBLE 2
/* total += point, and total -= point. They return MR_OVER if the points cancel, MR_DOUBLE if they were equal, and
 * else MR_ADD. */
int ecurve_add(epoint *point, epoint *total);
int ecurve_sub(epoint *point, epoint *total);
void ecurve_double(epoint *point);
/* result = k*point. Returns the number of additions, which depends on the library. */
int ecurve_mult(big k, epoint *point, epoint *result);
/* result = k1*point1 + k2*point2, for finite points that are neither equal nor opposite. */
void ecurve_mult2(big k1, epoint *point1, big k2, epoint *point2, epoint *result);

/* ---- The curve y^2 + xy = x^3 + a2 x^2 + a6 over a binary field. Points come from epoint_init. ---- */

/* The field's modulus is x^m + x^a + x^b + x^c + 1, with b = c = 0 for a trinomial. It must be one of the five of
 * FIPS 186-4, and a2 must be 0 or 1. A polynomial is the big that has its coefficients as bits. */
BOOL ecurve2_init(int m, int a, int b, int c, big a2, big a6, BOOL check, int coordinates);
/* As epoint_set and epoint_get, but the bit is the lowest of y/x. */
BOOL epoint2_set(big x, big y, int low_bit, epoint *point);
int epoint2_get(epoint *point, big x, big y);
void epoint2_copy(epoint *from, epoint *to);
void epoint2_negate(epoint *point);
/* total += point, and total -= point. MIRACL's also return the line's slope. */
void ecurve2_add(epoint *point, epoint *total);
void ecurve2_sub(epoint *point, epoint *total);
/* A scalar may have one word more than the field. Points are finite, and two are neither equal nor opposite. */
void ecurve2_mult(big k, epoint *point, epoint *result);
void ecurve2_mult2(big k1, epoint *point1, big k2, epoint *point2, epoint *result);

/* ---- Hashes. Each takes a byte at a time; taking the digest starts the state afresh. ---- */

typedef struct {
    uint64_t length; /* bytes so far */
    uint32_t chain[8];
    uint32_t block[16];
} sha256;
typedef sha256 sha;

typedef struct {
    uint64_t length;
    uint64_t chain[8];
    uint64_t block[16];
} sha512;
typedef sha512 sha384;

void shs_init(sha *state); /* SHA-1 */
void shs_process(sha *state, int byte);
void shs_hash(sha *state, char *digest);
void shs256_init(sha256 *state);
void shs256_process(sha256 *state, int byte);
void shs256_hash(sha256 *state, char *digest);
void shs384_init(sha384 *state);
void shs384_process(sha384 *state, int byte);
void shs384_hash(sha384 *state, char *digest);
void shs512_init(sha512 *state);
void shs512_process(sha512 *state, int byte);
void shs512_hash(sha512 *state, char *digest);

#endif
