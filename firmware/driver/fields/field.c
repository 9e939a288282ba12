#include "fields/field.h"

#include "core/bus.h"
#include "fields/multiplier.h"
#include "fields/presets.h"

static void size_field(litecurve_curve *curve, unsigned bits) {
    curve->field_bits = bits;
    curve->field_words = LC_WORDS_FOR(bits);
    curve->top_mask = UINT32_MAX >> (0 - bits) % 32;
    curve->operand_shift = 0;
    curve->result_shift = LC_HEADROOM_BITS;
}

bool lc_parse_field(litecurve_curve *curve) {
    const uint8_t *modulus = curve->modulus;
    size_t size = curve->field_bytes;
    unsigned bits = curve->field_bits;
    size_field(curve, bits);
    if (lc_is_binary(curve)) {
        /* Its elements lie at the top of the word. */
        curve->operand_shift = curve->result_shift = LC_BINARY_BITS - bits;
        return lc_fits(modulus, bits);
    }
    lc_words_from_bytes(curve->p, modulus, size);
    return bits > 1 && modulus[0] != 0 && modulus[size - 1] % 2 == 1 && lc_bit_length(modulus, size) == bits;
}

bool lc_preset_numbers(litecurve_curve *curve, unsigned port, const uint8_t *numbers, unsigned count) {
    uint32_t words[LC_MAX_WORDS];
    size_t used = curve->field_words;
    for (; count > 0; count--, port++, numbers += curve->field_bytes) {
        lc_words_from_bytes(words, numbers, curve->field_bytes);
        if (!lc_in_field(curve, words)) {
            return false;
        }
        words[used] = 0;
        lc_shift_left(words, used + 1, curve->operand_shift % 32);
        lc_preset_port(&curve->presets, port, curve->operand_shift / 32, words, used + 1);
    }
    return true;
}

static void preset_binary_field(litecurve_curve *curve) {
    (void)lc_preset_numbers(curve, LC_PORT_MODULUS, curve->modulus, 1);
    /* The terms of a trace, and of a half-trace. */
    lc_preset_parameter(&curve->presets, LC_PARAMETER_FIELD_ROUNDS, curve->field_bits);
    lc_preset_parameter(&curve->presets, LC_PARAMETER_EXPONENT_ROUNDS, (curve->field_bits + 1) / 2);
}

/* p has `length` bits, which may be fewer than the field's numbers. */
static void preset_prime_field(litecurve_curve *curve, unsigned length, bool is_special) {
    lc_presets *presets = &curve->presets;
    unsigned bits = curve->field_bits;
    size_t count = curve->field_words;
    uint32_t p[LC_MAX_WORDS];
    lc_wipe_words(p, LC_MAX_WORDS);
    lc_copy_words(p, curve->p, count);
    lc_preset_port(presets, LC_PORT_MODULUS, 0, p, count);
    lc_preset_multiplier(presets, p, length, bits, is_special);
    if (!LC_INVERTS_BY_POWER) {
        return;
    }

    /* Inversion raises to the power p - 2. */
    unsigned windows = lc_at_least(2, (bits + LC_EXPONENT_WINDOW - 1) / LC_EXPONENT_WINDOW);
    lc_add_small(p, count, -2);
    lc_preset_scalar(presets, LC_EXPONENT_WORD, p, count);
    lc_preset_parameter(presets, LC_PARAMETER_EXPONENT_TOP,
                        32 * LC_EXPONENT_WORD + windows * LC_EXPONENT_WINDOW - 1);
    lc_preset_parameter(presets, LC_PARAMETER_EXPONENT_ROUNDS, windows - 1);
}

/* The number by which the core knows a field for which it has a shorter way. */
static unsigned special_field(const litecurve_curve *curve) {
#ifdef LC_SPECIAL_FIELDS
    static const struct {
        uint16_t bits;
        bool binary;
        uint8_t number;
        const char *modulus;
    } fields[] = {LC_SPECIAL_FIELDS};
    for (size_t i = 0; i < LC_COUNT(fields); i++) {
        if (fields[i].binary == lc_is_binary(curve) &&
            lc_begins_with(curve, fields[i].bits, fields[i].modulus, 1)) {
            return fields[i].number;
        }
    }
#endif
    return lc_is_binary(curve) ? 0 : LC_FIELD_OF_OTHER_PRIMES;
}

void lc_preset_field(litecurve_curve *curve) {
    lc_preset_parameter(&curve->presets, LC_PARAMETER_FIELD_BITS, curve->field_bits);
    unsigned special = special_field(curve);
    lc_preset_parameter(&curve->presets, LC_PARAMETER_SPECIAL_FIELD, special);
    lc_preset_bit(&curve->presets, LC_PORT_UNIT, curve->operand_shift);
    if (lc_is_binary(curve)) {
        preset_binary_field(curve);
    } else {
        preset_prime_field(curve, curve->field_bits, special != 0);
    }
}

void lc_prepare_prime_field(litecurve_curve *field, const uint32_t *modulus, unsigned length, unsigned bits) {
    size_field(field, bits);
    lc_wipe_words(field->p, LC_PRIME_WORDS);
    lc_copy_words(field->p, modulus, LC_WORDS_FOR(length));
    lc_clear_presets(&field->presets);
    lc_preset_parameter(&field->presets, LC_PARAMETER_FIELD_BITS, bits);
    lc_preset_parameter(&field->presets, LC_PARAMETER_SPECIAL_FIELD, LC_FIELD_OF_OTHER_PRIMES);
    lc_preset_bit(&field->presets, LC_PORT_UNIT, 0);
    preset_prime_field(field, length, false);
}
