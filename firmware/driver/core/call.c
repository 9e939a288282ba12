#include "core/call.h"

#include "core/number.h"

/* Most programs end within this many readings of the status, which is sooner than a call is resumed. */
#define BRIEF_POLLS 24u

bool lc_open(litecurve_call *call, litecurve_core *core, const litecurve_curve *curve, uint8_t *output) {
    if (core->is_taken) {
        call->core = NULL;
        call->status = LITECURVE_CORE_TAKEN;
        return false;
    }
    core->is_taken = true;
    call->core = core;
    call->random = core->random;
    core->random = NULL;
    call->curve = curve;
    call->output = output;
    call->is_running = call->is_closing = call->is_repeat = false;
    call->awaiting = 0;
    call->forget = NULL;
    call->output_bytes = call->key_words = call->recoded.count = 0;
    lc_begin(core);
    return true;
}

void lc_launch(litecurve_call *call, litecurve_status checked) {
    call->status = checked == LITECURVE_OK ? LITECURVE_PENDING : checked;
    (void)litecurve_poll(call);
}

static void start_closing(litecurve_call *call) {
    call->status = lc_start_wipe(call->core, call->status);
    call->is_running = call->is_closing = true;
    lc_wipe_words(call->key, call->key_words);
    lc_wipe_words(call->recoded.words, call->recoded.count);
    lc_wipe_words(call->element.words, LC_ELEMENT_WORDS);
    if (LC_SIGNS && call->forget != NULL) {
        call->forget(call);
    }
}

static void finish_closing(litecurve_call *call) {
    litecurve_core *core = call->core;
    call->status = lc_finish_wipe(core, call->flags, call->status);
    if (call->status != LITECURVE_OK) {
        litecurve_wipe(call->output, call->output_bytes); /* a faulty result can give the key away */
    }
    if (call->status == LITECURVE_CORE_FAULT) {
        lc_forget_tables(core); /* the fault may lie in one */
    }
    core->is_taken = false;
    call->core = NULL;
}

litecurve_status litecurve_poll(litecurve_call *call) {
    while (call->core != NULL) {
        TRY(lc_ended(call));
        if (call->status == LITECURVE_PENDING) {
            litecurve_status status = call->algorithm(call);
            if (status == LITECURVE_WANTS_MESSAGE) {
                return status;
            }
            call->status = status;
        } else if (!call->is_closing) {
            start_closing(call);
        } else {
            finish_closing(call);
        }
    }
    return call->status;
}

litecurve_status lc_complete(litecurve_call *call) {
    litecurve_status status;
    while ((status = litecurve_poll(call)) == LITECURVE_PENDING) {
        lc_sleep(call->core);
    }
    return status;
}

static void start(litecurve_call *call, unsigned program, litecurve_status if_rejected) {
    call->is_running = lc_start_program(call->core, program);
    call->flags = LC_REFUSED;
    call->if_rejected = if_rejected;
}

void lc_start(litecurve_call *call, unsigned program, litecurve_status if_rejected) {
    call->flags = 0;
    if (program != 0) {
        start(call, program, if_rejected);
    }
}

litecurve_status lc_ended(litecurve_call *call) {
    if (call->is_running && !lc_has_ended(call->core, &call->flags)) {
        return LITECURVE_PENDING;
    }
    call->is_running = false;
    return LITECURVE_OK;
}

litecurve_status lc_outcome(litecurve_call *call) {
    for (unsigned polls = 1; lc_ended(call) == LITECURVE_PENDING; polls++) {
        if (polls == BRIEF_POLLS) {
            return LITECURVE_PENDING;
        }
    }
    return call->flags == 0                  ? LITECURVE_OK
           : call->flags == LC_FLAG_REJECTED ? call->if_rejected
                                             : LITECURVE_CORE_FAULT;
}

void lc_start_core_wipe(litecurve_call *call) {
    lc_leave_field(call->core);
    start(call, LC_PROGRAM_WIPE, LITECURVE_CORE_FAULT);
}
