/* What the two calls on a private key share. */
#ifndef LITECURVE_KEY_H
#define LITECURVE_KEY_H

#include "multiply.h"

/* Reads the key into the call, or fails it. */
void lc_take_key(litecurve_call *call, const uint8_t *private_key);
/* As lc_prepare and lc_begin_method, with the countermeasures. */
void lc_prepare_key(litecurve_call *call, const lc_method *method);
bool lc_begin_key(litecurve_call *call);

/* Tests the CPU's own copy of the result, from which the bytes that leave are taken as they are. */
bool lc_begin_result_check(litecurve_call *call);

#endif
