/* ECDSA, as FIPS 186-5 has it. The message is a digest, and a signature is r and s, each as long as n. */
#include "core/number.h"
#include "curves/group.h"
#include "curves/sec1.h"
#include "keys/private_key.h"
#include "signatures/nonce.h"

#ifdef LC_HAS_ECDSA

/* Another nonce is needed if r or s is zero, which happens only in a tiny group. */
#define MAX_NONCES 64u

static void negate_s_if(litecurve_signature_call *state, bool negates) {
    const litecurve_curve *curve = state->call.curve;
    uint32_t *s = state->numbers[LC_NUMBER_S], mask = 0 - (uint32_t)negates;
    uint64_t sum = (uint64_t)negates << 32; /* n - s is n + ~s + 1 */
    for (size_t i = 0; i < curve->key_words; i++) {
        sum = (sum >> 32) + (curve->n[i] & mask) + (s[i] ^ mask);
        s[i] = (uint32_t)sum;
    }
}

/* Both s and n - s are valid, but some verifiers, such as libsecp256k1, take only the lower. */
static void write_r_and_low_s(litecurve_signature_call *state, uint8_t *signature) {
    const litecurve_curve *curve = state->call.curve;
    uint32_t half[LC_PRIME_WORDS];
    lc_copy_words(half, curve->n, curve->key_words);
    lc_shift_right(half, curve->key_words, 1);
    state->is_negated = lc_is_less(half, state->numbers[LC_NUMBER_S], curve->key_words);
    negate_s_if(state, state->is_negated);
    lc_bytes_from_words(signature, curve->order_bytes, state->numbers[LC_NUMBER_R]);
    lc_bytes_from_words(signature + curve->order_bytes, curve->order_bytes, state->numbers[LC_NUMBER_S]);
}

/* The way back, so that the audit is of the very bytes that leave. */
static void reread_r_and_s(litecurve_signature_call *state, const uint8_t *signature) {
    size_t size = state->call.curve->order_bytes;
    lc_words_from_bytes(state->numbers[LC_NUMBER_R], signature, size);
    lc_words_from_bytes(state->numbers[LC_NUMBER_S], signature + size, size);
    negate_s_if(state, state->is_negated);
}

static litecurve_status ecdsa_sign(litecurve_call *call) {
    litecurve_signature_call *state = lc_signature_call(call);
    const litecurve_curve *curve = call->curve;
    RESUMABLE(call) {
        TRY(lc_take_digest(state));
        for (state->attempt = 0;; state->attempt++) {
            if (state->attempt == MAX_NONCES) {
                return LITECURVE_BAD_CURVE;
            }
            /* The nonce k, and the point [k]G. */
            lc_start_order(call);
            lc_draw_wide_nonce(state);
            AWAIT(lc_outcome(call));
            AWAIT(lc_reduce(call, LC_NUMBER_NONCE));
            AWAIT(lc_load_generator(call));
            lc_start_multiply_nonce(call);
            lc_prepare_order_again(state);
            AWAIT(lc_read_multiple(call, &call->element));
#if LC_MULTIPLICATIONS > 1
            AWAIT(lc_multiply_nonce_again(call));
#endif
            /* The identity reads as zeros. It comes of a nonce of zero, and gives an r of zero. */
            if (call->element.tag != LC_TAG_IDENTITY) {
                lc_start_result_check(call);
                AWAIT(lc_outcome(call));
            }

            /* r = x mod n, and s = (z + r d) / k. */
            lc_copy_words(state->numbers[LC_NUMBER_FIRST], call->element.words, curve->field.words);
            AWAIT(lc_switch_to_order(call));
            lc_start_blinded(call, LC_JOB_SIGN, LC_NUMBER_SECOND);
            AWAIT(lc_ended(call));
            if (call->flags != LC_FLAG_SPECIAL) {
                break;
            }
            lc_start_core_wipe(call);
            AWAIT(lc_outcome(call));
        }
        TRY(lc_read_numbers(call, LC_NUMBER_R, LC_NUMBER_S));
        write_r_and_low_s(state, call->output);
        reread_r_and_s(state, call->output);
        AWAIT(lc_audit(call));
    }
    return LITECURVE_OK;
}

/* r and s have the range of a private key. */
static litecurve_status take_r_and_s(litecurve_signature_call *state, const uint8_t *signature) {
    const litecurve_curve *curve = state->call.curve;
    for (unsigned number = LC_NUMBER_R; number <= LC_NUMBER_S; number++, signature += curve->order_bytes) {
        if (!lc_sec1_to_scalar(state->numbers[number], curve, signature)) {
            return LITECURVE_BAD_SIGNATURE;
        }
    }
    return LITECURVE_OK;
}

static litecurve_status ecdsa_verify(litecurve_call *call) {
    litecurve_signature_call *state = lc_signature_call(call);
    const litecurve_curve *curve = call->curve;
    uint32_t *x = state->numbers[LC_NUMBER_LOW];
    RESUMABLE(call) {
        TRY(lc_take_digest(state));
        TRY(lc_encoding_of(curve)->decode(&call->element, curve, call->input));
        TRY(take_r_and_s(state, state->signature));

        /* u1 = z / s in NONCE, and u2 = r / s in KEY. */
        lc_start_order(call);
        AWAIT(lc_outcome(call));
        lc_start_on_numbers(call, LC_JOB_SPLIT, LC_NUMBER_SECOND, LC_NUMBER_S);
        AWAIT(lc_read_numbers(call, LC_NUMBER_NONCE, LC_NUMBER_KEY));

        /* The public key Q must be on the curve, and in the subgroup. */
        AWAIT(lc_switch_to_curve(call, NULL));
        lc_start_equation_test(call);
        if (lc_cofactor_matters(curve)) {
            AWAIT(lc_outcome(call));
            AWAIT(lc_start_subgroup_test(call));
        }
        AWAIT(lc_outcome(call));

        /* [u2]Q + [u1]G. */
        lc_start_multiply_by(call, state->numbers[LC_NUMBER_KEY], curve->private_bits);
        lc_prepare_generator(call);
        AWAIT(lc_read_multiple(call, &call->other));
        AWAIT(lc_start_multiply_generator(call));
        AWAIT(lc_read_multiple(call, &call->element));
        AWAIT(lc_add_other(call));

        /* Its x mod n must be r. The identity reads as zeros, which no r equals. */
        lc_copy_words(x, call->element.words, curve->field.words);
        if (!lc_is_less(x, curve->n, LC_PRIME_WORDS)) {
            AWAIT(lc_switch_to_order(call));
            AWAIT(lc_reduce(call, LC_NUMBER_LOW));
        }
    }
    return lc_are_equal(x, state->numbers[LC_NUMBER_R], LC_PRIME_WORDS) ? LITECURVE_OK
                                                                        : LITECURVE_BAD_SIGNATURE;
}

const lc_scheme lc_scheme_ecdsa = {
    .prepare_key = lc_prepare_plain_key, .sign = ecdsa_sign, .verify = ecdsa_verify};

#endif
