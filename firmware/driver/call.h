/* A call is a list of steps, each of which may run one program on the core. */
#ifndef LITECURVE_CALL_H
#define LITECURVE_CALL_H

#include "bus.h"
#include "family.h"

#define LC_COUNT(steps) (sizeof(steps) / sizeof *(steps))

/* Both functions return whether they have started a program. A step fails by setting the call's status,
 * and jumps by setting its `next`. */
typedef struct lc_step {
    bool (*begin)(litecurve_call *call);
    bool (*end)(litecurve_call *call, uint32_t flags); /* with the flags of that program */
} lc_step;

/* Takes the core. False if another call has it; `call` has then ended. */
bool lc_open(litecurve_call *call, litecurve_core *core, const litecurve_curve *curve, uint8_t *output);
/* Begins the steps, or only the last if the call has failed already. That one must wipe the core. */
void lc_launch(litecurve_call *call, const lc_step *steps, size_t count);
litecurve_status lc_complete(litecurve_call *call);

/* For the steps. A program that cannot start fails the call. */
bool lc_run(litecurve_call *call, unsigned program);
static inline bool lc_fail(litecurve_call *call, litecurve_status status) {
    call->status = status;
    return false;
}
/* Ends a test whose program has run. */
bool lc_judge(litecurve_call *call, uint32_t flags, litecurve_status if_rejected);
/* Ends a program that raises a flag only after a fault. */
bool lc_end_plainly(litecurve_call *call, uint32_t flags);

/* Loads the curve into a wiped core, and then the element that `input` encodes, if its form and range are
 * right. */
bool lc_begin_loading(litecurve_call *call);
bool lc_end_loading(litecurve_call *call, uint32_t flags);

/* Whether the loaded element is on the curve, if its family has such a test. */
bool lc_begin_equation(litecurve_call *call);
bool lc_end_equation(litecurve_call *call, uint32_t flags);

/* The last step. It wipes the core, and meanwhile the secrets in the call. */
void lc_forget_secrets(litecurve_call *call);
bool lc_begin_wipe(litecurve_call *call);
bool lc_end_wipe(litecurve_call *call, uint32_t flags);

#endif
