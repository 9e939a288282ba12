/* Checks a field and its elements, and notes what the core needs of them. */
#ifndef LITECURVE_FIELD_H
#define LITECURVE_FIELD_H

#include "family.h"
#include "number.h"

/* In a profile with one kind of field this is a constant, and the compiler drops the other kind's code. */
static inline bool lc_is_binary(const litecurve_curve *curve) {
    return LC_PRIME_BITS == 0 || (LC_BINARY_BITS != 0 && lc_family_of(curve)->binary);
}

/* The number has field_words. */
static inline bool lc_in_field(const litecurve_curve *curve, const uint32_t *number) {
    size_t count = curve->field_words;
    return lc_is_binary(curve) ? number[count - 1] <= curve->top_mask : lc_is_less(number, curve->p, count);
}

/* Fills in the sizes, as a prime field has them. */
void lc_size_field(litecurve_curve *curve, unsigned bits);
/* Fills in the field's sizes and p. False unless the modulus has the length that the description claims,
 * and is odd if it is to be a prime. */
bool lc_parse_field(litecurve_curve *curve);
/* Notes what the core's units need of the field. */
void lc_preset_field(litecurve_curve *curve);
/* Notes `count` numbers of field_bytes, for ports that follow each other. False if one is not in the field.
 */
bool lc_preset_numbers(litecurve_curve *curve, unsigned port, const uint8_t *numbers, unsigned count);

#endif
