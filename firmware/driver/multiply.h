/* The steps of a scalar multiplication. */
#ifndef LITECURVE_MULTIPLY_H
#define LITECURVE_MULTIPLY_H

#include "call.h"
#include "scalar.h"

static inline const lc_method *lc_default_method(const litecurve_curve *curve) {
    const lc_family *family = lc_family_of(curve);
    return &family->methods[curve->surface != NULL ? family->surface_method : LC_METHOD_DEFAULT];
}

static inline const lc_method *lc_complete_method(const litecurve_curve *curve) {
    return &lc_family_of(curve)->methods[lc_family_of(curve)->fallback];
}

static inline void lc_set_scalar(litecurve_call *call, const uint32_t *words, unsigned bits,
                                 const uint32_t *random) {
    call->scalar.words = words;
    call->scalar.bits = bits;
    call->scalar.random = random;
}

/* Brings the call's `scalar` into the method's form. It leaves the core alone, so a test may run meanwhile.
 */
void lc_prepare(litecurve_call *call, const lc_method *method);
/* Multiplies the loaded element by that. */
bool lc_begin_method(litecurve_call *call);
/* Both of those, for the public number in the call's `factor`. */
bool lc_begin_factor(litecurve_call *call, unsigned bits);
/* Starts the complete method if this one met a special case, and else reads the result. */
bool lc_end_method(litecurve_call *call, uint32_t flags, lc_element *result);
/* The same, with the result in place of the call's element. */
bool lc_end_multiplying(litecurve_call *call, uint32_t flags);

bool lc_are_same(const litecurve_curve *curve, const lc_element *a, const lc_element *b);
/* With its tag, in element_bytes. */
void lc_encode(uint8_t *bytes, const litecurve_curve *curve, const lc_element *element);

#endif
