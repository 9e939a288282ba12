/* What the calls on a private key share. */
#ifndef LITECURVE_PRIVATE_KEY_H
#define LITECURVE_PRIVATE_KEY_H

#include "curves/multiply.h"

/* Reads the key into the call. It refuses one that the call has no random numbers to blind. */
litecurve_status lc_take_key(litecurve_call *call, const uint8_t *private_key);

/* lc_prepare_scalar, for a key or a nonce. */
static inline void lc_prepare_secret(litecurve_call *call, const lc_method *method, const uint32_t *scalar) {
    lc_prepare_scalar(call, method, scalar, call->curve->private_bits, call->random);
}

/* Tests that the CPU's own copy of the result, the call's element, is on the curve. */
void lc_start_result_check(litecurve_call *call);

/* litecurve_public_key, for a key that is a scalar already. */
litecurve_status lc_public_key_of_scalar(litecurve_core *core, uint8_t *public_key,
                                         const litecurve_curve *curve, const uint32_t *scalar,
                                         bool is_repeat);

#endif
