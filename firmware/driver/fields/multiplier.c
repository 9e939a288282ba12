#include "fields/multiplier.h"

#include "core/bus.h"
#include "core/number.h"
#include "fields/presets.h"

/* For a multiplier whose R follows the field's length: the core doubles its way from p's top bit to 2^digits
 * * R. */
static inline void preset_doublings(lc_presets *presets, unsigned length, unsigned digits,
                                    unsigned digit_bits) {
    lc_preset_bit(presets, LC_PORT_TOP_BIT, length - 1);
    lc_preset_parameter(presets, LC_PARAMETER_FIELD_ROUNDS, (digit_bits + 1) * digits - (length - 1));
}

#ifdef LC_FOLDING_DIGIT_BITS /* the folding Montgomery multiplier, which runs on DSP blocks */

#if LC_FOLDING_DIGIT_BITS != 36
#error "preset_any_prime is written for digits of 36 bits"
#endif

/* Divides by 2^32 modulo p, as a step of Montgomery's reduction. Returns the multiple of p that it took. */
static uint32_t fold(uint32_t *value, const uint32_t *p, size_t count, uint32_t quotient) {
    uint32_t multiple = value[0] * quotient;
    uint64_t sum = value[0] + lc_product_with_public(multiple, p[0]);
    for (size_t i = 1; i < count; i++) {
        sum = (sum >> 32) + value[i] + lc_product_with_public(multiple, p[i]);
        value[i - 1] = (uint32_t)sum;
    }
    value[count - 1] = (uint32_t)(sum >> 32);
    return multiple;
}

/* 2^-36 is 2^28 divided by two words, and 2^-72 is 2^24 divided by three. In each case the last 36 bits of
 * the multiple of p are the quotient that goes with it. Whole words spare a small CPU its slow shifts. */
static void preset_any_prime(lc_presets *presets, const uint32_t *p, unsigned bits) {
    static const uint8_t power_ports[] = {LC_FOLDING_PORT_FOLD_ONE, LC_FOLDING_PORT_FOLD_TWO};
    static const uint8_t quotient_ports[] = {LC_FOLDING_PORT_QUOTIENT, LC_FOLDING_PORT_FOLD_QUOTIENT};
    /* Newton's iteration doubles the bits that are right, from five. */
    uint32_t inverse = (p[0] + p[0] + p[0]) ^ 2, power[LC_MAX_WORDS];
    for (unsigned right = 5; right < 32; right *= 2) {
        inverse *= 2 - p[0] * inverse;
    }
    size_t count = LC_WORDS_FOR(bits);
    for (size_t i = 0; i < sizeof power_ports; i++) {
        uint32_t low = 0, high = 0;
        lc_wipe_words(power, count);
        power[0] = i == 0 ? 1u << 28 : 1u << 24;
        for (size_t words = 0; words < 2 + i; words++) {
            low = high;
            high = fold(power, p, count, 0 - inverse);
        }
        const uint32_t quotient[] = {low >> 28 | high << 4, high >> 28};
        lc_preset_port(presets, power_ports[i], 0, power, count);
        lc_preset_port(presets, quotient_ports[i], 0, quotient, 2);
    }
}

/* A special prime lies just below a sparse number, which the multiplier wants one, two and three digits down.
 */
static void preset_special_prime(lc_presets *presets, const uint32_t *p, unsigned bits) {
    static const uint8_t ports[] = {LC_FOLDING_PORT_FOLD_ONE, LC_FOLDING_PORT_FOLD_TWO,
                                    LC_FOLDING_PORT_FOLD_QUOTIENT};
    uint32_t sparse[LC_MAX_WORDS];
    size_t count = LC_WORDS_FOR(bits + 1);
    lc_copy_words(sparse, p, count);
    lc_add_small(sparse, count, (int32_t)(0 - p[0]));
    for (size_t i = 0; i < sizeof ports; i++) {
        lc_shift_right(sparse + 1 + i, count - 1 - i, LC_FOLDING_DIGIT_BITS - 32);
        lc_preset_port(presets, ports[i], 0, sparse + 1 + i, count - 1 - i);
    }
}

void lc_preset_multiplier(lc_presets *presets, const uint32_t *p, unsigned length, unsigned bits,
                          bool is_special) {
    uint32_t limit[LC_MAX_WORDS];
    size_t count = LC_WORDS_FOR(bits + LC_HEADROOM_BITS);
    lc_copy_words(limit, p, count);
    lc_shift_left(limit, count, LC_HEADROOM_BITS);
    lc_preset_port(presets, LC_FOLDING_PORT_ADDER_MODULUS, 0, limit, count);
    if (is_special) {
        preset_special_prime(presets, p, bits);
    } else {
        preset_any_prime(presets, p, bits);
    }

    unsigned digits = (bits + LC_FOLDING_GUARD_BITS + LC_FOLDING_DIGIT_BITS - 1) / LC_FOLDING_DIGIT_BITS;
    preset_doublings(presets, length, lc_at_least(LC_FOLDING_LEAST_DIGITS, digits), LC_FOLDING_DIGIT_BITS);
}

#endif

#ifdef LC_QUOTIENT_BITS /* a multiplier that reduces fully, and wants at most one constant */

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
    preset_doublings(presets, length, lc_at_least(LC_SERIAL_LEAST_WORDS, LC_WORDS_FOR(bits)), 32);
#endif
    (void)length;
    (void)bits;
    (void)is_special;
}

#endif
