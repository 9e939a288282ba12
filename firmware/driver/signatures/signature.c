#include "signatures/signature.h"

#include "core/sha512.h"
#include "curves/group.h"
#include "curves/scalar.h"
#include "fields/field.h"
#include "keys/private_key.h"

static void hash_part(litecurve_signature_call *state, const uint8_t *part, size_t size) {
    for (unsigned i = 0; i < state->hash_count; i++) {
        lc_sha512_add(&state->hashes[i], part, size);
    }
    state->unread -= size;
}

litecurve_status lc_hash_message(litecurve_call *call, uint8_t hash_count) {
    litecurve_signature_call *state = lc_signature_call(call);
    RESUMABLE(call) {
        state->hash_count = hash_count;
        state->unread = state->size;
        if (state->message != NULL) {
            hash_part(state, state->message, state->size);
        }
        AWAIT(state->unread != 0 ? LITECURVE_WANTS_MESSAGE : LITECURVE_OK);
    }
    return state->is_cancelled ? LITECURVE_MESSAGE_CHANGED : LITECURVE_OK;
}

void litecurve_cancel(litecurve_signature_call *state) {
    state->is_cancelled |= state->unread != 0;
    state->unread = 0;
}

void litecurve_give(litecurve_signature_call *state, const uint8_t *part, size_t size) {
    if (state->unread == 0 || size > state->unread) {
        litecurve_cancel(state);
    } else if (!lc_takes_challenge(state->call.curve)) {
        hash_part(state, part, size);
    } else { /* which must come whole */
        state->is_cancelled = size != state->unread;
        state->unread = 0;
        lc_words_from_bytes(state->numbers[LC_NUMBER_SECOND], part, size);
    }
}

/* Of the lower half of a wide number. */
static size_t half_words(const litecurve_signature_call *state) { return state->order->bits / 32; }

static void take_order(litecurve_signature_call *state, const lc_field *order) {
    state->order = order;
    lc_wipe_words(state->numbers[LC_NUMBER_ROOT], LC_PRIME_WORDS);
    state->numbers[LC_NUMBER_ROOT][half_words(state) / 2] = half_words(state) % 2 == 0 ? 1 : 1u << 16;
}

void lc_prepare_order_again(litecurve_signature_call *state) {
    lc_prepare_order_field(&state->order_again, state->call.curve);
    take_order(state, &state->order_again);
}

void lc_start_order(litecurve_call *call) {
    lc_write_presets(call->core, &lc_signature_call(call)->order->presets);
    lc_start_job(call, LC_JOB_SET_UP);
}

litecurve_status lc_switch_to_order(litecurve_call *call) {
    RESUMABLE(call) {
        lc_start_core_wipe(call);
        AWAIT(lc_outcome(call));
        lc_start_order(call);
        AWAIT(lc_outcome(call));
    }
    return LITECURVE_OK;
}

litecurve_status lc_switch_to_curve(litecurve_call *call, const uint8_t *encoded) {
    RESUMABLE(call) {
        lc_start_core_wipe(call);
        AWAIT(lc_outcome(call));
        AWAIT(lc_load_curve(call, encoded));
    }
    return LITECURVE_OK;
}

void lc_set_wide(litecurve_signature_call *state, unsigned high, const uint32_t *words, size_t count) {
    size_t half = half_words(state);
    lc_copy_words(state->numbers[high + 1], words, half);
    lc_copy_words(state->numbers[high], words + half, count < 2 * half ? count - half : half);
}

void lc_start_on_numbers(litecurve_call *call, unsigned job, unsigned first, unsigned last) {
    const litecurve_signature_call *state = lc_signature_call(call);
    lc_write_padded(call->core, LC_PORT_NUMBERS + first, state->numbers[first], last - first + 1);
    lc_start_job(call, job);
}

void lc_start_blinded(litecurve_call *call, unsigned job, unsigned last) {
    litecurve_signature_call *state = lc_signature_call(call);
    if (LC_COUNTERMEASURES) {
        uint32_t *blinder = state->random + LC_FRESH_WORDS;
        blinder[state->order->words - 1] &= state->order->top_mask;
        lc_write_ports(call->core, state->order, LC_PORT_SCALE, blinder, 1);
    }
    lc_start_on_numbers(call, job, LC_NUMBER_ROOT, last);
}

litecurve_status lc_read_numbers(litecurve_call *call, unsigned first, unsigned last) {
    litecurve_signature_call *state = lc_signature_call(call);
    TRY(lc_outcome(call));
    for (unsigned number = first; number <= last; number++) {
        lc_read_ports(call->core, state->order, LC_PORT_RESULT + number - first, state->numbers[number], 1);
    }
    return LITECURVE_OK;
}

litecurve_status lc_reduce(litecurve_call *call, unsigned result) {
    RESUMABLE(call) {
        lc_start_on_numbers(call, LC_JOB_REDUCE, LC_NUMBER_ROOT, LC_NUMBER_LOW);
        AWAIT(lc_read_numbers(call, result, result));
    }
    return LITECURVE_OK;
}

