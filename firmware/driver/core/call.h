/* A call is one function, its algorithm, which reads from top to bottom. Where it must wait for the core it
 * returns, and litecurve_poll resumes it there:
 *
 *     RESUMABLE(call) {
 *         lc_start(call, program, LITECURVE_NOT_ON_CURVE);
 *         work_meanwhile();
 *         AWAIT(lc_outcome(call));
 *     }
 *     return LITECURVE_OK;
 *
 * Each resumption runs the lines above RESUMABLE again, and keeps no other local variable. However the
 * algorithm ends, the poll then wipes the core and the call's secrets, and after a failure the output too. */
#ifndef LITECURVE_CALL_H
#define LITECURVE_CALL_H

#include "core/bus.h"

/* Returns the step's status, unless that is LITECURVE_OK. */
#define TRY(step)                                                                                            \
    do {                                                                                                     \
        litecurve_status tried = (step);                                                                     \
        if (tried != LITECURVE_OK) {                                                                         \
            return tried;                                                                                    \
        }                                                                                                    \
    } while (0)

/* As TRY, for a step that may have to wait, such as another resumable function. Each resumption evaluates the
 * step again, until it has ended. */
#define AWAIT(step)                                                                                          \
    while ((awaited = (step)) != LITECURVE_OK) {                                                             \
        place = LC_PLACE;                                                                                    \
        goto suspend;                                                                                        \
    case LC_PLACE:;                                                                                          \
    }

/* Jumps to the AWAIT at which the function was suspended, if it was. The call's `awaiting` is a stack with a
 * byte for each suspended function, so they nest at most four deep. A byte that names no AWAIT is a fault. */
// clang-format off
#ifdef LC_CPPCHECK /* which cannot parse an `else` in a switch without braces */
#define RESUMABLE(call) litecurve_status awaited; unsigned place = (call)->awaiting; \
    if (0) { suspend: (call)->awaiting = place; return awaited; } switch (place) case 0:
#else
#define RESUMABLE(call) \
    litecurve_status awaited = LITECURVE_CORE_FAULT; \
    unsigned place = (call)->awaiting & 0xff; \
    (call)->awaiting >>= 8; \
    switch (place) default: if (place != 0) { \
    suspend: \
        (call)->awaiting = (call)->awaiting << 8 | place; \
        return awaited; \
    } else
#endif
// clang-format on
#define LC_PLACE (__LINE__ % 255 + 1)

/* Takes the core. False if another call has it; `call` has then ended. */
bool lc_open(litecurve_call *call, litecurve_core *core, const litecurve_curve *curve, uint8_t *output);
/* Begins the call's algorithm, or fails the call with what the check of its arguments found. */
void lc_launch(litecurve_call *call, litecurve_status checked);
/* Polls and sleeps, for a call that blocks. */
litecurve_status lc_complete(litecurve_call *call);

/* The CPU may work while a program runs, but the core ignores writes. Program 0 stands for none, and
 * succeeds. */
void lc_start(litecurve_call *call, unsigned program, litecurve_status if_rejected);
/* Of that program. Any flag but REJECTED is a fault. */
litecurve_status lc_outcome(litecurve_call *call);
/* The same, for an algorithm that reads the call's `flags` itself. */
litecurve_status lc_ended(litecurve_call *call);

/* The core must be wiped before it takes another field. Await lc_outcome. */
void lc_start_core_wipe(litecurve_call *call);

#endif
