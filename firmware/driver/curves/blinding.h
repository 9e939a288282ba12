/* Hides a private key k behind k + r n, and an element behind scaled coordinates. */
#ifndef LITECURVE_BLINDING_H
#define LITECURVE_BLINDING_H

#include "litecurve.h"

/* The length of r, for an n of `bits` bits. `room` is the most that the core has for it. */
unsigned lc_blinding_bits(const uint32_t *n, unsigned bits, unsigned room);

/* The random words of one attempt: its r, or the mask of a key that cannot be blinded. */
const uint32_t *lc_blinder(const litecurve_curve *curve, const uint32_t *random, unsigned attempt);

/* Adds r n to a key of key_words, and sets as many words above them as r has. A fallback is attempt 1, and
 * gets another r from `random`. */
void lc_blind_scalar(uint32_t *key, const litecurve_curve *curve, const uint32_t *random, unsigned attempt);
/* Adds n to an even scalar of `count` words. No r is all ones, so a blinded scalar does not grow by that. */
void lc_make_odd(uint32_t *scalar, size_t count, const litecurve_curve *curve);
void lc_blind_coordinates(litecurve_core *core, const litecurve_curve *curve, const uint32_t *random);

#endif