litecurve_status lc_load_generator(litecurve_call *call) {
    litecurve_signature_call *state = lc_signature_call(call);
    RESUMABLE(call) {
        lc_start_core_wipe(call);
        state->lacks_table = lc_lacks_table(call);
        AWAIT(lc_outcome(call));
        AWAIT(lc_load_curve(call, call->curve->generator));
        AWAIT(lc_choose_comb(call, state->lacks_table));
        call->random = state->random + LC_FRESH_WORDS + state->order->words;
    }
    return LITECURVE_OK;
}

void lc_start_multiply_nonce(litecurve_call *call) {
    lc_prepare_secret(call, call->method, lc_signature_call(call)->numbers[LC_NUMBER_NONCE]);
    lc_start_multiply(call);
}

/* The sum of a key's parts, which any flipped bit changes. */
static uint32_t checksum_of(const uint32_t *scalar, const uint8_t *prefix, const uint8_t *public_key) {
    uint32_t sum = 0;
    for (size_t i = 0; i < LC_PRIME_WORDS; i++) {
        sum += scalar[i];
    }
    for (size_t i = 0; i < LC_ED25519_BYTES; i++) {
        sum += (unsigned)prefix[i] + public_key[i];
    }
    return sum;
}

litecurve_status lc_audit(litecurve_call *call) {
    const litecurve_signature_call *state = lc_signature_call(call);
    if (!LC_COUNTERMEASURES) {
        return LITECURVE_OK;
    }
    RESUMABLE(call) {
        AWAIT(lc_switch_to_order(call));
        lc_start_blinded(call, LC_JOB_AUDIT, LC_NUMBER_S);
        /* Only now has the key been used for the last time. */
        if (LC_DECLASSIFY(checksum_of(state->numbers[LC_NUMBER_KEY], state->prefix, state->public_key) !=
                          state->checksum)) {
            return LITECURVE_CORE_FAULT;
        }
        AWAIT(lc_outcome(call));
    }
    return LITECURVE_OK;
}

void lc_prepare_generator(litecurve_call *call) {
    litecurve_signature_call *state = lc_signature_call(call);
    const litecurve_curve *curve = call->curve;
    (void)lc_encoding_of(curve)->decode(&call->element, curve, curve->generator); /* it passed when parsed */
    state->lacks_table = lc_lacks_table(call);
    if (lc_has_comb(curve)) {
        const lc_scalar factor = {state->numbers[LC_NUMBER_NONCE], curve->private_bits, NULL};
        (void)lc_recode(&call->recoded, curve, &factor, LC_RECODING_COMB, 0);
    }
}

litecurve_status lc_start_multiply_generator(litecurve_call *call) {
    litecurve_signature_call *state = lc_signature_call(call);
    const lc_scalar factor = {state->numbers[LC_NUMBER_NONCE], call->curve->private_bits, NULL};
    RESUMABLE(call) {
        lc_load_element(call, &call->element);
        AWAIT(lc_choose_comb(call, state->lacks_table));
        call->scalar = factor;
        /* The comb's form is at hand, unless a fallback has taken its place. */
        if (call->method != &lc_family_of(call->curve)->comb || call->recoded.count == 0) {
            lc_prepare_scalar(call, call->method, factor.words, factor.bits, NULL);
        }
        lc_start_multiply(call);
    }
    return LITECURVE_OK;
}

/* The program tests the generator's multiple. A damaged table would else refuse every signature from now on.
 */
litecurve_status lc_add_other(litecurve_call *call) {
    const litecurve_curve *curve = call->curve;
    RESUMABLE(call) {
        if (call->element.tag == LC_TAG_IDENTITY) {
            call->element.tag = call->other.tag;
            lc_copy_words(call->element.words, call->other.words, LC_ELEMENT_WORDS);
            return LITECURVE_OK;
        }
        lc_write_ports(call->core, &curve->field, LC_PORT_ELEMENT, call->element.words, 2);
        lc_write_ports(call->core, &curve->field, LC_PORT_ELEMENT + 2, call->other.words, 2);
        lc_start_job(call, LC_JOB_ADD);
        AWAIT(lc_ended(call));
        lc_encoding_of(curve)->read(call->core, curve, &call->element, call->flags);
    }
    return (call->flags & ~LC_FLAG_IDENTITY) != 0 ? LITECURVE_CORE_FAULT : LITECURVE_OK;
}

static litecurve_status check_signs(const litecurve_curve *curve) {
    if (LC_SIGNS && curve->signature_bytes != 0) {
        return LITECURVE_OK;
    }
    return curve->private_bytes == 0 ? LITECURVE_NO_ORDER : LITECURVE_UNSUPPORTED;
}

