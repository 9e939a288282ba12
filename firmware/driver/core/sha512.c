#include "core/sha512.h"

#include "core/bus.h"
#include "core/number.h"

#define BLOCK_BYTES 128u
#define LENGTH_BYTES 16u

/* A firmware may name a function here, which is then called after each block. */
#ifdef LC_WHILE_HASHING
void LC_WHILE_HASHING(void);
#endif

/* The fractions of the square roots of the first primes. */
static const uint64_t initial_state[8] = {0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b,
                                          0xa54ff53a5f1d36f1, 0x510e527fade682d1, 0x9b05688c2b3e6c1f,
                                          0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};

static inline uint32_t high(uint64_t word) { return (uint32_t)(word >> 32); }
static inline uint32_t low(uint64_t word) { return (uint32_t)word; }
static inline uint64_t joined(uint32_t upper, uint32_t lower) { return (uint64_t)upper << 32 | lower; }

/* Each add_rounds adds the rounds' result to the state, and leaves the block zero. */
#ifdef LITECURVE_SHA512_UNIT

static inline void push(volatile uint32_t *data, uint64_t word) {
    LC_WRITE(data, low(word));
    LC_WRITE(data, high(word));
}

/* Reading the result wipes the unit. */
static void add_rounds(lc_sha512 *hash) {
    volatile uint32_t *unit = (volatile uint32_t *)(LITECURVE_SHA512_UNIT), *data = unit + LC_SHA512_DATA;
    for (const uint64_t *word = hash->state + 8; word != hash->state;) {
        push(data, *--word);
    }
    for (const uint64_t *word = hash->block; word != hash->block + 16; word++) {
        push(data, *word);
    }
    LC_WRITE(unit + LC_SHA512_START, 0);
    for (volatile uint64_t *word = hash->block; word != hash->block + 16; word++) {
        *word = 0;
    }
    for (uint64_t *word = hash->state + 8; word != hash->state;) {
        uint32_t lower = LC_READ(data);
        *--word += joined(LC_READ(data), lower);
    }
}

#else

/* The fractions of their cube roots. */
static const uint64_t round_constants[80] = {
    0x428a2f98d728ae22, 0x7137449123ef65cd, 0xb5c0fbcfec4d3b2f, 0xe9b5dba58189dbbc, 0x3956c25bf348b538,
    0x59f111f1b605d019, 0x923f82a4af194f9b, 0xab1c5ed5da6d8118, 0xd807aa98a3030242, 0x12835b0145706fbe,
    0x243185be4ee4b28c, 0x550c7dc3d5ffb4e2, 0x72be5d74f27b896f, 0x80deb1fe3b1696b1, 0x9bdc06a725c71235,
    0xc19bf174cf692694, 0xe49b69c19ef14ad2, 0xefbe4786384f25e3, 0x0fc19dc68b8cd5b5, 0x240ca1cc77ac9c65,
    0x2de92c6f592b0275, 0x4a7484aa6ea6e483, 0x5cb0a9dcbd41fbd4, 0x76f988da831153b5, 0x983e5152ee66dfab,
    0xa831c66d2db43210, 0xb00327c898fb213f, 0xbf597fc7beef0ee4, 0xc6e00bf33da88fc2, 0xd5a79147930aa725,
    0x06ca6351e003826f, 0x142929670a0e6e70, 0x27b70a8546d22ffc, 0x2e1b21385c26c926, 0x4d2c6dfc5ac42aed,
    0x53380d139d95b3df, 0x650a73548baf63de, 0x766a0abb3c77b2a8, 0x81c2c92e47edaee6, 0x92722c851482353b,
    0xa2bfe8a14cf10364, 0xa81a664bbc423001, 0xc24b8b70d0f89791, 0xc76c51a30654be30, 0xd192e819d6ef5218,
    0xd69906245565a910, 0xf40e35855771202a, 0x106aa07032bbd1b8, 0x19a4c116b8d2d0c8, 0x1e376c085141ab53,
    0x2748774cdf8eeb99, 0x34b0bcb5e19b48a8, 0x391c0cb3c5c95a63, 0x4ed8aa4ae3418acb, 0x5b9cca4f7763e373,
    0x682e6ff3d6b2b8a3, 0x748f82ee5defb2fc, 0x78a5636f43172f60, 0x84c87814a1f0ab72, 0x8cc702081a6439ec,
    0x90befffa23631e28, 0xa4506cebde82bde9, 0xbef9a3f7b2c67915, 0xc67178f2e372532b, 0xca273eceea26619c,
    0xd186b8c721c0c207, 0xeada7dd6cde0eb1e, 0xf57d4f7fee6ed178, 0x06f067aa72176fba, 0x0a637dc5a2c898a6,
    0x113f9804bef90dae, 0x1b710b35131c471b, 0x28db77f523047d84, 0x32caab7b40c72493, 0x3c9ebe0a15c9bebc,
    0x431d67c49c100d4c, 0x4cc5d4becb3e42b6, 0x597f299cfc657e2a, 0x5fcb6fab3ad6faec, 0x6c44198c4a475817};

/* A small CPU shifts one place a cycle. So each of the four functions is worked out on halves, by short
 * nested shifts. These give the half that lies where x does, and y is the other. A plain shift takes `above`
 * for y. */
