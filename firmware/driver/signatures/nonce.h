/* The further steps of the schemes that draw their nonce, ECDSA and qDSA. Their key is a bare scalar. */
#ifndef LITECURVE_NONCE_H
#define LITECURVE_NONCE_H

#include "signatures/signature.h"

litecurve_status lc_prepare_plain_key(litecurve_core *core, litecurve_signing_key *key,
                                      litecurve_signing_key *again, const litecurve_curve *curve,
                                      const uint8_t *private_key);
/* Puts as many of the digest's first bits as a key has into SECOND. A digest cannot come in parts. */
litecurve_status lc_take_digest(litecurve_signature_call *state);
/* Into HIGH and LOW, from the call's `attempt`, its random words, the key and SECOND. */
void lc_draw_wide_nonce(litecurve_signature_call *state);

/* Resumable. Without the guard, a flipped bit can give another multiple that is on the curve too. So this
 * finds the call's element once more, with random numbers of its own. */
static inline litecurve_status lc_multiply_nonce_again(litecurve_call *call) {
    RESUMABLE(call) {
        call->random += litecurve_random_words(call->curve);
        lc_start_multiply_nonce(call);
        AWAIT(lc_read_multiple(call, &call->other));
    }
    return lc_are_same(call->curve, &call->element, &call->other) ? LITECURVE_OK : LITECURVE_CORE_FAULT;
}

#endif
