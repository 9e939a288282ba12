#include "prime.h"

#include "bus.h"
#include "multiplier.h"
#include "number.h"
#include "presets.h"

void lc_preset_prime_field(litecurve_curve *curve, unsigned length, bool is_special) {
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
