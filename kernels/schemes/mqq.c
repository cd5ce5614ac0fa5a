/* MQQ encryption. It is BROKEN, and is here to be measured only.
 *
 * A reconstruction of the variant of Quirino, Ribeiro and Moreno; docs/reference/kernels.md defines it. All is over GF(2).
 * Bit i of a vector is bit i % 8 of byte i / 8, and a matrix is stored by rows. */
#include <string.h>

#include "kernel.h"

#define BLOCK_BYTES (MQQ_BITS / 8)
#define BLOCK_WORDS (MQQ_BITS / 32)
#define BLOCKS ((MESSAGE_BYTES + BLOCK_BYTES - 1) / BLOCK_BYTES)

/* Inputs are aligned, so their rows can be read as vectors. */
typedef union __attribute__((may_alias)) {
    uint8_t bytes[BLOCK_BYTES];
    uint32_t words[BLOCK_WORDS];
} vector;

static vector ciphertext[BLOCKS];
static vector plaintext[BLOCKS];

/* Evaluates the public polynomials: the sum of the constant row, and of row (i, j) wherever x_i = x_j = 1, i <= j. */
void mqq_encrypt(vector *out, const vector *x) {
    const vector *rows = (const vector *)input_mqq_public;
    uint8_t set_bits[MQQ_BITS];
    unsigned count = 0;
    for (unsigned i = 0; i < MQQ_BITS; i++) {
        if (x->bytes[i / 8] >> i % 8 & 1) {
            set_bits[count++] = (uint8_t)i;
        }
    }
    vector sum = rows[0];
    for (unsigned first = 0; first < count; first++) {
        unsigned i = set_bits[first];
        const vector *rows_of_i = rows + 1 + i * MQQ_BITS - i * (i + 1) / 2; /* row (i, j) is rows_of_i[j] */
        for (unsigned second = first; second < count; second++) {
            const vector *row = rows_of_i + set_bits[second];
            for (unsigned w = 0; w < BLOCK_WORDS; w++) {
                sum.words[w] ^= row->words[w];
            }
        }
    }
    *out = sum;
}

static unsigned byte_parity(unsigned bits) {
    bits ^= bits >> 4;
    bits ^= bits >> 2;
    bits ^= bits >> 1;
    return bits & 1;
}

static unsigned transform_byte(const uint8_t matrix[8], unsigned x) {
    unsigned result = 0;
    for (unsigned r = 0; r < 8; r++) {
        result |= byte_parity(matrix[r] & x) << r;
    }
    return result;
}

static vector transform(const uint8_t *matrix, const vector *x) {
    const vector *rows = (const vector *)matrix;
    vector result = {0};
    for (unsigned r = 0; r < MQQ_BITS; r++) {
        uint32_t bits = 0;
        for (unsigned w = 0; w < BLOCK_WORDS; w++) {
            bits ^= rows[r].words[w] & x->words[w];
        }
        bits ^= bits >> 16;
        result.bytes[r / 8] |= (uint8_t)(byte_parity(bits ^ bits >> 8) << r % 8);
    }
    return result;
}

/* The bilinear part of output bit r, which reads only the bits of u and v above r. */
static unsigned bilinear_bit(unsigned r, unsigned u, unsigned v) {
    const uint8_t *g = input_mqq_g + r * (15 - r) / 2; /* G[r][r + 1], G[r][r + 2]... */
    unsigned mask = 0;
    for (unsigned j = r + 1; j < 8; j++, g++) {
        if (u >> j & 1) {
            mask ^= *g;
        }
    }
    return byte_parity(mask & v);
}

/* The b with a * b = w. */
unsigned mqq_divide_left(unsigned a, unsigned w) {
    unsigned z = transform_byte(input_mqq_b_inverse, w ^ input_mqq_c[0]);
    unsigned u = transform_byte(input_mqq_a1, a);
    unsigned v = z ^ u;
    for (unsigned r = 7; r-- > 0;) {
        v ^= bilinear_bit(r, u, v) << r;
    }
    return transform_byte(input_mqq_a2_inverse, v);
}

/* The a with a * b = w. */
unsigned mqq_divide_right(unsigned w, unsigned b) {
    unsigned z = transform_byte(input_mqq_b_inverse, w ^ input_mqq_c[0]);
    unsigned v = transform_byte(input_mqq_a2, b);
    unsigned u = z ^ v;
    for (unsigned r = 7; r-- > 0;) {
        u ^= bilinear_bit(r, u, v) << r;
    }
    return transform_byte(input_mqq_a1_inverse, u);
}

void mqq_decrypt(vector *out, const vector *y) {
    vector central = transform(input_mqq_t_inverse, y);
    uint8_t *bytes = central.bytes;
    for (unsigned j = 1; j < BLOCK_BYTES; j++) {
        bytes[j] = (uint8_t)(j % 2 ? mqq_divide_right(bytes[j], bytes[j - 1]) : mqq_divide_left(bytes[j - 1], bytes[j]));
    }
    *out = transform(input_mqq_s_inverse, &central);
}

/* MQQ needs no library, and reads its keys where they lie. */
void kernel_setup(void) {}

void kernel_load(void) {}

void kernel_encrypt(void) {
    vector padded[BLOCKS] = {0};
    memcpy(padded, input_message, MESSAGE_BYTES);
    for (unsigned i = 0; i < BLOCKS; i++) {
        mqq_encrypt(&ciphertext[i], &padded[i]);
    }
}

void kernel_decrypt(void) {
    for (unsigned i = 0; i < BLOCKS; i++) {
        mqq_decrypt(&plaintext[i], &ciphertext[i]);
    }
}

bool kernel_check(void) {
    kernel_output("ciphertext", ciphertext, sizeof ciphertext);
    return memcmp(plaintext, input_message, MESSAGE_BYTES) == 0;
}
