/* What a signature scheme is to the driver, and what signing and verifying share. */
#ifndef LITECURVE_SCHEME_H
#define LITECURVE_SCHEME_H

#include "order.h"

typedef void lc_action(litecurve_signature_call *whole);

typedef struct lc_scheme {
    /* Takes what it needs of the message at the call's start. False if the message must not come in parts. */
    bool (*take_message)(litecurve_signature_call *whole);

    /* The members of a signing key besides its scalar. NULL if it has none. */
    litecurve_status (*complete_key)(litecurve_core *core, litecurve_signing_key *key,
                                     const litecurve_curve *curve, const uint8_t *private_key);
    /* Signing reads the message after each `begin`. The first `end` gives the wide nonce. The second gives
     * the numbers FIRST and SECOND, from the nonce's multiple in the call's element. */
    lc_action *begin_nonce, *end_nonce, *begin_challenge, *end_challenge;
    lc_action *write_signature;

    /* Checks the form and the ranges of both, and takes them into the call. */
    litecurve_status (*take_claim)(litecurve_signature_call *whole, const uint8_t *public_key,
                                   const uint8_t *signature);
    const lc_step *verifying;
    size_t verifying_count;
} lc_scheme;

static inline const lc_scheme *lc_scheme_of(const litecurve_curve *curve) {
    return lc_family_of(curve)->scheme;
}

/* As lc_open. It fails the call if the curve does not sign. */
bool lc_open_signature(litecurve_signature_call *whole, litecurve_core *core, const litecurve_curve *curve,
                       uint8_t *output, const uint8_t *message, size_t size);
/* A step that passes the whole message through the call's hashes, or waits until the caller has given it. */
bool lc_begin_reading(litecurve_call *call);
bool lc_end_reading(litecurve_call *call, uint32_t flags);
/* The last step. */
bool lc_begin_closing(litecurve_call *call);
bool lc_end_closing(litecurve_call *call, uint32_t flags);

/* For a blocking call, whose caller could give no part of a message. */
litecurve_status lc_complete_alone(litecurve_signature_call *whole);

#endif
