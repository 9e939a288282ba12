#include "call.h"

#include "number.h"

bool lc_open(litecurve_call *call, litecurve_core *core, const litecurve_curve *curve, uint8_t *output) {
    call->step = NULL;
    call->is_waiting = false;
    if (core->is_taken) {
        return lc_fail(call, LITECURVE_CORE_TAKEN);
    }
    core->is_taken = true;
    call->core = core;
    call->random = core->random;
    core->random = NULL;
    call->curve = curve;
    call->output = output;
    call->status = LITECURVE_OK;
    call->key_words = call->recoded.count = 0;
    lc_begin(core);
    return true;
}

static void begin_next(litecurve_call *call, const lc_step *step) {
    for (;; step = call->next) {
        step = call->status == LITECURVE_OK ? step : call->last;
        call->next = step + 1;
        if (step->begin(call)) {
            call->step = step;
            return;
        }
    }
}

void lc_launch(litecurve_call *call, const lc_step *steps, size_t count) {
    call->last = steps + count - 1;
    begin_next(call, steps);
}

litecurve_status litecurve_poll(litecurve_call *call) {
    uint32_t flags;
    while (call->step != NULL && !call->is_waiting && lc_has_ended(call->core, &flags)) {
        const lc_step *step = call->step;
        if (step->end(call, flags)) {
            continue;
        }
        if (step != call->last) {
            begin_next(call, call->next);
        } else {
            call->step = NULL;
            call->core->is_taken = false;
        }
    }
    if (call->is_waiting) {
        return LITECURVE_WANTS_MESSAGE;
    }
    return call->step != NULL ? LITECURVE_PENDING : call->status;
}

litecurve_status lc_complete(litecurve_call *call) {
    litecurve_status status;
    while ((status = litecurve_poll(call)) == LITECURVE_PENDING) {
        lc_sleep(call->core);
    }
    return status;
}

bool lc_run(litecurve_call *call, unsigned program) {
    return lc_start(call->core, program) || lc_fail(call, LITECURVE_CORE_FAULT);
}

bool lc_judge(litecurve_call *call, uint32_t flags, litecurve_status if_rejected) {
    return flags != 0 && lc_fail(call, flags == LC_FLAG_REJECTED ? if_rejected : LITECURVE_CORE_FAULT);
}

bool lc_end_plainly(litecurve_call *call, uint32_t flags) {
    return lc_judge(call, flags, LITECURVE_CORE_FAULT);
}

bool lc_begin_loading(litecurve_call *call) {
    const litecurve_curve *curve = call->curve;
    const lc_family *family = lc_family_of(curve);
    lc_write_presets(call->core, &curve->presets);
    if (curve->surface != NULL) {
        lc_write_ports(call->core, curve, LC_PORT_SURFACE, curve->surface, LC_SURFACE_PORTS);
    }
    if (!lc_run(call, family->programs[LC_JOB_SET_UP])) {
        return false;
    }
    if (call->input != NULL) {
        call->status = family->encoding->decode(&call->element, curve, call->input);
    }
    return true;
}

bool lc_end_loading(litecurve_call *call, uint32_t flags) {
    if (flags != 0) {
        return lc_fail(call, LITECURVE_CORE_FAULT);
    }
    if (call->status == LITECURVE_OK) {
        lc_encoding_of(call->curve)->load(call->core, call->curve, &call->element);
    }
    return false;
}

bool lc_begin_equation(litecurve_call *call) {
    unsigned program = lc_family_of(call->curve)->programs[LC_JOB_CHECK];
    return program != 0 && lc_run(call, program);
}

bool lc_end_equation(litecurve_call *call, uint32_t flags) {
    return lc_judge(call, flags, LITECURVE_NOT_ON_CURVE);
}

void lc_forget_secrets(litecurve_call *call) {
    lc_wipe_words(call->key, call->key_words);
    lc_wipe_words(call->recoded.words, call->recoded.count);
    lc_wipe_words(call->element.words, LC_ELEMENT_WORDS);
}

bool lc_begin_wipe(litecurve_call *call) {
    call->status = lc_start_wipe(call->core, call->status);
    lc_forget_secrets(call);
    return true;
}

bool lc_end_wipe(litecurve_call *call, uint32_t flags) {
    call->status = lc_finish_wipe(call->core, flags, call->status);
    return false;
}
