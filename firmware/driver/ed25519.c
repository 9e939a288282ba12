/* Ed25519, as RFC 8032 has it. Like OpenSSL, a verification compares [S]B - [h]A with R, without the
 * cofactor. */
#include "comb.h"
#include "edwards.h"
#include "field.h"
#include "multiply.h"
#include "sha512.h"
#include "verify.h"

#ifdef LC_HAS_ED25519

#define BYTES LC_EDWARDS_BYTES
#define WORDS LC_EDWARDS_WORDS

static bool take_any_message(litecurve_signature_call *whole) {
    whole->hash_count = 1;
    return true;
}

/* The public key is never the caller's word: signatures under two different ones would give the key away. */
static litecurve_status expand_key(litecurve_core *core, litecurve_signing_key *key,
                                   const litecurve_curve *curve, const uint8_t *private_key) {
    lc_expand_edwards_key(key->scalar, key->prefix, private_key);
    return litecurve_public_key(core, key->public_key, curve, private_key);
}

static void start_hash(lc_sha512 *hash, const uint8_t *first) {
    lc_sha512_start(hash);
    lc_sha512_add(hash, first, BYTES);
}

static void finish_hash(litecurve_signature_call *whole, lc_sha512 *hash, unsigned high) {
    uint32_t wide[LC_SHA512_WORDS];
    lc_sha512_finish(hash, wide);
    lc_split_wide(whole, high, wide, LC_SHA512_WORDS);
    lc_wipe_words(wide, LC_SHA512_WORDS);
}

static void start_nonce(litecurve_signature_call *whole) { start_hash(whole->hashes, whole->prefix); }

static void finish_nonce(litecurve_signature_call *whole) {
    finish_hash(whole, whole->hashes, LC_NUMBER_HIGH);
}

static void start_challenge(litecurve_signature_call *whole) {
    start_hash(whole->hashes, whole->commitment);
    lc_sha512_add(whole->hashes, whole->public_key, BYTES);
}

/* One nonce with two challenges gives the key away. So a message that comes in parts must give its nonce
 * again. */
static void commit(litecurve_signature_call *whole) {
    lc_compress_edwards(whole->commitment, &whole->call.element);
    start_challenge(whole);
    if (whole->message == NULL) {
        start_hash(whole->hashes + 1, whole->prefix);
        whole->hash_count = 2;
    }
}

static void finish_challenge(litecurve_signature_call *whole) {
    finish_hash(whole, whole->hashes, LC_NUMBER_FIRST);
    if (whole->message == NULL) {
        finish_hash(whole, whole->hashes + 1, LC_NUMBER_R); /* the response has not come yet */
        if (!lc_is_equal((const uint8_t *)whole->numbers[LC_NUMBER_R],
                         (const uint8_t *)whole->numbers[LC_NUMBER_HIGH], 2 * sizeof *whole->numbers)) {
            whole->call.status = LITECURVE_MESSAGE_CHANGED;
        }
    }
}

static void write_commitment_and_s(litecurve_signature_call *whole) {
    lc_copy_bytes(whole->call.output, whole->commitment, BYTES);
    lc_little_endian_from_words(whole->call.output + BYTES, BYTES, whole->numbers[LC_NUMBER_S]);
}

static litecurve_status take_y_and_s(litecurve_signature_call *whole, const uint8_t *public_key,
                                     const uint8_t *signature) {
    litecurve_call *call = &whole->call;
    uint32_t *y = call->element.words + WORDS, *s = whole->numbers[LC_NUMBER_NONCE];
    lc_copy_bytes(whole->public_key, public_key, BYTES);
    lc_copy_bytes(whole->commitment, signature, BYTES);
    call->element.tag = LC_TAG_FULL;
    lc_wipe_words(call->element.words, WORDS);
    lc_words_from_little_endian(y, public_key, BYTES);
    y[WORDS - 1] &= call->curve->top_mask;
    lc_words_from_little_endian(s, signature + BYTES, BYTES);
    if (!lc_in_field(call->curve, y)) {
        return LITECURVE_OUT_OF_RANGE;
    }
    return lc_is_less(s, call->curve->n, WORDS) ? LITECURVE_OK : LITECURVE_BAD_SIGNATURE;
}

