/* The one constant of a multiplier that reduces fully, if it wants any. */
#include "bus.h"
#include "multiplier.h"
#include "number.h"
#include "presets.h"

#ifdef LC_QUOTIENT_BITS

/* -1/p, a bit at a time: it is the multiple of p that clears the low bits of 1. */
void lc_preset_multiplier(lc_presets *presets, const uint32_t *p, unsigned length, unsigned bits,
                          bool is_special) {
#if LC_QUOTIENT_BITS
    enum { COUNT = LC_WORDS_FOR(LC_QUOTIENT_BITS) };
    uint32_t rest[COUNT] = {1}, quotient[COUNT] = {0};
    for (unsigned bit = 0; bit < LC_QUOTIENT_BITS; bit++) {
        if (rest[0] % 2 == 1) {
            quotient[bit / 32] |= 1u << bit % 32;
            uint64_t sum = 0;
            for (size_t i = 0; i < COUNT; i++) {
                sum = (sum >> 32) + rest[i] + p[i];
                rest[i] = (uint32_t)sum;
            }
        }
        lc_shift_right(rest, COUNT, 1);
    }
    lc_preset_port(presets, LC_PORT_QUOTIENT, 0, quotient, COUNT);
#else
    (void)presets;
    (void)p;
#endif
#ifdef LC_SERIAL_LEAST_WORDS
    lc_preset_doublings(presets, length, lc_at_least(LC_SERIAL_LEAST_WORDS, LC_WORDS_FOR(bits)), 32);
#endif
    (void)length;
    (void)bits;
    (void)is_special;
}

#endif
