/* qDSA (Renes and Smith, 2017), on whole divisors. The caller does its hashing and its encodings, so what is
 * left is Schnorr's scheme: the commitment R = [k]G, the caller's challenge e, and s = k + e d. */
#include "core/number.h"
#include "curves/group.h"
#include "curves/sec1.h"
#include "keys/private_key.h"
#include "signatures/nonce.h"

#ifdef LC_HAS_QDSA

#define NUMBER_BYTES LITECURVE_CHALLENGE_BYTES

/* Two answers for one nonce give the key away. So the nonce exists only in this call, which takes one
 * challenge and wipes the nonce however it ends. */
static litecurve_status qdsa_sign(litecurve_call *call) {
    litecurve_signature_call *state = lc_signature_call(call);
    uint8_t *s = call->output + call->curve->element_bytes;
    RESUMABLE(call) {
        /* The nonce k. The digest does not bind the challenge, so a count keeps it from coming again. */
        TRY(lc_take_digest(state));
        state->numbers[LC_NUMBER_SECOND][0] = call->core->commitments++;
        state->attempt = 0;
        lc_start_order(call);
        lc_draw_wide_nonce(state);
        AWAIT(lc_outcome(call));
        AWAIT(lc_reduce(call, LC_NUMBER_NONCE));

        /* R = [k]G. */
        AWAIT(lc_load_generator(call));
        lc_start_multiply_nonce(call);
        lc_prepare_order_again(state);
        AWAIT(lc_read_multiple(call, &call->element));
#if LC_MULTIPLICATIONS > 1
        AWAIT(lc_multiply_nonce_again(call));
#endif
        lc_start_result_check(call);
        AWAIT(lc_outcome(call));
        lc_encode(call->output, call->curve, &call->element);

        /* litecurve_give puts e in SECOND. */
        lc_start_core_wipe(call);
        AWAIT(lc_outcome(call));
        state->unread = NUMBER_BYTES;
        AWAIT(state->unread != 0 ? LITECURVE_WANTS_MESSAGE : LITECURVE_OK);
        if (state->is_cancelled) {
            return LITECURVE_MESSAGE_CHANGED;
        }

        /* s = k + e d. The audit is of the very bytes that leave. */
        lc_start_order(call);
        AWAIT(lc_outcome(call));
        lc_start_blinded(call, LC_JOB_SIGN, LC_NUMBER_SECOND);
        AWAIT(lc_read_numbers(call, LC_NUMBER_R, LC_NUMBER_S));
        lc_bytes_from_words(s, NUMBER_BYTES, state->numbers[LC_NUMBER_S]);
        lc_words_from_bytes(state->numbers[LC_NUMBER_S], s, NUMBER_BYTES);
        AWAIT(lc_audit(call));
    }
    return LITECURVE_OK;
}

/* A verification has no other use for the last four numbers. */
static uint8_t *claimed_commitment(litecurve_signature_call *state) {
    return (uint8_t *)state->numbers + LC_NUMBER_FIRST * sizeof *state->numbers;
}

/* s goes into NONCE and e into KEY. As neither is zero, no multiple is the identity. */
static litecurve_status take_claim(litecurve_signature_call *state) {
    const litecurve_curve *curve = state->call.curve;
    if (state->message == NULL || state->size != NUMBER_BYTES) {
        return LITECURVE_UNSUPPORTED;
    }
    lc_copy_bytes(claimed_commitment(state), state->signature, curve->element_bytes);
    bool are_in_range =
        lc_sec1_to_scalar(state->numbers[LC_NUMBER_NONCE], curve, state->signature + curve->element_bytes) &&
        lc_sec1_to_scalar(state->numbers[LC_NUMBER_KEY], curve, state->message);
    return are_in_range ? LITECURVE_OK : LITECURVE_BAD_SIGNATURE;
}

static void write_term(litecurve_call *call, unsigned port, const lc_element *term) {
    lc_write_ports(call->core, &call->curve->field, port, term->words, 4);
    lc_write_small(call->core, port + 4, term->tag == LC_TAG_FULL);
}

static litecurve_status qdsa_verify(litecurve_call *call) {
    litecurve_signature_call *state = lc_signature_call(call);
    const litecurve_curve *curve = call->curve;
    RESUMABLE(call) {
        TRY(take_claim(state));

        /* The public key Q must be on the curve, and in the subgroup. */
        AWAIT(lc_load_curve(call, call->input));
        lc_start_equation_test(call);
        AWAIT(lc_outcome(call));
        AWAIT(lc_start_subgroup_test(call));
        AWAIT(lc_outcome(call));

        /* R must be the sum of [e]Q and [s]G, each with either sign. */
        lc_start_multiply_by(call, state->numbers[LC_NUMBER_KEY], curve->private_bits);
        lc_prepare_generator(call);
        AWAIT(lc_read_multiple(call, &call->other));
        AWAIT(lc_start_multiply_generator(call));
        AWAIT(lc_read_multiple(call, &call->element));
        write_term(call, LC_PORT_TERMS, &call->element);
        write_term(call, LC_PORT_TERMS + 5, &call->other);
        if (lc_encoding_of(curve)->decode(&call->element, curve, claimed_commitment(state)) != LITECURVE_OK) {
            return LITECURVE_BAD_SIGNATURE;
        }
        lc_load_element(call, &call->element);
        lc_start(call, lc_family_of(curve)->programs[LC_JOB_MATCH], LITECURVE_BAD_SIGNATURE);
        AWAIT(lc_outcome(call));
    }
    return LITECURVE_OK;
}

const lc_scheme lc_scheme_qdsa = {
    .prepare_key = lc_prepare_plain_key, .sign = qdsa_sign, .verify = qdsa_verify};

#endif
