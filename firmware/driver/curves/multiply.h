/* The steps of a scalar multiplication. Those that return a status are to be awaited. */
#ifndef LITECURVE_MULTIPLY_H
#define LITECURVE_MULTIPLY_H

#include "core/call.h"
#include "curves/family.h"

static inline const lc_method *lc_default_method(const litecurve_curve *curve) {
    const lc_family *family = lc_family_of(curve);
    return &family->methods[curve->surface != NULL ? family->surface_method : LC_METHOD_DEFAULT];
}

/* Starts the family's program for a job that only a fault can fail. */
static inline void lc_start_job(litecurve_call *call, unsigned job) {
    lc_start(call, lc_family_of(call->curve)->programs[job], LITECURVE_CORE_FAULT);
}

/* Whether the loaded element is on the curve, if its family has such a test. */
static inline void lc_start_equation_test(litecurve_call *call) {
    lc_start(call, lc_family_of(call->curve)->programs[LC_JOB_CHECK], LITECURVE_NOT_ON_CURVE);
}

static inline void lc_load_element(litecurve_call *call, const lc_element *element) {
    lc_encoding_of(call->curve)->load(call->core, call->curve, element);
}

/* Loads the curve into a wiped core, and then the call's element. Unless `encoded` is NULL, that is decoded
 * from it, which checks its form and range. */
litecurve_status lc_load_curve(litecurve_call *call, const uint8_t *encoded);

/* Brings a scalar into the method's form. It leaves the core alone, so a test may run meanwhile. `random` is
 * NULL, or what blinds a secret scalar. */
void lc_prepare_scalar(litecurve_call *call, const lc_method *method, const uint32_t *words, unsigned bits,
                       const uint32_t *random);
/* Multiplies the loaded element by that scalar. */
void lc_start_multiply(litecurve_call *call);
/* Both of those, for a public scalar and the default method. */
void lc_start_multiply_by(litecurve_call *call, const uint32_t *words, unsigned bits);
/* Reads the multiple. If the method has met a special case, the complete one finds it first. */
litecurve_status lc_read_multiple(litecurve_call *call, lc_element *result);

bool lc_are_same(const litecurve_curve *curve, const lc_element *a, const lc_element *b);
/* With its tag, in element_bytes. */
void lc_encode(uint8_t *bytes, const litecurve_curve *curve, const lc_element *element);

#endif
