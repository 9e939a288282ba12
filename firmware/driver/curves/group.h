/* The subgroup of order n: whether an element lies in it, and the comb that finds its generator's multiples.
 */
#ifndef LITECURVE_GROUP_H
#define LITECURVE_GROUP_H

#include "curves/multiply.h"

/* Whether a key's multiple of an element could lie outside the subgroup. */
static inline bool lc_cofactor_matters(const litecurve_curve *curve) {
    return (curve->cofactor_bytes != 1 || curve->cofactor[0] != 1) &&
           !lc_family_of(curve)->keys->clears_cofactor;
}

/* Resumable. Tests the loaded element, which is on the curve. A quick test is still running when this has
 * ended, so await lc_outcome too. */
litecurve_status lc_start_subgroup_test(litecurve_call *call);

static inline bool lc_has_comb(const litecurve_curve *curve) {
    return LC_HAS_COMB && lc_family_of(curve)->teeth != 0 && curve->n[0] % 2 == 1;
}

/* Whether the family has a comb, and the core no table for this curve. */
bool lc_lacks_table(const litecurve_call *call);
/* Resumable. Sets the call's method for the loaded generator: the comb, or else the default. It makes the
 * comb's table if the core `lacks_table`. */
litecurve_status lc_choose_comb(litecurve_call *call, bool lacks_table);

#endif
