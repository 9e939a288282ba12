#include "key.h"

#include "blinding.h"
#include "number.h"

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

void lc_take_key(litecurve_call *call, const uint8_t *private_key) {
    call->key_words = call->curve->key_words;
    call->status = read_key(call->key, call->curve, private_key);
}

void lc_prepare_key(litecurve_call *call, const lc_method *method) {
    const uint32_t *random = LC_COUNTERMEASURES ? call->random : NULL;
    lc_set_scalar(call, call->key, call->curve->private_bits, random);
    lc_prepare(call, LC_COUNTERMEASURES && random == NULL ? lc_complete_method(call->curve) : method);
}

bool lc_begin_key(litecurve_call *call) {
    if (LC_COUNTERMEASURES && call->scalar.random != NULL) {
        lc_blind_coordinates(call->core, call->curve, call->scalar.random);
    }
    return lc_begin_method(call);
}

bool lc_begin_result_check(litecurve_call *call) {
    if (!LC_COUNTERMEASURES || lc_family_of(call->curve)->programs[LC_JOB_CHECK] == 0) {
        return false;
    }
    lc_encoding_of(call->curve)->load(call->core, call->curve, &call->element);
    return lc_begin_equation(call);
}
