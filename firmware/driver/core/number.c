#include "core/number.h"

/* A word takes no longer than a byte, so aligned bytes go four at a time. In ISO C alone, they may not. */
#if defined(__GNUC__) || defined(LC_CPPCHECK)
typedef uint32_t __attribute__((may_alias)) chunk;
#else
typedef uint8_t chunk;
#endif

/* How many of `size` bytes at `a` and `b` can go in chunks. */
static inline size_t in_chunks(const void *a, const void *b, size_t size) {
    return ((uintptr_t)a | (uintptr_t)b) % sizeof(chunk) == 0 ? size - size % sizeof(chunk) : 0;
}

void litecurve_wipe(void *secret, size_t size) {
    volatile uint8_t *next = secret, *chunks_end = next + in_chunks(secret, secret, size), *end = next + size;
    for (; next != chunks_end; next += sizeof(chunk)) {
        *(volatile chunk *)next = 0;
    }
    while (next != end) {
        *next++ = 0;
    }
}

void lc_copy_bytes(uint8_t *to, const uint8_t *from, size_t size) {
    const uint8_t *chunks_end = from + in_chunks(to, from, size), *end = from + size;
    for (; from != chunks_end; to += sizeof(chunk), from += sizeof(chunk)) {
        *(chunk *)to = *(const chunk *)from;
    }
    while (from != end) {
        *to++ = *from++;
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
    const uint8_t *chunks_end = a + in_chunks(a, b, size), *end = a + size;
    uint32_t any = 0;
    for (; a != chunks_end; a += sizeof(chunk), b += sizeof(chunk)) {
        any |= *(const chunk *)a ^ *(const chunk *)b;
    }
    while (a != end) {
        any |= *a++ ^ *b++;
    }
    return any == 0;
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

void lc_copy_words(uint32_t *to, const uint32_t *from, size_t count) {
    for (size_t i = 0; i < count; i++) {
        to[i] = from[i];
    }
}

bool lc_words_are_zero(const uint32_t *words, size_t count) {
    const uint32_t *end = words + count;
    uint32_t any = 0;
    do {
        any |= *words++;
    } while (words != end);
    return any == 0;
}

bool lc_are_equal(const uint32_t *a, const uint32_t *b, size_t count) {
    return LC_DECLASSIFY(lc_is_equal((const uint8_t *)a, (const uint8_t *)b, 4 * count));
}

bool lc_is_less(const uint32_t *a, const uint32_t *b, size_t count) {
    const uint32_t *end = a + count;
    uint32_t borrow = 0;
    do {
        uint32_t left = *a++, right = *b++;
        borrow = (uint32_t)(left < right) | (uint32_t)(left - right < borrow);
    } while (a != end);
    return borrow;
}

void lc_words_from_bytes(uint32_t *words, const uint8_t *bytes, size_t size) {
    const uint8_t *from = bytes + size, *whole = bytes + size % 4;
    for (; from != whole; from -= 4, words++) {
        uint8_t *view = (uint8_t *)words, a = from[-1], b = from[-2], c = from[-3], d = from[-4];
        view[LC_BYTE_PLACE(0)] = a;
        view[LC_BYTE_PLACE(1)] = b;
        view[LC_BYTE_PLACE(2)] = c;
        view[LC_BYTE_PLACE(3)] = d;
    }
    if (bytes != whole) {
        uint32_t top = 0;
        do {
            top = top << 8 | *bytes++;
        } while (bytes != whole);
        *words = top;
    }
}

void lc_bytes_from_words(uint8_t *bytes, size_t size, const uint32_t *words) {
    uint8_t *to = bytes + size, *whole = bytes + size % 4;
    for (; to != whole; to -= 4, words++) {
        const uint8_t *view = (const uint8_t *)words;
        uint8_t a = view[LC_BYTE_PLACE(0)], b = view[LC_BYTE_PLACE(1)];
        uint8_t c = view[LC_BYTE_PLACE(2)], d = view[LC_BYTE_PLACE(3)];
        to[-1] = a, to[-2] = b, to[-3] = c, to[-4] = d;
    }
    for (size_t i = 0; to != bytes; i++) {
        *--to = ((const uint8_t *)words)[LC_BYTE_PLACE(i)];
    }
}

static void copy_little_endian(uint8_t *to, const uint8_t *from, size_t size) {
#if LC_BYTE_PLACE(0) == 0
    lc_copy_bytes(to, from, size);
#else
    for (size_t i = 0; i < size; i++) {
        to[i] = from[LC_BYTE_PLACE(i)];
    }
#endif
}

void lc_words_from_little_endian(uint32_t *words, const uint8_t *bytes, size_t size) {
    copy_little_endian((uint8_t *)words, bytes, size);
}

void lc_little_endian_from_words(uint8_t *bytes, size_t size, const uint32_t *words) {
    copy_little_endian(bytes, (const uint8_t *)words, size);
}

void lc_shift_left(uint32_t *words, size_t count, unsigned places) {
    for (size_t i = count; places != 0 && i-- > 0;) {
        words[i] = words[i] << places | (i > 0 ? words[i - 1] >> (32 - places) : 0);
    }
}

void lc_shift_right(uint32_t *words, size_t count, unsigned places) {
    for (const uint32_t *last = words + count - 1; words != last; words++) {
        *words >>= places;
        LC_TOP_BYTE(words) |= (uint8_t)(words[1] << (8 - places));
    }
    *words >>= places;
}

void lc_add_small(uint32_t *words, size_t count, int32_t addend) {
    uint32_t next = (uint32_t)addend, extension = addend < 0 ? UINT32_MAX : 0, carry = 0;
    for (const uint32_t *end = words + count; words != end; next = extension) {
        uint64_t sum = (uint64_t)*words + next + carry;
        *words++ = (uint32_t)sum;
        carry = (uint32_t)(sum >> 32);
    }
}
