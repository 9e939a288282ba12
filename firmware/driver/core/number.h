/* Unsigned integers as bytes and as words. Time depends on lengths alone, unless a function says otherwise.
 */
#ifndef LITECURVE_NUMBER_H
#define LITECURVE_NUMBER_H

#include "litecurve.h"

#define LC_WORDS_FOR(bits) (((bits) + 31u) / 32u)
#define LC_BYTES_FOR(bits) (((bits) + 7u) / 8u)

/* Where a number's i-th lowest byte lies among its words. A small CPU stores a byte faster than it shifts. */
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define LC_BYTE_PLACE(i) ((i) ^ 3u)
#else
#define LC_BYTE_PLACE(i) (i)
#endif

/* A small CPU shifts by one place a cycle. So a few bits pass between words through the lower one's top byte,
 * which is a shift by 24 for nothing. It is volatile, or the compiler would turn it back into that shift. */
#define LC_TOP_BYTE(word) (((volatile uint8_t *)(word))[LC_BYTE_PLACE(3)])

/* Marks a verdict on secrets that may steer a branch, as the call's status gives it away. The test of
 * constant time defines it. */
#ifndef LC_DECLASSIFY
#define LC_DECLASSIFY(verdict) (verdict)
#endif

static inline unsigned lc_at_least(unsigned least, unsigned value) { return value < least ? least : value; }

void lc_copy_bytes(uint8_t *to, const uint8_t *from, size_t size);
bool lc_is_zero(const uint8_t *number, size_t size);
bool lc_is_equal(const uint8_t *a, const uint8_t *b, size_t size);
bool lc_fits(const uint8_t *number, unsigned bits);
/* For public numbers whose first byte is not zero. */
unsigned lc_bit_length(const uint8_t *number, size_t size);

static inline uint64_t lc_product(uint32_t a, uint32_t b) {
#if defined(__riscv) && !defined(__riscv_mul)
    /* The compiler's own routine takes a time that follows its operands. */
    uint64_t sum = 0;
    for (int i = 0; i < 32; i++, a <<= 1) {
        sum = sum + sum + (b & (0 - (uint32_t)(a >= 0x80000000u)));
    }
    return sum;
#else
    return (uint64_t)a * b;
#endif
}

/* The same for a word of a modulus, which is public. A run of equal bits there needs no multiplier. */
static inline uint64_t lc_product_with_public(uint32_t r, uint32_t word) {
#ifdef LC_HAS_QUICK_MULTIPLIER
    return lc_product(r, word);
#else
    return word == 0 ? 0 : word == UINT32_MAX ? ((uint64_t)r << 32) - r : lc_product(r, word);
#endif
}

#define LC_COUNT(array) (sizeof(array) / sizeof *(array))

/* Words are lowest first. */
static inline unsigned lc_bit_at(const uint32_t *words, unsigned position) {
    return words[position / 32] >> position % 32 & 1;
}

void lc_wipe_words(uint32_t *words, size_t count);
void lc_copy_words(uint32_t *to, const uint32_t *from, size_t count);
/* For a count of at least one. */
bool lc_words_are_zero(const uint32_t *words, size_t count);
/* The verdict is public. */
bool lc_are_equal(const uint32_t *a, const uint32_t *b, size_t count);
bool lc_is_less(const uint32_t *a, const uint32_t *b, size_t count);
/* Between `size` big-endian bytes and just the words that hold them. */
void lc_words_from_bytes(uint32_t *words, const uint8_t *bytes, size_t size);
void lc_bytes_from_words(uint8_t *bytes, size_t size, const uint32_t *words);
/* The same for little-endian bytes, of which there must be a multiple of four. */
void lc_words_from_little_endian(uint32_t *words, const uint8_t *bytes, size_t size);
void lc_little_endian_from_words(uint8_t *bytes, size_t size, const uint32_t *words);
/* Makes eight words a multiple of 8 whose top bit is bit 254, as X25519 and Ed25519 do to a key. */
static inline void lc_clamp(uint32_t *words) {
    words[7] = (words[7] & 0x7fffffffu) | 0x40000000u;
    words[0] &= ~7u;
}
/* By fewer than 32 places. */
void lc_shift_left(uint32_t *words, size_t count, unsigned places);
/* By at most 8 places, for a count of at least one. */
void lc_shift_right(uint32_t *words, size_t count, unsigned places);
void lc_add_small(uint32_t *words, size_t count, int32_t addend);

#endif
