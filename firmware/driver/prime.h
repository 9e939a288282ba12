/* What a prime field's multiplier and inversion need, derived from p. */
#ifndef LITECURVE_PRIME_H
#define LITECURVE_PRIME_H

#include "litecurve.h"

/* p has `length` bits, which may be fewer than the field's numbers. */
void lc_preset_prime_field(litecurve_curve *curve, unsigned length, bool is_special);

#endif