static inline uint32_t rotations_14_18_41(uint32_t x, uint32_t y) {
    return ((x >> 4 ^ x) >> 5 ^ y) >> 9 ^ ((x << 5 ^ y) << 4 ^ y) << 14;
}

static inline uint32_t rotations_28_34_39(uint32_t x, uint32_t y) {
    return ((x >> 21 ^ y) >> 5 ^ y) >> 2 ^ ((x << 5 ^ x) << 21 ^ y) << 4;
}

static inline uint32_t rotations_1_8_shift_7(uint32_t x, uint32_t y, uint32_t above) {
    return ((x >> 1 ^ x) >> 6 ^ x) >> 1 ^ ((y << 6 ^ above) << 1 ^ y) << 24;
}

static inline uint32_t rotations_19_61_shift_6(uint32_t x, uint32_t y, uint32_t above) {
    return ((y >> 10 ^ x) >> 13 ^ x) >> 6 ^ ((above << 13 ^ y) << 10 ^ x) << 3;
}

/* Replaces the block's words by the next 16 of the schedule. */
static void expand(uint64_t *w) {
    for (unsigned t = 0; t < 16; t++) {
        uint64_t x = w[(t + 1) % 16], y = w[(t + 14) % 16];
        w[t] += w[(t + 9) % 16] +
                joined(rotations_1_8_shift_7(high(x), low(x), 0),
                       rotations_1_8_shift_7(low(x), high(x), high(x))) +
                joined(rotations_19_61_shift_6(high(y), low(y), 0),
                       rotations_19_61_shift_6(low(y), high(y), high(y)));
    }
}

/* The eight working words slide down `v`, so that a round moves none of them. */
static void sixteen_rounds(uint64_t *v, const uint64_t *w, const uint64_t *constants) {
    for (const uint64_t *end = w + 16; w != end; v--) {
        uint64_t e = v[4];
        uint64_t first = v[7] + *constants++ + *w++ + (v[6] ^ (e & (v[5] ^ v[6]))) +
                         joined(rotations_14_18_41(high(e), low(e)), rotations_14_18_41(low(e), high(e)));
        uint64_t a = v[0];
        v[3] += first;
        v[-1] = first + ((a & v[1]) | (v[2] & (a | v[1]))) +
                joined(rotations_28_34_39(high(a), low(a)), rotations_28_34_39(low(a), high(a)));
    }
}

static void add_rounds(lc_sha512 *hash) {
    uint64_t window[16 + 8];
    const uint64_t *from = hash->state;
    for (unsigned t = 0; t < 80; t += 16, from = window) {
        if (t > 0) {
            expand(hash->block);
        }
        for (unsigned i = 0; i < 8; i++) {
            window[16 + i] = from[i];
        }
        sixteen_rounds(window + 16, hash->block, round_constants + t);
    }
    volatile uint64_t *secret = window;
    for (unsigned i = 0; i < 8; i++) {
        hash->state[i] += window[i];
        secret[i] = secret[8 + i] = secret[16 + i] = hash->block[i] = hash->block[8 + i] = 0;
    }
}

#endif

static void compress(lc_sha512 *hash) {
    add_rounds(hash);
#ifdef LC_WHILE_HASHING
    LC_WHILE_HASHING();
#endif
}

/* Where the i-th byte of a run of big-endian words lies in memory. */
static inline size_t place(size_t i) { return i ^ (LC_BYTE_PLACE(0u) ? 0 : 7); }

void lc_sha512_start(lc_sha512 *hash) {
    for (unsigned i = 0; i < 8; i++) {
        hash->state[i] = initial_state[i];
        hash->block[i] = hash->block[8 + i] = 0;
    }
    hash->length = 0;
}

/* Between eight bytes and a big-endian word, either way. A `flip` of LC_BYTE_PLACE(0) makes the bytes a
 * number's. */
static inline void copy_reversed(uint8_t *to, const uint8_t *from, size_t flip) {
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++) {
        to[place(i) ^ flip] = from[i];
    }
}

void lc_sha512_add(lc_sha512 *hash, const void *data, size_t size) {
    const uint8_t *next = data, *end = next + size;
    uint8_t *block = (uint8_t *)hash->block;
    size_t used = (size_t)hash->length % BLOCK_BYTES;
    hash->length += size;
    while (next != end) {
        if (used % 8 == 0 && end - next >= 8) {
            copy_reversed(block + used, next, 0);
            used += 8;
            next += 8;
        } else {
            block[place(used++)] = *next++;
        }
        if (used == BLOCK_BYTES) {
            compress(hash);
            used = 0;
        }
    }
}

void lc_sha512_finish(lc_sha512 *hash, uint32_t number[LC_SHA512_WORDS]) {
    size_t used = (size_t)hash->length % BLOCK_BYTES;
    ((uint8_t *)hash->block)[place(used)] = 0x80;
    if (used >= BLOCK_BYTES - LENGTH_BYTES) {
        compress(hash);
    }
    hash->block[15] = hash->length << 3;
    compress(hash);
    for (size_t i = 0; i < 8; i++) {
        copy_reversed((uint8_t *)(number + 2 * i), (const uint8_t *)&hash->state[i], LC_BYTE_PLACE(0u));
        *(volatile uint64_t *)&hash->state[i] = 0;
    }
}
