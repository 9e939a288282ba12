/* A signature in either scheme: a nonce, its multiple of the generator, the response, and an audit of that.
 */
#include "comb.h"
#include "key.h"
#include "number.h"
#include "scheme.h"

/* ECDSA needs another nonce if r or s is zero, which happens only in a tiny group. */
#define MAX_NONCES 64u

litecurve_status litecurve_prepare_signing_key(litecurve_core *core, litecurve_signing_key *key,
                                               const litecurve_curve *curve, const uint8_t *private_key) {
    litecurve_status status = curve->private_bytes == 0 ? LITECURVE_NO_ORDER : LITECURVE_UNSUPPORTED;
    litecurve_wipe(key, sizeof *key);
    if (LC_SIGNS && curve->signature_bytes != 0) {
        const lc_scheme *scheme = lc_scheme_of(curve);
        if (scheme->complete_key != NULL) {
            status = scheme->complete_key(core, key, curve, private_key);
        } else {
            bool is_key = lc_family_of(curve)->keys->to_scalar(key->scalar, curve, private_key);
            status = is_key ? LITECURVE_OK : LITECURVE_BAD_SCALAR;
        }
    }
    if (status != LITECURVE_OK) {
        litecurve_wipe(key, sizeof *key);
    }
    return status;
}

static bool read_for_nonce(litecurve_call *call) {
    lc_scheme_of(call->curve)->begin_nonce(lc_whole(call));
    return lc_begin_reading(call);
}

static bool load_order_for_nonce(litecurve_call *call) {
    bool started = lc_begin_order(call);
    lc_scheme_of(call->curve)->end_nonce(lc_whole(call));
    return started;
}

static bool take_nonce(litecurve_call *call, uint32_t flags) {
    return lc_take_numbers(call, flags, LC_NUMBER_NONCE, LC_NUMBER_NONCE);
}

static bool load_generator(litecurve_call *call) {
    call->input = call->curve->generator;
    call->random = lc_whole(call)->random + LC_FRESH_WORDS + lc_whole(call)->order.field_words;
    return lc_begin_loading(call);
}

static bool multiply_by_nonce(litecurve_call *call) {
    call->key_words = call->curve->key_words;
    lc_copy_words(call->key, lc_whole(call)->numbers[LC_NUMBER_NONCE], call->key_words);
    lc_prepare_key(call, call->method);
    return lc_begin_key(call);
}

static bool end_first_multiple(litecurve_call *call, uint32_t flags) {
    return lc_end_method(call, flags, &call->other);
}

/* Without the guard, a flipped bit can give another multiple that is on the curve too. So it is made twice.
 */
static bool multiply_first(litecurve_call *call) { return LC_MULTIPLICATIONS > 1 && multiply_by_nonce(call); }

static bool multiply_last(litecurve_call *call) {
    call->random += (LC_MULTIPLICATIONS - 1) * litecurve_random_words(call->curve);
    return multiply_by_nonce(call);
}

/* The identity reads as zeros. It comes of a nonce of zero, and gives an r of zero. */
static bool check_multiple(litecurve_call *call) {
    if (LC_MULTIPLICATIONS > 1 && !lc_are_same(call->curve, &call->element, &call->other)) {
        return lc_fail(call, LITECURVE_CORE_FAULT);
    }
    return call->element.tag != LC_TAG_IDENTITY && lc_begin_result_check(call);
}

static bool read_for_challenge(litecurve_call *call) {
    lc_scheme_of(call->curve)->begin_challenge(lc_whole(call));
    return lc_begin_reading(call);
}

static bool load_order_for_challenge(litecurve_call *call) {
    bool started = lc_begin_order(call);
    lc_scheme_of(call->curve)->end_challenge(lc_whole(call));
    return started;
}

static bool run_blinded(litecurve_call *call, unsigned job, unsigned last) {
    litecurve_signature_call *whole = lc_whole(call);
    uint32_t *blinder = whole->random + LC_FRESH_WORDS;
    blinder[whole->order.field_words - 1] &= whole->order.top_mask;
    if (LC_COUNTERMEASURES) {
        lc_write_ports(call->core, &whole->order, LC_PORT_SCALE, blinder, 1);
    }
    return lc_run_on_numbers(call, job, LC_NUMBER_ROOT, last);
}

