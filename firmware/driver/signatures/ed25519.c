/* Ed25519, as RFC 8032 has it. Like OpenSSL, a verification compares [S]B - [h]A with R, without the
 * cofactor. */
#include "core/sha512.h"
#include "curves/edwards.h"
#include "fields/field.h"
#include "keys/private_key.h"
#include "signatures/signature.h"

#ifdef LC_HAS_ED25519

#define BYTES LC_EDWARDS_BYTES
#define WORDS LC_EDWARDS_WORDS

/* The public key is never the caller's word: signatures under two different ones would give the key away. */
static litecurve_status prepare_ed25519_key(litecurve_core *core, litecurve_signing_key *key,
                                            litecurve_signing_key *again, const litecurve_curve *curve,
                                            const uint8_t *private_key) {
    const uint32_t *random = core->random;
    lc_expand_edwards_key(key->scalar, key->prefix, private_key);
    TRY(lc_public_key_of_scalar(core, key->public_key, curve, key->scalar, false));
    uint32_t cycles = core->cycles;
    lc_expand_edwards_key(again->scalar, again->prefix, private_key);
    litecurve_blind_next(core, random);
    litecurve_status status = lc_public_key_of_scalar(core, again->public_key, curve, again->scalar, true);
    core->cycles += cycles;
    return status;
}

static void start_nonce_hash(lc_sha512 *hash, const litecurve_signature_call *state) {
    lc_sha512_start(hash);
    lc_sha512_add(hash, state->prefix, BYTES);
}

static void start_challenge_hash(lc_sha512 *hash, const litecurve_signature_call *state) {
    lc_sha512_start(hash);
    lc_sha512_add(hash, state->commitment, BYTES);
    lc_sha512_add(hash, state->public_key, BYTES);
}

/* Into two numbers, from `high` on. */
static void finish_hash(litecurve_signature_call *state, lc_sha512 *hash, unsigned high) {
    uint32_t wide[LC_SHA512_WORDS];
    lc_sha512_finish(hash, wide);
    lc_set_wide(state, high, wide, LC_SHA512_WORDS);
    lc_wipe_words(wide, LC_SHA512_WORDS);
}

/* A signature's second reading of the message gives these hashes. */
enum { CHALLENGE, CHALLENGE_AGAIN, NONCE_AGAIN, SECOND_HASHES };

/* Leaves the challenge in FIRST and SECOND, and for the audit once more in R and S. */
static litecurve_status hash_second_reading(litecurve_call *call) {
    litecurve_signature_call *state = lc_signature_call(call);
    RESUMABLE(call) {
        start_challenge_hash(&state->hashes[CHALLENGE], state);
        start_challenge_hash(&state->hashes[CHALLENGE_AGAIN], state);
        start_nonce_hash(&state->hashes[NONCE_AGAIN], state);
        AWAIT(lc_hash_message(call, SECOND_HASHES));
    }
    finish_hash(state, &state->hashes[NONCE_AGAIN], LC_NUMBER_R);
    if (!lc_are_equal(state->numbers[LC_NUMBER_R], state->numbers[LC_NUMBER_HIGH], 2 * LC_PRIME_WORDS)) {
        return state->message == NULL ? LITECURVE_MESSAGE_CHANGED : LITECURVE_CORE_FAULT;
    }
    finish_hash(state, &state->hashes[CHALLENGE], LC_NUMBER_FIRST);
    finish_hash(state, &state->hashes[CHALLENGE_AGAIN], LC_NUMBER_R);
    return LITECURVE_OK;
}

/* With another r than the first time. */
static void prepare_nonce_again(litecurve_call *call) {
    call->is_repeat = true;
    lc_prepare_secret(call, call->method, lc_signature_call(call)->numbers[LC_NUMBER_NONCE]);
    call->is_repeat = false;
}

/* A message has just one nonce. So beside its right signature, any other that has the same nonce or a related
 * one gives the key away, even if it is valid. That is why the nonce, R and the challenge are each found
 * twice. */
static litecurve_status ed25519_sign(litecurve_call *call) {
    litecurve_signature_call *state = lc_signature_call(call);
    uint8_t commitment[BYTES];
    RESUMABLE(call) {
        /* The nonce r = H(prefix, M). */
        start_nonce_hash(state->hashes, state);
        AWAIT(lc_hash_message(call, 1));
        lc_start_order(call);
        finish_hash(state, state->hashes, LC_NUMBER_HIGH);
        AWAIT(lc_outcome(call));
        AWAIT(lc_reduce(call, LC_NUMBER_NONCE));

        /* R = [r]B. */
        AWAIT(lc_load_generator(call));
        lc_start_multiply_nonce(call);
        lc_prepare_order_again(state);
        prepare_nonce_again(call);
        AWAIT(lc_read_multiple(call, &call->other));

        /* R again, and the challenge h = H(R, A, M): meanwhile if the message is at hand, and else
         * afterwards. */
        if (call->recoded.count == 0) { /* a fallback has taken its place */
            prepare_nonce_again(call);
        }
        lc_start_multiply(call);
        lc_compress_edwards(state->commitment, &call->other);
        if (state->message != NULL) {
            AWAIT(hash_second_reading(call));
        }
        AWAIT(lc_read_multiple(call, &call->element));
        lc_start_result_check(call);
        AWAIT(lc_outcome(call));
        lc_start_core_wipe(call);
        AWAIT(lc_outcome(call));
        if (state->message == NULL) {
            AWAIT(hash_second_reading(call));
        }
        lc_start_order(call);
        AWAIT(lc_outcome(call));

        /* S = r + h a. Meanwhile the second challenge takes the first one's place, for the audit. */
        lc_start_blinded(call, LC_JOB_SIGN, LC_NUMBER_SECOND);
        lc_copy_words(state->numbers[LC_NUMBER_FIRST], state->numbers[LC_NUMBER_R], 2 * LC_PRIME_WORDS);
        AWAIT(lc_read_numbers(call, LC_NUMBER_R, LC_NUMBER_S));

        /* The last two checks are of the very bytes that leave. */
        lc_copy_bytes(call->output, state->commitment, BYTES);
        lc_little_endian_from_words(call->output + BYTES, BYTES, state->numbers[LC_NUMBER_S]);
        lc_words_from_little_endian(state->numbers[LC_NUMBER_S], call->output + BYTES, BYTES);
        AWAIT(lc_audit(call));
    }
    lc_compress_edwards(commitment, &call->element);
    return LC_DECLASSIFY(lc_is_equal(commitment, call->output, BYTES)) ? LITECURVE_OK : LITECURVE_CORE_FAULT;
}

