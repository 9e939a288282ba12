/* The constants that the profile's prime multiplier derives from p. */
#ifndef LITECURVE_MULTIPLIER_H
#define LITECURVE_MULTIPLIER_H

#include "litecurve.h"

/* `p` has `length` bits, in LC_MAX_WORDS words, and the field takes numbers of `bits`. `is_special` says
 * whether the core has a shorter way for it. */
void lc_preset_multiplier(lc_presets *presets, const uint32_t *p, unsigned length, unsigned bits,
                          bool is_special);

#endif
