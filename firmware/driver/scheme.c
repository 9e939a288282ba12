#include "scheme.h"

#include "number.h"
#include "sha512.h"

bool lc_open_signature(litecurve_signature_call *whole, litecurve_core *core, const litecurve_curve *curve,
                       uint8_t *output, const uint8_t *message, size_t size) {
    litecurve_call *call = &whole->call;
    if (!lc_open(call, core, curve, output)) {
        return false;
    }
    call->input = NULL;
    whole->message = message;
    whole->size = size;
    whole->hash_count = 0;
    if (!LC_SIGNS || curve->signature_bytes == 0) {
        call->status = curve->private_bytes == 0 ? LITECURVE_NO_ORDER : LITECURVE_UNSUPPORTED;
        return true;
    }
    lc_prepare_order(whole);
    if (!lc_scheme_of(curve)->take_message(whole)) {
        call->status = LITECURVE_UNSUPPORTED;
    }
    return true;
}

static void read_part(litecurve_signature_call *whole, const uint8_t *part, size_t size) {
    for (unsigned i = 0; i < whole->hash_count; i++) {
        lc_sha512_add(&whole->hashes[i], part, size);
    }
    whole->unread -= size;
    whole->call.is_waiting = whole->unread != 0;
}

bool lc_begin_reading(litecurve_call *call) {
    litecurve_signature_call *whole = lc_whole(call);
    whole->unread = whole->size;
    read_part(whole, whole->message, whole->message != NULL ? whole->size : 0);
    return call->is_waiting;
}

bool lc_end_reading(litecurve_call *call, uint32_t flags) {
    (void)call;
    (void)flags; /* no program has run */
    return false;
}

void litecurve_cancel(litecurve_signature_call *whole) {
    if (whole->call.is_waiting) {
        whole->call.is_waiting = false;
        whole->call.status = LITECURVE_MESSAGE_CHANGED;
    }
}

void litecurve_give(litecurve_signature_call *whole, const uint8_t *part, size_t size) {
    if (whole->call.is_waiting && size <= whole->unread) {
        read_part(whole, part, size);
    } else {
        litecurve_cancel(whole);
    }
}

bool lc_begin_closing(litecurve_call *call) {
    litecurve_signature_call *whole = lc_whole(call);
    bool started = lc_begin_wipe(call);
    lc_wipe_words(whole->numbers[0], LC_NUMBERS * LC_PRIME_WORDS);
    if (whole->is_signing) {
        lc_wipe_words(whole->random, LC_COUNT(whole->random));
        lc_wipe_words(call->other.words, LC_ELEMENT_WORDS);
        litecurve_wipe(whole->prefix, sizeof whole->prefix);
    }
    if (call->status != LITECURVE_OK) { /* a hash that was finished has wiped itself */
        litecurve_wipe(whole->hashes, sizeof whole->hashes);
    }
    return started;
}

bool lc_end_closing(litecurve_call *call, uint32_t flags) {
    (void)lc_end_wipe(call, flags);
    if (call->status != LITECURVE_OK && call->output != NULL) {
        litecurve_wipe(call->output, call->curve->signature_bytes);
    }
    if (call->status == LITECURVE_CORE_FAULT) {
        lc_forget_tables(call->core); /* the fault may lie in one */
    }
    return false;
}

litecurve_status lc_complete_alone(litecurve_signature_call *whole) {
    if (lc_complete(&whole->call) == LITECURVE_WANTS_MESSAGE) {
        litecurve_cancel(whole);
    }
    return lc_complete(&whole->call);
}
