#include "fields/field.h"

#include "core/bus.h"
#include "fields/multiplier.h"
#include "fields/presets.h"

/* Two numbers of this length hold a hash. */
#define LEAST_ORDER_BITS (LC_PRIME_BITS < 256 ? LC_PRIME_BITS : 256u)

static void size_field(lc_field *field, unsigned bits) {
    field->bits = bits;
    field->words = LC_WORDS_FOR(bits);
    field->top_mask = UINT32_MAX >> (0 - bits) % 32;
    field->operand_shift = 0;
    field->result_shift = LC_HEADROOM_BITS;
    lc_clear_presets(&field->presets);
}

bool lc_parse_field(litecurve_curve *curve) {
    const uint8_t *modulus = curve->modulus;
    size_t size = curve->field_bytes;
    unsigned bits = curve->field.bits;
    size_field(&curve->field, bits);
    if (lc_is_binary(curve)) {
        /* Its elements lie at the top of the word. */
        curve->field.operand_shift = curve->field.result_shift = LC_BINARY_BITS - bits;
        return lc_fits(modulus, bits);
    }
    lc_words_from_bytes(curve->p, modulus, size);
    return bits > 1 && modulus[0] != 0 && modulus[size - 1] % 2 == 1 && lc_bit_length(modulus, size) == bits;
}

bool lc_preset_numbers(litecurve_curve *curve, unsigned port, const uint8_t *numbers, unsigned count) {
    uint32_t words[LC_MAX_WORDS];
    size_t used = curve->field.words;
    for (; count > 0; count--, port++, numbers += curve->field_bytes) {
        lc_words_from_bytes(words, numbers, curve->field_bytes);
        if (!lc_in_field(curve, words)) {
            return false;
        }
        words[used] = 0;
        lc_shift_left(words, used + 1, curve->field.operand_shift % 32);
        lc_preset_port(&curve->field.presets, port, curve->field.operand_shift / 32, words, used + 1);
    }
    return true;
}

static void preset_binary_field(litecurve_curve *curve) {
    (void)lc_preset_numbers(curve, LC_PORT_MODULUS, curve->modulus, 1);
    /* The terms of a trace, and of a half-trace. */
    lc_preset_parameter(&curve->field.presets, LC_PARAMETER_FIELD_ROUNDS, curve->field.bits);
    lc_preset_parameter(&curve->field.presets, LC_PARAMETER_EXPONENT_ROUNDS, (curve->field.bits + 1) / 2);
}

/* p has `length` bits, which may be fewer than the field's numbers. */
static void preset_prime_field(lc_field *field, const uint32_t *modulus, unsigned length, bool is_special) {
    lc_presets *presets = &field->presets;
    unsigned bits = field->bits;
    size_t count = field->words;
    uint32_t p[LC_MAX_WORDS];
    lc_wipe_words(p, LC_MAX_WORDS);
    lc_copy_words(p, modulus, count);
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
    if (LC_ONLY_FIELD_BITS) {
        lc_preset_bit(&curve->field.presets, LC_PORT_UNIT, 0);
        return;
    }
    lc_preset_parameter(&curve->field.presets, LC_PARAMETER_FIELD_BITS, curve->field.bits);
    unsigned special = special_field(curve);
    lc_preset_parameter(&curve->field.presets, LC_PARAMETER_SPECIAL_FIELD, special);
    lc_preset_bit(&curve->field.presets, LC_PORT_UNIT, curve->field.operand_shift);
    if (lc_is_binary(curve)) {
        preset_binary_field(curve);
    } else {
        preset_prime_field(&curve->field, curve->p, curve->field.bits, special != 0);
    }
}

void lc_prepare_order_field(lc_field *field, const litecurve_curve *curve) {
    unsigned length = lc_bit_length(curve->order, curve->order_bytes);
    size_field(field, lc_at_least(LEAST_ORDER_BITS, lc_at_least(curve->field.bits, length)));
    lc_preset_parameter(&field->presets, LC_PARAMETER_FIELD_BITS, field->bits);
    lc_preset_parameter(&field->presets, LC_PARAMETER_SPECIAL_FIELD, LC_FIELD_OF_OTHER_PRIMES);
    lc_preset_bit(&field->presets, LC_PORT_UNIT, 0);
    preset_prime_field(field, curve->n, length, false);
}
