#include "field.h"

#include "bus.h"
#include "curve.h"
#include "number.h"

#define MAX_WORDS (LC_WORDS_FOR(LC_OPERAND_BITS) + 1)
#define DIGIT_MASK ((1u << LC_MONTGOMERY_DIGIT_BITS) - 1)

static unsigned at_least(unsigned least, unsigned value) { return value < least ? least : value; }

static void write_shifted(litecurve_core *core, unsigned port, const uint8_t *number, unsigned bits,
                          unsigned places) {
    uint32_t words[MAX_WORDS];
    size_t count = LC_WORDS_FOR(bits + places % 32);
    lc_words_from_bytes(words, count, number, LC_BYTES_FOR(bits));
    lc_shift_left(words, count, places % 32);
    lc_write_port(core, port, places / 32, words, count);
    litecurve_wipe(words, count * sizeof *words);
}

static void write_bit(litecurve_core *core, unsigned port, unsigned position) {
    uint32_t word = 1u << position % 32;
    lc_write_port(core, port, position / 32, &word, 1);
}

/* A binary field's elements lie at the top of the word. */
static unsigned alignment(const litecurve_curve *curve) {
    return lc_family_of(curve)->binary ? LC_BINARY_BITS - curve->field_bits : 0;
}

void lc_write_number(litecurve_core *core, const litecurve_curve *curve, unsigned port,
                     const uint8_t *number) {
    write_shifted(core, port, number, curve->field_bits, alignment(curve));
}

void lc_read_number(litecurve_core *core, uint8_t *number, const litecurve_curve *curve, unsigned port) {
    uint32_t words[MAX_WORDS];
    unsigned places = lc_family_of(curve)->binary ? alignment(curve) : LC_MONTGOMERY_HEADROOM_BITS;
    size_t count = LC_WORDS_FOR(curve->field_bits + places % 32);
    lc_read_port(core, words, count, port, places / 32);
    lc_shift_right(words, count, places % 32);
    lc_bytes_from_words(number, curve->field_bytes, words);
    litecurve_wipe(words, count * sizeof *words);
}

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

static void load_prime_field(litecurve_core *core, const litecurve_curve *curve) {
    unsigned bits = curve->field_bits;
    size_t count = LC_WORDS_FOR(bits), folding = LC_WORDS_FOR(bits + LC_MONTGOMERY_DIGIT_BITS);
    uint32_t p[MAX_WORDS], power[MAX_WORDS];
    lc_words_from_bytes(p, folding, curve->modulus, curve->field_bytes);
    lc_write_port(core, LC_PORT_MODULUS, 0, p, count);
    write_shifted(core, LC_PORT_ADDER_MODULUS, curve->modulus, bits, LC_MONTGOMERY_HEADROOM_BITS);

    /* Newton's iteration doubles the bits that are right, from three. */
    uint32_t inverse = p[0];
    for (unsigned right = 3; right < LC_MONTGOMERY_DIGIT_BITS; right *= 2) {
        inverse *= 2 - p[0] * inverse;
    }
    uint32_t quotient = (0 - inverse) & DIGIT_MASK;
    lc_write_port(core, LC_PORT_QUOTIENT, 0, &quotient, 1);
    const uint8_t one = 1;
    lc_words_from_bytes(power, folding, &one, 1);
    fold(power, p, folding, quotient);
    lc_write_port(core, LC_PORT_FOLD_ONE, 0, power, count);
    fold(power, p, folding, quotient);
    lc_write_port(core, LC_PORT_FOLD_TWO, 0, power, count);

    /* The core doubles its way from p's top bit to 2^digits * R. */
    unsigned digits =
        (bits + LC_MONTGOMERY_GUARD_BITS + LC_MONTGOMERY_DIGIT_BITS - 1) / LC_MONTGOMERY_DIGIT_BITS;
    digits = at_least(LC_MONTGOMERY_LEAST_DIGITS, digits);
    write_bit(core, LC_PORT_TOP_BIT, bits - 1);
    lc_set_parameter(core, LC_PARAMETER_FIELD_ROUNDS, (LC_MONTGOMERY_DIGIT_BITS + 1) * digits - (bits - 1));

    /* Inversion raises to the power p - 2. */
    unsigned windows = at_least(2, (bits + LC_EXPONENT_WINDOW - 1) / LC_EXPONENT_WINDOW);
    lc_add_small(p, count, -2);
    lc_write_scalar(core, LC_EXPONENT_WORD, p, count);
    lc_set_parameter(core, LC_PARAMETER_EXPONENT_TOP,
                     32 * LC_EXPONENT_WORD + windows * LC_EXPONENT_WINDOW - 1);
    lc_set_parameter(core, LC_PARAMETER_EXPONENT_ROUNDS, windows - 1);
}

static void load_binary_field(litecurve_core *core, const litecurve_curve *curve) {
    lc_write_number(core, curve, LC_PORT_MODULUS, curve->modulus);
    /* The terms of a trace, and of a half-trace. */
    lc_set_parameter(core, LC_PARAMETER_FIELD_ROUNDS, curve->field_bits);
    lc_set_parameter(core, LC_PARAMETER_EXPONENT_ROUNDS, (curve->field_bits + 1) / 2);
}

litecurve_status lc_load_curve(litecurve_core *core, const litecurve_curve *curve) {
    const lc_family *family = lc_family_of(curve);
    lc_set_parameter(core, LC_PARAMETER_FIELD_BITS, curve->field_bits);
    write_bit(core, LC_PORT_UNIT, alignment(curve));
    if (family->binary) {
        load_binary_field(core, curve);
    } else {
        load_prime_field(core, curve);
    }
    for (unsigned i = 0; i < family->coefficients; i++) {
        lc_write_number(core, curve, LC_PORT_COEFFICIENT + i, curve->coefficients + i * curve->field_bytes);
    }
    uint32_t flags =
        lc_run(core, family->binary ? LC_PROGRAM_BINARY_FIELD_SET_UP : LC_PROGRAM_PRIME_FIELD_SET_UP);
    return flags == 0 ? LITECURVE_OK : LITECURVE_CORE_FAULT;
}
