#include "number.h"

/* Where a number's i-th lowest byte lies among its words. A small CPU stores a byte faster than it shifts. */
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define PLACE(i) ((i) ^ 3u)
#else
#define PLACE(i) (i)
#endif

void litecurve_wipe(void *secret, size_t size) {
    volatile uint8_t *bytes = secret;
    for (size_t i = 0; i < size; i++) {
        bytes[i] = 0;
    }
}

void lc_copy(uint8_t *to, const uint8_t *from, size_t size) {
    for (size_t i = 0; i < size; i++) {
        to[i] = from[i];
    }
}

void lc_copy_reversed(uint8_t *to, const uint8_t *from, size_t size) {
    for (size_t i = 0; i < size; i++) {
        to[i] = from[size - 1 - i];
    }
}

bool lc_is_zero(const uint8_t *number, size_t size) {
    uint32_t any = 0;
    for (size_t i = 0; i < size; i++) {
        any |= number[i];
    }
    return any == 0;
}

bool lc_is_equal(const uint8_t *a, const uint8_t *b, size_t size) {
    uint32_t any = 0;
    for (size_t i = 0; i < size; i++) {
        any |= a[i] ^ b[i];
    }
    return any == 0;
}

bool lc_is_less(const uint8_t *a, const uint8_t *b, size_t size) {
    uint32_t borrow = 0;
    for (size_t i = size; i-- > 0;) {
        borrow = a[i] < b[i] + borrow;
    }
    return borrow;
}

bool lc_fits(const uint8_t *number, unsigned bits) { return bits % 8 == 0 || number[0] >> bits % 8 == 0; }

unsigned lc_bit_length(const uint8_t *number, size_t size) {
    unsigned bits = 8 * ((unsigned)size - 1);
    for (unsigned top = number[0]; top != 0; top >>= 1) {
        bits++;
    }
    return bits;
}

void lc_wipe_words(uint32_t *words, size_t count) {
    volatile uint32_t *secret = words;
    for (size_t i = 0; i < count; i++) {
        secret[i] = 0;
    }
}

void lc_words_from_bytes(uint32_t *words, size_t count, const uint8_t *bytes, size_t size) {
    uint8_t *view = (uint8_t *)words;
    size_t used = size < 4 * count ? size : 4 * count;
    for (size_t i = used / 4; i < count; i++) {
        words[i] = 0;
    }
    for (size_t i = 0; i < used; i++) {
        view[PLACE(i)] = bytes[size - 1 - i];
    }
}

void lc_bytes_from_words(uint8_t *bytes, size_t size, const uint32_t *words) {
    const uint8_t *view = (const uint8_t *)words;
    for (size_t i = 0; i < size; i++) {
        bytes[size - 1 - i] = view[PLACE(i)];
    }
}

void lc_shift_left(uint32_t *words, size_t count, unsigned places) {
    for (size_t i = count; places != 0 && i-- > 0;) {
        words[i] = words[i] << places | (i > 0 ? words[i - 1] >> (32 - places) : 0);
    }
}

void lc_shift_right(uint32_t *words, size_t count, unsigned places) {
    for (size_t i = 0; places != 0 && i < count; i++) {
        words[i] = words[i] >> places | (i + 1 < count ? words[i + 1] << (32 - places) : 0);
    }
}

void lc_add_small(uint32_t *words, size_t count, int32_t addend) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum = (sum >> 32) + words[i] + (uint32_t)addend;
        words[i] = (uint32_t)sum;
        addend = addend < 0 ? -1 : 0;
    }
}