static bool begin_decoding(litecurve_call *call) {
    bool started = lc_run(call, lc_family_of(call->curve)->programs[LC_JOB_DECODE]);
    call->other.tag = LC_TAG_FULL;
    lc_copy_words(call->other.words + WORDS, call->element.words + WORDS, WORDS);
    lc_take_generator(call);
    return started;
}

/* Leaves -A in `other`. Under a key of small order, anyone could sign. */
static bool end_decoding(litecurve_call *call, uint32_t flags) {
    if (flags != 0 && flags != LC_REFUSED) {
        return lc_fail(call, flags & LC_FLAG_REJECTED ? LITECURVE_NOT_ON_CURVE : LITECURVE_NOT_IN_SUBGROUP);
    }
    uint32_t *x = call->other.words;
    bool is_odd = lc_whole(call)->public_key[BYTES - 1] & LC_EDWARDS_SIGN;
    lc_read_ports(call->core, call->curve, LC_PORT_RESULT, x, 1);
    if (x[0] % 2 == is_odd) {
        lc_read_ports(call->core, call->curve, LC_PORT_RESULT + 1, x, 1);
    }
    return lc_end_plainly(call, flags);
}

/* A message that is at hand is hashed while the core multiplies. */
static bool multiply_and_hash(litecurve_call *call) {
    litecurve_signature_call *whole = lc_whole(call);
    bool started = lc_begin_generator_multiple(call);
    start_challenge(whole);
    if (whole->message != NULL) {
        (void)lc_begin_reading(call);
        finish_hash(whole, whole->hashes, LC_NUMBER_HIGH);
    }
    return started;
}

static bool await_parts(litecurve_call *call) {
    return lc_whole(call)->message == NULL && lc_begin_reading(call);
}

static bool reduce_challenge(litecurve_call *call) {
    litecurve_signature_call *whole = lc_whole(call);
    if (whole->message == NULL) {
        finish_hash(whole, whole->hashes, LC_NUMBER_HIGH);
    }
    return lc_begin_reducing(call);
}

static bool take_challenge(litecurve_call *call, uint32_t flags) {
    return lc_take_numbers(call, flags, LC_NUMBER_KEY, LC_NUMBER_KEY);
}

static bool multiply_public_key(litecurve_call *call) {
    lc_encoding_of(call->curve)->load(call->core, call->curve, &call->other);
    return lc_begin_key_multiple(call);
}

static bool compare_and_close(litecurve_call *call) {
    if (call->status == LITECURVE_OK) {
        uint8_t found[BYTES];
        lc_compress_edwards(found, &call->element);
        if (!lc_is_equal(found, lc_whole(call)->commitment, BYTES)) {
            call->status = LITECURVE_BAD_SIGNATURE;
        }
    }
    return lc_begin_closing(call);
}

static const lc_step verifying[] = {
    {.begin = lc_begin_loading, .end = lc_end_loading},
    {.begin = begin_decoding, .end = end_decoding},
    {.begin = lc_load_generator, .end = lc_end_table},
    {.begin = multiply_and_hash, .end = lc_end_multiplying},
    {.begin = lc_begin_switch, .end = lc_end_plainly},
    {.begin = await_parts, .end = lc_end_reading},
    {.begin = lc_begin_order, .end = lc_end_plainly},
    {.begin = reduce_challenge, .end = take_challenge},
    {.begin = lc_begin_switch, .end = lc_end_plainly},
    {.begin = lc_begin_loading, .end = lc_end_loading},
    {.begin = multiply_public_key, .end = lc_end_key_multiple},
    {.begin = lc_begin_sum, .end = lc_end_sum},
    {.begin = compare_and_close, .end = lc_end_closing},
};

const lc_scheme lc_scheme_ed25519 = {
    .take_message = take_any_message,
    .complete_key = expand_key,
    .begin_nonce = start_nonce,
    .end_nonce = finish_nonce,
    .begin_challenge = commit,
    .end_challenge = finish_challenge,
    .write_signature = write_commitment_and_s,
    .take_claim = take_y_and_s,
    .verifying = verifying,
    .verifying_count = LC_COUNT(verifying),
};

#endif
