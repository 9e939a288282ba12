/* Arithmetic modulo the order n. The core does it in a field of its own, on the numbers of a signature's
 * call. */
#ifndef LITECURVE_ORDER_H
#define LITECURVE_ORDER_H

#include "call.h"

/* Every step of a signature's call gets the `call` at the start of it. */
static inline litecurve_signature_call *lc_whole(litecurve_call *call) {
    return (litecurve_signature_call *)call;
}

/* Whether n is a modulus that the core takes. */
bool lc_order_fits(const litecurve_curve *curve);
/* Prepares the call's `order` and `numbers`. */
void lc_prepare_order(litecurve_signature_call *whole);
/* Sets two numbers, from `high` on, to the halves of `count` words. It drops what they cannot hold. */
void lc_split_wide(litecurve_signature_call *whole, unsigned high, const uint32_t *words, size_t count);

/* A step that wipes the core between two fields, and one that loads n's. lc_end_plainly ends each. */
bool lc_begin_switch(litecurve_call *call);
bool lc_begin_order(litecurve_call *call);

/* Runs the scheme's program for `job` on the numbers from `first` to `last`. */
bool lc_run_on_numbers(litecurve_call *call, unsigned job, unsigned first, unsigned last);
bool lc_begin_reducing(litecurve_call *call);
/* Takes a program's results as the numbers from `first` to `last`. */
bool lc_take_numbers(litecurve_call *call, uint32_t flags, unsigned first, unsigned last);

#endif
