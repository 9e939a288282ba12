#include "prime.h"

#include "bus.h"
#include "number.h"

static unsigned at_least(unsigned least, unsigned value) { return value < least ? least : value; }

#if LC_MONTGOMERY_FOLDS

#define DIGIT_MASK ((1u << LC_MONTGOMERY_DIGIT_BITS) - 1)

/* Divides by the multiplier's radix modulo p, as one step of Montgomery's reduction. */
static void fold(uint32_t *value, const uint32_t *p, size_t count, uint32_t quotient) {
    uint32_t digit = value[0] * quotient & DIGIT_MASK;
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum = (sum >> 32) + value[i] + (uint64_t)digit * p[i];
        value[i] = (uint32_t)sum;
    }
    lc_shift_right(value, count, LC_MONTGOMERY_DIGIT_BITS);
}

static void load_constants(litecurve_core *core, const uint32_t *p, unsigned bits) {
    size_t count = LC_WORDS_FOR(bits), folding = LC_WORDS_FOR(bits + LC_MONTGOMERY_DIGIT_BITS);
    uint32_t power[LC_MAX_WORDS];
    for (size_t i = 0; i < folding; i++) {
        power[i] = p[i];
    }
    lc_shift_left(power, folding, LC_MONTGOMERY_HEADROOM_BITS);
    lc_write_port(core, LC_PORT_ADDER_MODULUS, 0, power, LC_WORDS_FOR(bits + LC_MONTGOMERY_HEADROOM_BITS));

    /* Newton's iteration doubles the bits that are right, from three. */
    uint32_t inverse = p[0];
    for (unsigned right = 3; right < LC_MONTGOMERY_DIGIT_BITS; right *= 2) {
        inverse *= 2 - p[0] * inverse;
    }
    uint32_t quotient = (0 - inverse) & DIGIT_MASK;
    lc_write_port(core, LC_PORT_QUOTIENT, 0, &quotient, 1);
    for (size_t i = 0; i < folding; i++) {
        power[i] = i == 0;
    }
    fold(power, p, folding, quotient);
    lc_write_port(core, LC_PORT_FOLD_ONE, 0, power, count);
    fold(power, p, folding, quotient);
    lc_write_port(core, LC_PORT_FOLD_TWO, 0, power, count);

    /* The core doubles its way from p's top bit to 2^digits * R. */
    unsigned digits =
        (bits + LC_MONTGOMERY_GUARD_BITS + LC_MONTGOMERY_DIGIT_BITS - 1) / LC_MONTGOMERY_DIGIT_BITS;
    digits = at_least(LC_MONTGOMERY_LEAST_DIGITS, digits);
    lc_write_bit(core, LC_PORT_TOP_BIT, bits - 1);
    lc_set_parameter(core, LC_PARAMETER_FIELD_ROUNDS, (LC_MONTGOMERY_DIGIT_BITS + 1) * digits - (bits - 1));
}

#elif LC_MONTGOMERY_QUOTIENT_BITS

/* -1/p, a bit at a time: it is the multiple of p that clears the low bits of 1. */
static void load_constants(litecurve_core *core, const uint32_t *p, unsigned bits) {
    enum { COUNT = LC_WORDS_FOR(LC_MONTGOMERY_QUOTIENT_BITS) };
    uint32_t rest[COUNT] = {1}, quotient[COUNT] = {0};
    (void)bits;
    for (unsigned bit = 0; bit < LC_MONTGOMERY_QUOTIENT_BITS; bit++) {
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
    lc_write_port(core, LC_PORT_QUOTIENT, 0, quotient, COUNT);
}

#endif

void lc_load_prime_field(litecurve_core *core, const litecurve_curve *curve) {
    unsigned bits = curve->field_bits;
    size_t count = LC_WORDS_FOR(bits);
    uint32_t p[LC_MAX_WORDS];
    lc_words_from_bytes(p, LC_MAX_WORDS, curve->modulus, curve->field_bytes);
    lc_write_port(core, LC_PORT_MODULUS, 0, p, count);
#if LC_MONTGOMERY_FOLDS || LC_MONTGOMERY_QUOTIENT_BITS
    load_constants(core, p, bits);
#endif

    /* Inversion raises to the power p - 2. */
    unsigned windows = at_least(2, (bits + LC_EXPONENT_WINDOW - 1) / LC_EXPONENT_WINDOW);
    lc_add_small(p, count, -2);
    lc_write_scalar(core, LC_EXPONENT_WORD, p, count);
    lc_set_parameter(core, LC_PARAMETER_EXPONENT_TOP,
                     32 * LC_EXPONENT_WORD + windows * LC_EXPONENT_WINDOW - 1);
    lc_set_parameter(core, LC_PARAMETER_EXPONENT_ROUNDS, windows - 1);
}
