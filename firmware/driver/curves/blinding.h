/* Hides a private key k behind k + r n, and an element behind scaled coordinates. */
#ifndef LITECURVE_BLINDING_H
#define LITECURVE_BLINDING_H

#include "litecurve.h"

/* The length of r, as far as the core has room for it. */
unsigned lc_blinding_bits(const litecurve_curve *curve, unsigned order_bits);

/* The random words of one attempt: its r, or the mask of a key that cannot be blinded. */
const uint32_t *lc_blinder(const litecurve_curve *curve, const uint32_t *random, unsigned attempt);

/* Adds r n to a key of key_words, and sets as many words above them as r has. A fallback is attempt 1, and
 * gets another r from `random`. */
void lc_blind_scalar(uint32_t *key, const litecurve_curve *curve, const uint32_t *random, unsigned attempt);
/* Adds n to an even scalar of `count` words. A blinded scalar does not grow by that, as r is longer than the
 * run of ones at n's top. */
void lc_make_odd(uint32_t *scalar, size_t count, const litecurve_curve *curve);
void lc_blind_coordinates(litecurve_core *core, const litecurve_curve *curve, const uint32_t *random);

#endif