litecurve_status litecurve_prepare_signing_key(litecurve_core *core, litecurve_signing_key *key,
                                               const litecurve_curve *curve, const uint8_t *private_key) {
    litecurve_signing_key again;
    litecurve_wipe(key, sizeof *key);
    litecurve_wipe(&again, sizeof again);
    TRY(check_signs(curve));
    litecurve_status status = lc_family_of(curve)->scheme->prepare_key(core, key, &again, curve, private_key);
    key->checksum = again.checksum = checksum_of(again.scalar, again.prefix, again.public_key);
    if (status == LITECURVE_OK &&
        !LC_DECLASSIFY(lc_is_equal((const uint8_t *)key, (const uint8_t *)&again, sizeof again))) {
        status = LITECURVE_CORE_FAULT;
    }
    litecurve_wipe(&again, sizeof again);
    if (status != LITECURVE_OK) {
        litecurve_wipe(key, sizeof *key);
    }
    return status;
}

static litecurve_status take_message(litecurve_signature_call *state, const uint8_t *message, size_t size) {
    TRY(check_signs(state->call.curve));
    state->message = message;
    state->size = size;
    state->is_cancelled = false;
    lc_wipe_words(state->numbers[0], LC_NUMBERS * LC_PRIME_WORDS);
#if LC_SIGNS
    take_order(state, &state->call.curve->order_field);
#endif
    return LITECURVE_OK;
}

static void forget_secrets(litecurve_call *call) {
    litecurve_signature_call *state = lc_signature_call(call);
    lc_wipe_words(state->numbers[0], LC_NUMBERS * LC_PRIME_WORDS);
    lc_wipe_words(state->random, LC_COUNT(state->random));
    lc_wipe_words(call->other.words, LC_ELEMENT_WORDS);
    litecurve_wipe(state->prefix, sizeof state->prefix);
    litecurve_wipe(&state->checksum, sizeof state->checksum);
    if (call->status != LITECURVE_OK) { /* a hash that was finished has wiped itself */
        litecurve_wipe(state->hashes, sizeof state->hashes);
    }
}

static litecurve_status take_secrets(litecurve_signature_call *state, const litecurve_signing_key *key,
                                     litecurve_random *source, void *context) {
    const litecurve_curve *curve = state->call.curve;
    size_t count = LC_FRESH_WORDS + state->order->words + LC_MULTIPLICATIONS * litecurve_random_words(curve);
    state->call.forget = forget_secrets;
    if (source(context, (uint8_t *)state->random, 4 * count) != 0) {
        return LITECURVE_NO_RANDOM;
    }
    lc_copy_words(state->numbers[LC_NUMBER_KEY], key->scalar, LC_PRIME_WORDS);
    lc_copy_bytes(state->prefix, key->prefix, sizeof key->prefix);
    lc_copy_bytes(state->public_key, key->public_key, sizeof key->public_key);
    state->checksum = key->checksum;
    return LITECURVE_OK;
}

static litecurve_status sign_by_scheme(litecurve_call *call) {
    return lc_family_of(call->curve)->scheme->sign(call);
}

static litecurve_status verify_by_scheme(litecurve_call *call) {
    return lc_family_of(call->curve)->scheme->verify(call);
}

void litecurve_start_sign(litecurve_signature_call *state, litecurve_core *core, uint8_t *signature,
                          const litecurve_curve *curve, const litecurve_signing_key *key,
                          const uint8_t *message, size_t size, litecurve_random *random, void *context) {
    litecurve_call *call = &state->call;
    state->unread = 0;
    if (lc_open(call, core, curve, signature)) {
        call->algorithm = sign_by_scheme;
        call->output_bytes = curve->signature_bytes;
        litecurve_status status = take_message(state, message, size);
        lc_launch(call, status == LITECURVE_OK ? take_secrets(state, key, random, context) : status);
    }
}

void litecurve_start_verify(litecurve_signature_call *state, litecurve_core *core,
                            const litecurve_curve *curve, const uint8_t *public_key, const uint8_t *signature,
                            const uint8_t *message, size_t size) {
    litecurve_call *call = &state->call;
    state->unread = 0;
    if (lc_open(call, core, curve, NULL)) {
        call->algorithm = verify_by_scheme;
        call->input = public_key;
        state->signature = signature;
        lc_launch(call, take_message(state, message, size));
    }
}

/* The caller of a blocking call can give no part of a message. */
static litecurve_status complete_without_parts(litecurve_signature_call *state) {
    if (lc_complete(&state->call) == LITECURVE_WANTS_MESSAGE) {
        litecurve_cancel(state);
    }
    return lc_complete(&state->call);
}

litecurve_status litecurve_sign(litecurve_core *core, uint8_t *signature, const litecurve_curve *curve,
                                const litecurve_signing_key *key, const uint8_t *message, size_t size,
                                litecurve_random *random, void *context) {
    litecurve_signature_call state;
    litecurve_start_sign(&state, core, signature, curve, key, message, size, random, context);
    return complete_without_parts(&state);
}

litecurve_status litecurve_verify(litecurve_core *core, const litecurve_curve *curve,
                                  const uint8_t *public_key, const uint8_t *signature, const uint8_t *message,
                                  size_t size) {
    litecurve_signature_call state;
    litecurve_start_verify(&state, core, curve, public_key, signature, message, size);
    return complete_without_parts(&state);
}
