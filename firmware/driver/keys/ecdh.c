/* Key agreement in every family: ECDH as SEC 1 has it, X25519, and the same in genus 2. */
#include "core/number.h"
#include "curves/group.h"
#include "keys/private_key.h"

static void write_secret(uint8_t *secret, const litecurve_curve *curve, const lc_element *shared) {
    const lc_family *family = lc_family_of(curve);
    bool is_whole = lc_takes_challenge(curve);
    if (is_whole || lc_has_change(curve)) {
        *secret++ = (uint8_t)shared->tag;
    }
    family->encoding->encode(secret, curve, shared, is_whole ? family->coordinates : family->genus);
}

static litecurve_status ecdh(litecurve_call *call) {
    const litecurve_curve *curve = call->curve;
    lc_element *shared = &call->element;
    RESUMABLE(call) {
        /* The peer's element must be in range, on the curve, and in the subgroup. */
        AWAIT(lc_load_curve(call, call->input));
        lc_start_equation_test(call);
        if (lc_cofactor_matters(curve)) {
            AWAIT(lc_outcome(call));
            AWAIT(lc_start_subgroup_test(call));
        }
        lc_prepare_secret(call, lc_default_method(curve), call->key); /* while the last test runs */
        AWAIT(lc_outcome(call));

        lc_start_multiply(call);
        AWAIT(lc_read_multiple(call, shared));
        if (call->times_cofactor && lc_cofactor_matters(curve) && shared->tag != LC_TAG_IDENTITY) {
            lc_words_from_bytes(call->factor, curve->cofactor, curve->cofactor_bytes);
            lc_load_element(call, shared);
            lc_start_multiply_by(call, call->factor, lc_bit_length(curve->cofactor, curve->cofactor_bytes));
            AWAIT(lc_read_multiple(call, shared));
        }
        if (shared->tag == LC_TAG_IDENTITY) {
            return LITECURVE_IDENTITY;
        }

        lc_start_result_check(call);
        call->output_bytes = curve->secret_bytes;
        write_secret(call->output, curve, shared);
        AWAIT(lc_outcome(call));
    }
    return LITECURVE_OK;
}

void litecurve_start_raw_shared_secret(litecurve_call *call, litecurve_core *core, uint8_t *secret,
                                       const litecurve_curve *curve, const uint8_t *private_key,
                                       const uint8_t *peer, bool times_cofactor) {
    if (lc_open(call, core, curve, secret)) {
        call->algorithm = ecdh;
        call->input = peer;
        call->times_cofactor = times_cofactor;
        bool derives = !lc_family_of(curve)->keys->only_signs;
        lc_launch(call, derives ? lc_take_key(call, private_key) : LITECURVE_UNSUPPORTED);
    }
}

litecurve_status litecurve_raw_shared_secret(litecurve_core *core, uint8_t *secret,
                                             const litecurve_curve *curve, const uint8_t *private_key,
                                             const uint8_t *peer, bool times_cofactor) {
    litecurve_call call;
    litecurve_start_raw_shared_secret(&call, core, secret, curve, private_key, peer, times_cofactor);
    return lc_complete(&call);
}
