/* A shared secret. The CPU prepares the key while the core runs the last test of the peer's element. */
#include "key.h"
#include "number.h"
#include "subgroup.h"

static bool test_equation_and_prepare(litecurve_call *call) {
    bool started = lc_begin_equation(call);
    lc_prepare_key(call, lc_default_method(call->curve));
    return started;
}

static bool test_subgroup_and_prepare(litecurve_call *call) {
    bool started = lc_run(call, lc_quick_test(call->curve));
    lc_prepare_key(call, lc_default_method(call->curve));
    return started;
}

static bool end_subgroup(litecurve_call *call, uint32_t flags) {
    return lc_judge(call, flags, LITECURVE_NOT_IN_SUBGROUP);
}

static bool prepare_and_multiply(litecurve_call *call) {
    lc_prepare_key(call, lc_default_method(call->curve));
    return lc_begin_key(call);
}

static bool begin_cofactor(litecurve_call *call) {
    const litecurve_curve *curve = call->curve;
    if (!call->times_cofactor || call->element.tag == LC_TAG_IDENTITY) {
        return false;
    }
    lc_words_from_bytes(call->factor, curve->cofactor, curve->cofactor_bytes);
    lc_encoding_of(curve)->load(call->core, curve, &call->element);
    return lc_begin_factor(call, lc_bit_length(curve->cofactor, curve->cofactor_bytes));
}

static bool check_secret(litecurve_call *call) {
    return call->element.tag == LC_TAG_IDENTITY ? lc_fail(call, LITECURVE_IDENTITY)
                                                : lc_begin_result_check(call);
}

static bool wipe_and_deliver(litecurve_call *call) {
    const litecurve_curve *curve = call->curve;
    call->status = lc_start_wipe(call->core, call->status);
    if (call->status == LITECURVE_OK) {
        lc_encoding_of(curve)->encode(call->output, curve, &call->element, lc_family_of(curve)->genus);
    }
    lc_forget_secrets(call);
    return true;
}

static bool conclude_secret(litecurve_call *call, uint32_t flags) {
    bool is_written = call->status == LITECURVE_OK;
    (void)lc_end_wipe(call, flags);
    if (is_written && call->status != LITECURVE_OK) {
        litecurve_wipe(call->output, call->curve->secret_bytes);
    }
    return false;
}

static const lc_step with_no_cofactor[] = {
    {.begin = lc_begin_loading, .end = lc_end_loading},
    {.begin = test_equation_and_prepare, .end = lc_end_equation},
    {.begin = lc_begin_key, .end = lc_end_multiplying},
    {.begin = check_secret, .end = lc_end_plainly},
    {.begin = wipe_and_deliver, .end = conclude_secret},
};

static const lc_step with_quick_test[] = {
    {.begin = lc_begin_loading, .end = lc_end_loading},
    {.begin = lc_begin_equation, .end = lc_end_equation},
    {.begin = test_subgroup_and_prepare, .end = end_subgroup},
    {.begin = lc_begin_key, .end = lc_end_multiplying},
    {.begin = begin_cofactor, .end = lc_end_multiplying},
    {.begin = check_secret, .end = lc_end_plainly},
    {.begin = wipe_and_deliver, .end = conclude_secret},
};

static const lc_step with_order_test[] = {
    {.begin = lc_begin_loading, .end = lc_end_loading},
    {.begin = lc_begin_equation, .end = lc_end_equation},
    {.begin = lc_begin_beyond_order, .end = lc_end_beyond_order},
    {.begin = lc_begin_twice, .end = lc_end_twice},
    {.begin = prepare_and_multiply, .end = lc_end_multiplying},
    {.begin = begin_cofactor, .end = lc_end_multiplying},
    {.begin = check_secret, .end = lc_end_plainly},
    {.begin = wipe_and_deliver, .end = conclude_secret},
};

void litecurve_start_raw_shared_secret(litecurve_call *call, litecurve_core *core, uint8_t *secret,
                                       const litecurve_curve *curve, const uint8_t *private_key,
                                       const uint8_t *peer, bool times_cofactor) {
    if (!lc_open(call, core, curve, secret)) {
        return;
    }
    call->input = peer;
    call->times_cofactor = times_cofactor;
    if (lc_family_of(curve)->keys->only_signs) {
        call->status = LITECURVE_UNSUPPORTED;
    } else {
        lc_take_key(call, private_key);
    }
    if (call->status != LITECURVE_OK || !lc_cofactor_matters(curve)) {
        lc_launch(call, with_no_cofactor, LC_COUNT(with_no_cofactor));
    } else if (lc_quick_test(curve) != 0) {
        lc_launch(call, with_quick_test, LC_COUNT(with_quick_test));
    } else {
        lc_launch(call, with_order_test, LC_COUNT(with_order_test));
    }
}

litecurve_status litecurve_raw_shared_secret(litecurve_core *core, uint8_t *secret,
                                             const litecurve_curve *curve, const uint8_t *private_key,
                                             const uint8_t *peer, bool times_cofactor) {
    litecurve_call call;
    litecurve_start_raw_shared_secret(&call, core, secret, curve, private_key, peer, times_cofactor);
    return lc_complete(&call);
}
