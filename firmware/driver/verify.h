/* The steps that both schemes' verifications have. They find NONCE times the generator plus KEY times a
 * point. */
#ifndef LITECURVE_VERIFY_H
#define LITECURVE_VERIFY_H

#include "scheme.h"

/* Multiplies the loaded point. The result goes to the call's `other`. */
bool lc_begin_key_multiple(litecurve_call *call);
bool lc_end_key_multiple(litecurve_call *call, uint32_t flags);

/* Makes the generator the call's element, and recodes its factor. It leaves the core alone, so a program may
 * run meanwhile. */
void lc_take_generator(litecurve_call *call);
/* Two steps, whose result is the call's element. lc_end_table and lc_end_multiplying end them. */
bool lc_load_generator(litecurve_call *call);
bool lc_begin_generator_multiple(litecurve_call *call);

/* Adds `other` to the element. */
bool lc_begin_sum(litecurve_call *call);
bool lc_end_sum(litecurve_call *call, uint32_t flags);

#endif
