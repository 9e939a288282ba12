/* What a signature scheme is to the driver, and the steps that the schemes share. Those that return a status
 * are to be awaited. The core computes modulo the order n in a field of its own, on the call's `numbers`. */
#ifndef LITECURVE_SIGNATURE_H
#define LITECURVE_SIGNATURE_H

#include "curves/multiply.h"

typedef struct lc_scheme {
    /* Fills both keys, each by a computation of its own, so that a fault makes them differ. */
    litecurve_status (*prepare_key)(litecurve_core *core, litecurve_signing_key *key,
                                    litecurve_signing_key *again, const litecurve_curve *curve,
                                    const uint8_t *private_key);
    /* The algorithms. A verification must read its `input`, the public key, and its `signature` before it
     * first waits. */
    litecurve_status (*sign)(litecurve_call *call);
    litecurve_status (*verify)(litecurve_call *call);
} lc_scheme;

/* The litecurve_signature_call whose first member is `call`. */
static inline litecurve_signature_call *lc_signature_call(litecurve_call *call) {
    return (litecurve_signature_call *)call;
}

/* Passes the message through the call's first `hash_count` hashes. If it is not at hand, this waits for the
 * caller's parts, for however long, so the core must be wiped. */
litecurve_status lc_hash_message(litecurve_call *call, uint8_t hash_count);

/* A call begins with the field of n that its curve keeps. Once it has its nonce, signing works that out anew,
 * and ROOT too, for the audit to notice a fault in either. */
void lc_prepare_order_again(litecurve_signature_call *state);
/* Loads n's field into a wiped core. */
void lc_start_order(litecurve_call *call);
/* These two wipe the core first. */
litecurve_status lc_switch_to_order(litecurve_call *call);
litecurve_status lc_switch_to_curve(litecurve_call *call, const uint8_t *encoded);

/* Sets two numbers, from `high` on, to the halves of `count` words. It drops what they cannot hold. */
void lc_set_wide(litecurve_signature_call *state, unsigned high, const uint32_t *words, size_t count);
/* Starts the scheme's program for `job`, on the numbers from `first` to `last`. */
void lc_start_on_numbers(litecurve_call *call, unsigned job, unsigned first, unsigned last);
/* The same for a program that gets secrets. It takes all numbers up to `last`, and a random one. */
void lc_start_blinded(litecurve_call *call, unsigned job, unsigned last);
/* Reads that program's results into the numbers from `first` to `last`. */
litecurve_status lc_read_numbers(litecurve_call *call, unsigned first, unsigned last);
/* Sets a number to the wide one in HIGH and LOW, modulo n. */
litecurve_status lc_reduce(litecurve_call *call, unsigned result);

/* For signing. Switches to the curve, and loads its generator and the comb. */
litecurve_status lc_load_generator(litecurve_call *call);
/* Starts NONCE times the generator, blinded. */
void lc_start_multiply_nonce(litecurve_call *call);
/* Tests that the key is undamaged, and on a wiped core that R and S follow from it, from the wide nonce and
 * from the message. */
litecurve_status lc_audit(litecurve_call *call);

/* For verifying. Makes the generator the call's element, and recodes its factor, NONCE. It leaves the core
 * alone, so a program may run meanwhile. */
void lc_prepare_generator(litecurve_call *call);
/* Starts that multiplication, once the core has the curve's table. */
litecurve_status lc_start_multiply_generator(litecurve_call *call);
/* Adds the call's `other` to its element. */
litecurve_status lc_add_other(litecurve_call *call);

#endif
