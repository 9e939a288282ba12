/* A public key, by a comb if the family has one. */
#include "comb.h"
#include "key.h"

static bool begin_multiplying(litecurve_call *call) {
    lc_prepare_key(call, call->method);
    return lc_begin_key(call);
}

/* The check is of the very bytes that leave, or of the words that they are taken from as they are. */
static bool deliver_and_check(litecurve_call *call) {
    if (call->element.tag == LC_TAG_IDENTITY) {
        return lc_fail(call, LITECURVE_BAD_CURVE);
    }
    const lc_encoding *encoding = lc_encoding_of(call->curve);
    if (encoding->compress != NULL) {
        encoding->compress(call->output, &call->element);
        return lc_begin_result_check(call);
    }
    lc_encode(call->output, call->curve, &call->element);
    if (encoding->decode(&call->element, call->curve, call->output) != LITECURVE_OK) {
        return lc_fail(call, LITECURVE_CORE_FAULT);
    }
    return lc_begin_result_check(call);
}

static bool conclude_public(litecurve_call *call, uint32_t flags) {
    (void)lc_end_wipe(call, flags);
    if (call->status != LITECURVE_OK) {
        /* A faulty multiple can give the key away. */
        litecurve_wipe(call->output, call->curve->public_bytes);
    }
    if (call->status == LITECURVE_CORE_FAULT) {
        lc_forget_tables(call->core); /* the fault may lie in one */
    }
    return false;
}

void litecurve_start_public_key(litecurve_call *call, litecurve_core *core, uint8_t *public_key,
                                const litecurve_curve *curve, const uint8_t *private_key) {
    static const lc_step steps[] = {
        {.begin = lc_begin_loading, .end = lc_end_loading},
        {.begin = lc_begin_equation, .end = lc_end_equation},
        {.begin = lc_begin_table_for_key, .end = lc_end_table},
        {.begin = begin_multiplying, .end = lc_end_multiplying},
        {.begin = deliver_and_check, .end = lc_end_plainly},
        {.begin = lc_begin_wipe, .end = conclude_public},
    };
    if (lc_open(call, core, curve, public_key)) {
        call->input = curve->generator;
        lc_take_key(call, private_key);
        lc_launch(call, steps, LC_COUNT(steps));
    }
}

litecurve_status litecurve_public_key(litecurve_core *core, uint8_t *public_key, const litecurve_curve *curve,
                                      const uint8_t *private_key) {
    litecurve_call call;
    litecurve_start_public_key(&call, core, public_key, curve, private_key);
    return lc_complete(&call);
}
