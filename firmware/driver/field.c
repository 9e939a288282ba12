#include "field.h"

#include "bus.h"
#include "presets.h"
#include "prime.h"
#include "special.h"

void lc_size_field(litecurve_curve *curve, unsigned bits) {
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
    lc_size_field(curve, bits);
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

void lc_preset_field(litecurve_curve *curve) {
    lc_preset_parameter(&curve->presets, LC_PARAMETER_FIELD_BITS, curve->field_bits);
    unsigned special = lc_special_field(curve);
    lc_preset_parameter(&curve->presets, LC_PARAMETER_SPECIAL_FIELD, special);
    lc_preset_bit(&curve->presets, LC_PORT_UNIT, curve->operand_shift);
    if (lc_is_binary(curve)) {
        preset_binary_field(curve);
    } else {
        lc_preset_prime_field(curve, curve->field_bits, special != 0);
    }
}
