/* Multiples of the generator by a comb, for which the core keeps a table. */
#ifndef LITECURVE_COMB_H
#define LITECURVE_COMB_H

#include "call.h"

/* A step for the loaded generator. It sets the call's method: the comb if it `may` and the family has one,
 * and else the default. It makes the table if the core lacks it. */
bool lc_begin_table(litecurve_call *call, bool may);
bool lc_end_table(litecurve_call *call, uint32_t flags);
/* The same for a secret scalar, which a comb takes only blinded. */
bool lc_begin_table_for_key(litecurve_call *call);

#endif
