/* Multiples of the generator by a comb, for which the core keeps a table. */
#ifndef LITECURVE_COMB_H
#define LITECURVE_COMB_H

#include "call.h"

static inline bool lc_has_comb(const litecurve_curve *curve) {
    return LC_HAS_COMB && lc_family_of(curve)->teeth != 0 && curve->n[0] % 2 == 1;
}

/* Whether the family has a comb, and the core no table for this curve. */
bool lc_lacks_table(const litecurve_call *call);
/* A step for the loaded generator. It sets the call's method: the comb if it `may` and the family has one,
 * and else the default. It makes the comb's table if that `is_lacking`. */
bool lc_begin_table(litecurve_call *call, bool may, bool is_lacking);
bool lc_end_table(litecurve_call *call, uint32_t flags);
/* The same for a secret scalar, which a comb takes only blinded. */
bool lc_begin_table_for_key(litecurve_call *call);

#endif
