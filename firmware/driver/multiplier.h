/* The constants that a prime multiplier derives from p. The profile's multiplier chooses the file that has
 * them. */
#ifndef LITECURVE_MULTIPLIER_H
#define LITECURVE_MULTIPLIER_H

#include "litecurve_core.h"
#include "presets.h"

/* `p` has `length` bits, in LC_MAX_WORDS words, and the field takes numbers of `bits`. `is_special` says
 * whether lc_special_field knows it. */
void lc_preset_multiplier(lc_presets *presets, const uint32_t *p, unsigned length, unsigned bits,
                          bool is_special);

/* For a multiplier whose R follows the field's length: the core doubles its way from p's top bit to 2^digits
 * * R. */
static inline void lc_preset_doublings(lc_presets *presets, unsigned length, unsigned digits,
                                       unsigned digit_bits) {
    lc_preset_bit(presets, LC_PORT_TOP_BIT, length - 1);
    lc_preset_parameter(presets, LC_PARAMETER_FIELD_ROUNDS, (digit_bits + 1) * digits - (length - 1));
}

#endif
