/* Checks a field and its elements, and notes what the core needs of them. */
#ifndef LITECURVE_FIELD_H
#define LITECURVE_FIELD_H

#include "core/number.h"
#include "litecurve_core.h"

/* In a profile with one kind of field this is a constant, and the compiler drops the other kind's code. */
static inline bool lc_is_binary(const litecurve_curve *curve) {
    return LC_PRIME_BITS == 0 || (LC_BINARY_BITS != 0 && curve->is_binary);
}

/* The number has the field's words. */
static inline bool lc_in_field(const litecurve_curve *curve, const uint32_t *number) {
    size_t count = curve->field.words;
    return lc_is_binary(curve) ? number[count - 1] <= curve->field.top_mask
                               : lc_is_less(number, curve->p, count);
}

/* Whether the description begins with these `count` numbers: the modulus, and then the coefficients. */
static inline bool lc_begins_with(const litecurve_curve *curve, unsigned bits, const char *numbers,
                                  unsigned count) {
    return curve->field.bits == bits &&
           lc_is_equal(curve->modulus, (const uint8_t *)numbers, count * curve->field_bytes);
}

/* Fills in the field's sizes and p. False unless the modulus has the length that the description claims,
 * and is odd if it is to be a prime. */
bool lc_parse_field(litecurve_curve *curve);
/* Notes what the core's units need of the field. */
void lc_preset_field(litecurve_curve *curve);
/* Makes `field` the integers modulo an odd n. Its numbers are as long as p too, so that it takes a
 * coordinate. */
void lc_prepare_order_field(lc_field *field, const litecurve_curve *curve);
/* Notes `count` numbers of field_bytes, for ports that follow each other. False if one is not in the field.
 */
bool lc_preset_numbers(litecurve_curve *curve, unsigned port, const uint8_t *numbers, unsigned count);

#endif