/* A's y goes into the call's element, and S into NONCE. */
static litecurve_status take_y_and_s(litecurve_signature_call *state) {
    litecurve_call *call = &state->call;
    uint32_t *y = call->element.words + WORDS, *s = state->numbers[LC_NUMBER_NONCE];
    lc_copy_bytes(state->public_key, call->input, BYTES);
    lc_copy_bytes(state->commitment, state->signature, BYTES);
    call->element.tag = LC_TAG_FULL;
    lc_wipe_words(call->element.words, WORDS);
    lc_words_from_little_endian(y, call->input, BYTES);
    y[WORDS - 1] &= call->curve->field.top_mask;
    lc_words_from_little_endian(s, state->signature + BYTES, BYTES);
    if (!lc_in_field(call->curve, y)) {
        return LITECURVE_OUT_OF_RANGE;
    }
    return lc_is_less(s, call->curve->n, WORDS) ? LITECURVE_OK : LITECURVE_BAD_SIGNATURE;
}

/* Of the two x that DECODE found, it takes the one of -A. Under a key of small order, anyone could sign. */
static litecurve_status read_negated_x(litecurve_call *call, uint32_t *x) {
    TRY(lc_ended(call));
    if (call->flags != 0) {
        litecurve_status refusal =
            call->flags & LC_FLAG_REJECTED ? LITECURVE_NOT_ON_CURVE : LITECURVE_NOT_IN_SUBGROUP;
        return call->flags == LC_REFUSED ? LITECURVE_CORE_FAULT : refusal;
    }
    bool is_odd = lc_signature_call(call)->public_key[BYTES - 1] & LC_EDWARDS_SIGN;
    lc_read_ports(call->core, &call->curve->field, LC_PORT_RESULT, x, 1);
    if (x[0] % 2 == is_odd) {
        lc_read_ports(call->core, &call->curve->field, LC_PORT_RESULT + 1, x, 1);
    }
    return LITECURVE_OK;
}

static litecurve_status hash_challenge(litecurve_call *call) {
    litecurve_signature_call *state = lc_signature_call(call);
    RESUMABLE(call) {
        start_challenge_hash(state->hashes, state);
        AWAIT(lc_hash_message(call, 1));
        finish_hash(state, state->hashes, LC_NUMBER_HIGH);
    }
    return LITECURVE_OK;
}

static litecurve_status ed25519_verify(litecurve_call *call) {
    litecurve_signature_call *state = lc_signature_call(call);
    lc_element *key = &call->other; /* -A, and then its multiple */
    uint8_t found[BYTES];
    RESUMABLE(call) {
        TRY(take_y_and_s(state));
        AWAIT(lc_load_curve(call, NULL));
        lc_start_job(call, LC_JOB_DECODE);
        key->tag = LC_TAG_FULL;
        lc_copy_words(key->words + WORDS, call->element.words + WORDS, WORDS);
        lc_prepare_generator(call);
        AWAIT(read_negated_x(call, key->words));

        /* [S]B, and the challenge h = H(R, A, M): meanwhile if the message is at hand, and else afterwards.
         */
        AWAIT(lc_start_multiply_generator(call));
        if (state->message != NULL) {
            AWAIT(hash_challenge(call));
        }
        AWAIT(lc_read_multiple(call, &call->element));
        lc_start_core_wipe(call);
        AWAIT(lc_outcome(call));
        if (state->message == NULL) {
            AWAIT(hash_challenge(call));
        }
        lc_start_order(call);
        AWAIT(lc_outcome(call));
        AWAIT(lc_reduce(call, LC_NUMBER_KEY));

        /* [S]B - [h]A must be R. */
        AWAIT(lc_switch_to_curve(call, NULL));
        lc_load_element(call, key);
        lc_start_multiply_by(call, state->numbers[LC_NUMBER_KEY], call->curve->private_bits);
        AWAIT(lc_read_multiple(call, key));
        AWAIT(lc_add_other(call));
    }
    lc_compress_edwards(found, &call->element);
    return lc_is_equal(found, state->commitment, BYTES) ? LITECURVE_OK : LITECURVE_BAD_SIGNATURE;
}

const lc_scheme lc_scheme_ed25519 = {
    .prepare_key = prepare_ed25519_key, .sign = ed25519_sign, .verify = ed25519_verify};

#endif
