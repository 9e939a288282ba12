#include "keys/private_key.h"

#include "core/number.h"
#include "curves/group.h"

/* A draw succeeds at least one time in four, so a sound generator never needs this many. */
#define MAX_DRAWS 512

static litecurve_status read_key(uint32_t *key, const litecurve_curve *curve, const uint8_t *private_key) {
    if (curve->private_bytes == 0) {
        return LITECURVE_NO_ORDER;
    }
    return lc_family_of(curve)->keys->to_scalar(key, curve, private_key) ? LITECURVE_OK
                                                                         : LITECURVE_BAD_SCALAR;
}

litecurve_status litecurve_check_private(const litecurve_curve *curve, const uint8_t *private_key) {
    uint32_t key[LC_KEY_WORDS];
    litecurve_status status = read_key(key, curve, private_key);
    lc_wipe_words(key, curve->key_words);
    return status;
}

/* Candidates out of range are dropped, never reduced, which would favour the low ones. */
litecurve_status litecurve_generate_private(uint8_t *private_key, const litecurve_curve *curve,
                                            litecurve_random *random, void *context) {
    if (curve->private_bytes == 0) {
        return LITECURVE_NO_ORDER;
    }
    for (int draw = 0; draw < MAX_DRAWS && random(context, private_key, curve->private_bytes) == 0; draw++) {
        private_key[0] &= (uint8_t)(0xff >> curve->spare_bits);
        if (litecurve_check_private(curve, private_key) == LITECURVE_OK) {
            return LITECURVE_OK;
        }
    }
    litecurve_wipe(private_key, curve->private_bytes);
    return LITECURVE_NO_RANDOM;
}

static litecurve_status require_random(const litecurve_call *call) {
    return LC_COUNTERMEASURES && call->random == NULL ? LITECURVE_NO_RANDOM : LITECURVE_OK;
}

litecurve_status lc_take_key(litecurve_call *call, const uint8_t *private_key) {
    call->key_words = call->curve->key_words;
    TRY(read_key(call->key, call->curve, private_key));
    return require_random(call);
}

void lc_start_result_check(litecurve_call *call) {
    unsigned program = LC_COUNTERMEASURES ? lc_family_of(call->curve)->programs[LC_JOB_CHECK] : 0;
    if (program != 0) {
        lc_load_element(call, &call->element);
    }
    lc_start(call, program, LITECURVE_CORE_FAULT);
}

static litecurve_status find_public_key(litecurve_call *call) {
    const litecurve_curve *curve = call->curve;
    const lc_encoding *encoding = lc_encoding_of(curve);
    RESUMABLE(call) {
        AWAIT(lc_load_curve(call, curve->generator));
        lc_start_equation_test(call);
        AWAIT(lc_outcome(call));
        AWAIT(lc_choose_comb(call, lc_lacks_table(call)));

        lc_prepare_secret(call, call->method, call->key);
        lc_start_multiply(call);
        AWAIT(lc_read_multiple(call, &call->element));
        if (call->element.tag == LC_TAG_IDENTITY) {
            return LITECURVE_BAD_CURVE;
        }

        /* The check is of the very bytes that leave, or of the words that they are taken from as they are. */
        if (encoding->compress != NULL) {
            encoding->compress(call->output, &call->element);
        } else {
            lc_encode(call->output, curve, &call->element);
            if (encoding->decode(&call->element, curve, call->output) != LITECURVE_OK) {
                return LITECURVE_CORE_FAULT;
            }
        }
        lc_start_result_check(call);
        AWAIT(lc_outcome(call));
    }
    return LITECURVE_OK;
}

void litecurve_start_public_key(litecurve_call *call, litecurve_core *core, uint8_t *public_key,
                                const litecurve_curve *curve, const uint8_t *private_key) {
    if (lc_open(call, core, curve, public_key)) {
        call->algorithm = find_public_key;
        call->output_bytes = curve->public_bytes;
        lc_launch(call, lc_take_key(call, private_key));
    }
}

litecurve_status lc_public_key_of_scalar(litecurve_core *core, uint8_t *public_key,
                                         const litecurve_curve *curve, const uint32_t *scalar,
                                         bool is_repeat) {
    litecurve_call call;
    if (lc_open(&call, core, curve, public_key)) {
        call.algorithm = find_public_key;
        call.is_repeat = is_repeat;
        call.key_words = curve->key_words;
        lc_copy_words(call.key, scalar, curve->key_words);
        lc_launch(&call, require_random(&call));
    }
    return lc_complete(&call);
}

litecurve_status litecurve_public_key(litecurve_core *core, uint8_t *public_key, const litecurve_curve *curve,
                                      const uint8_t *private_key) {
    litecurve_call call;
    litecurve_start_public_key(&call, core, public_key, curve, private_key);
    return lc_complete(&call);
}