static bool begin_response(litecurve_call *call) { return run_blinded(call, LC_JOB_SIGN, LC_NUMBER_SECOND); }

static bool end_response(litecurve_call *call, uint32_t flags) {
    litecurve_signature_call *whole = lc_whole(call);
    if (flags != LC_FLAG_SPECIAL) {
        return lc_take_numbers(call, flags, LC_NUMBER_R, LC_NUMBER_S);
    }
    call->next = whole->first_step;
    return ++whole->attempt == MAX_NONCES && lc_fail(call, LITECURVE_BAD_CURVE);
}

/* The audit starts from nothing, and takes the CPU's own copy of the signature. */
static bool switch_for_audit(litecurve_call *call) { return LC_COUNTERMEASURES && lc_begin_switch(call); }
static bool load_order_for_audit(litecurve_call *call) { return LC_COUNTERMEASURES && lc_begin_order(call); }
static bool begin_audit(litecurve_call *call) {
    return LC_COUNTERMEASURES && run_blinded(call, LC_JOB_AUDIT, LC_NUMBER_S);
}

static bool deliver_signature(litecurve_call *call) {
    if (call->status == LITECURVE_OK) {
        lc_scheme_of(call->curve)->write_signature(lc_whole(call));
    }
    return lc_begin_closing(call);
}

static litecurve_status take_secrets(litecurve_signature_call *whole, const litecurve_signing_key *key,
                                     litecurve_random *source, void *context) {
    const litecurve_curve *curve = whole->call.curve;
    lc_copy_words(whole->numbers[LC_NUMBER_KEY], key->scalar, curve->key_words);
    lc_copy_bytes(whole->prefix, key->prefix, sizeof key->prefix);
    lc_copy_bytes(whole->public_key, key->public_key, sizeof key->public_key);
    size_t count =
        LC_FRESH_WORDS + whole->order.field_words + LC_MULTIPLICATIONS * litecurve_random_words(curve);
    return source(context, (uint8_t *)whole->random, 4 * count) == 0 ? LITECURVE_OK : LITECURVE_NO_RANDOM;
}

void litecurve_start_sign(litecurve_signature_call *whole, litecurve_core *core, uint8_t *signature,
                          const litecurve_curve *curve, const litecurve_signing_key *key,
                          const uint8_t *message, size_t size, litecurve_random *random, void *context) {
    static const lc_step steps[] = {
        {.begin = lc_begin_switch, .end = lc_end_plainly}, /* only before a further nonce */
        {.begin = read_for_nonce, .end = lc_end_reading},
        {.begin = load_order_for_nonce, .end = lc_end_plainly},
        {.begin = lc_begin_reducing, .end = take_nonce},
        {.begin = lc_begin_switch, .end = lc_end_plainly},
        {.begin = load_generator, .end = lc_end_loading},
        {.begin = lc_begin_table_for_key, .end = lc_end_table},
        {.begin = multiply_first, .end = end_first_multiple},
        {.begin = multiply_last, .end = lc_end_multiplying},
        {.begin = check_multiple, .end = lc_end_plainly},
        {.begin = lc_begin_switch, .end = lc_end_plainly},
        {.begin = read_for_challenge, .end = lc_end_reading},
        {.begin = load_order_for_challenge, .end = lc_end_plainly},
        {.begin = begin_response, .end = end_response},
        {.begin = switch_for_audit, .end = lc_end_plainly},
        {.begin = load_order_for_audit, .end = lc_end_plainly},
        {.begin = begin_audit, .end = lc_end_plainly},
        {.begin = deliver_signature, .end = lc_end_closing},
    };
    if (!lc_open_signature(whole, core, curve, signature, message, size)) {
        return;
    }
    whole->is_signing = true;
    whole->first_step = steps;
    whole->attempt = 0;
    if (whole->call.status == LITECURVE_OK) {
        whole->call.status = take_secrets(whole, key, random, context);
    }
    lc_launch(&whole->call, steps + 1, LC_COUNT(steps) - 1);
}

litecurve_status litecurve_sign(litecurve_core *core, uint8_t *signature, const litecurve_curve *curve,
                                const litecurve_signing_key *key, const uint8_t *message, size_t size,
                                litecurve_random *random, void *context) {
    litecurve_signature_call whole;
    litecurve_start_sign(&whole, core, signature, curve, key, message, size, random, context);
    return lc_complete_alone(&whole);
}
