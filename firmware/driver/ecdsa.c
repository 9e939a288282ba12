/* ECDSA, as FIPS 186-5 has it. The message is a digest, and a signature is r and s, each as long as n. */
#include "comb.h"
#include "multiply.h"
#include "number.h"
#include "sha512.h"
#include "subgroup.h"
#include "verify.h"

#ifdef LC_HAS_ECDSA

/* The wide nonce is this much longer than n, or more, which leaves a bias below 2^-128. */
#define SPARE_BITS 128u
#define MAX_HASHES ((LC_PRIME_BITS + SPARE_BITS - 1) / (32 * LC_SHA512_WORDS) + 1)

/* As many of the digest's first bits as n has. Nothing is then left to read. */
static bool take_digest(litecurve_signature_call *whole) {
    const litecurve_curve *curve = whole->call.curve;
    size_t size = whole->size < curve->order_bytes ? whole->size : curve->order_bytes;
    uint32_t *digest = whole->numbers[LC_NUMBER_SECOND];
    whole->size = 0;
    if (whole->message == NULL) {
        return false;
    }
    lc_words_from_bytes(digest, whole->message, size);
    lc_shift_right(digest, curve->key_words, size == curve->order_bytes ? curve->spare_bits : 0);
    return true;
}

static void nothing(litecurve_signature_call *whole) { (void)whole; }

/* With the key and the digest in the hash, a nonce differs and stays secret even if the random words do not.
 */
static void draw_nonce(litecurve_signature_call *whole) {
    const litecurve_curve *curve = whole->call.curve;
    uint32_t wide[MAX_HASHES * LC_SHA512_WORDS];
    size_t count = 0;
    for (uint8_t index = 0; 32 * count < whole->order.field_bits + SPARE_BITS; index++) {
        const uint8_t counters[] = {whole->attempt, index};
        lc_sha512_start(whole->hashes);
        lc_sha512_add(whole->hashes, counters, sizeof counters);
        lc_sha512_add(whole->hashes, whole->random, 4 * LC_FRESH_WORDS);
        lc_sha512_add(whole->hashes, whole->numbers[LC_NUMBER_KEY], 4 * curve->key_words);
        lc_sha512_add(whole->hashes, whole->numbers[LC_NUMBER_SECOND], 4 * curve->key_words);
        lc_sha512_finish(whole->hashes, wide + count);
        count += LC_SHA512_WORDS;
    }
    lc_split_wide(whole, LC_NUMBER_HIGH, wide, count);
    lc_wipe_words(wide, count);
}

static void take_x(litecurve_signature_call *whole, unsigned number) {
    lc_copy_words(whole->numbers[number], whole->call.element.words, whole->call.curve->field_words);
}

static void take_commitment(litecurve_signature_call *whole) { take_x(whole, LC_NUMBER_FIRST); }

static void write_r_and_s(litecurve_signature_call *whole) {
    size_t size = whole->call.curve->order_bytes;
    lc_bytes_from_words(whole->call.output, size, whole->numbers[LC_NUMBER_R]);
    lc_bytes_from_words(whole->call.output + size, size, whole->numbers[LC_NUMBER_S]);
}

/* r and s have the range of a private key. */
static litecurve_status take_point_r_and_s(litecurve_signature_call *whole, const uint8_t *public_key,
                                           const uint8_t *signature) {
    const litecurve_curve *curve = whole->call.curve;
    litecurve_status status = lc_encoding_of(curve)->decode(&whole->call.element, curve, public_key);
    for (unsigned number = LC_NUMBER_R; number <= LC_NUMBER_S && status == LITECURVE_OK; number++) {
        if (!lc_family_of(curve)->keys->to_scalar(whole->numbers[number], curve, signature)) {
            status = LITECURVE_BAD_SIGNATURE;
        }
        signature += curve->order_bytes;
    }
    return status;
}

static bool begin_split(litecurve_call *call) {
    return lc_run_on_numbers(call, LC_JOB_SPLIT, LC_NUMBER_SECOND, LC_NUMBER_S);
}

static bool end_split(litecurve_call *call, uint32_t flags) {
    return lc_take_numbers(call, flags, LC_NUMBER_NONCE, LC_NUMBER_KEY);
}

static bool begin_beyond_order(litecurve_call *call) {
    return lc_cofactor_matters(call->curve) && lc_begin_beyond_order(call);
}

static bool begin_twice(litecurve_call *call) {
    return lc_cofactor_matters(call->curve) && lc_begin_twice(call);
}

static bool multiply_public_key(litecurve_call *call) {
    bool started = lc_begin_key_multiple(call);
    lc_take_generator(call);
    return started;
}

/* An x below n needs no reduction. The identity reads as zeros, which no r equals. */
static bool switch_to_reduce(litecurve_call *call) {
    litecurve_signature_call *whole = lc_whole(call);
    take_x(whole, LC_NUMBER_LOW);
    if (lc_is_less(whole->numbers[LC_NUMBER_LOW], whole->order.p, LC_PRIME_WORDS)) {
        call->next = call->last;
        return false;
    }
    return lc_begin_switch(call);
}

static bool take_reduced(litecurve_call *call, uint32_t flags) {
    return lc_take_numbers(call, flags, LC_NUMBER_LOW, LC_NUMBER_LOW);
}

static bool compare_with_r(litecurve_call *call) {
    const litecurve_signature_call *whole = lc_whole(call);
    if (call->status == LITECURVE_OK &&
        !lc_is_equal((const uint8_t *)whole->numbers[LC_NUMBER_LOW],
                     (const uint8_t *)whole->numbers[LC_NUMBER_R], sizeof *whole->numbers)) {
        call->status = LITECURVE_BAD_SIGNATURE;
    }
    return lc_begin_closing(call);
}

static const lc_step verifying[] = {
    {.begin = lc_begin_order, .end = lc_end_plainly},
    {.begin = begin_split, .end = end_split},
    {.begin = lc_begin_switch, .end = lc_end_plainly},
    {.begin = lc_begin_loading, .end = lc_end_loading},
    {.begin = lc_begin_equation, .end = lc_end_equation},
    {.begin = begin_beyond_order, .end = lc_end_beyond_order},
    {.begin = begin_twice, .end = lc_end_twice},
    {.begin = multiply_public_key, .end = lc_end_key_multiple},
    {.begin = lc_load_generator, .end = lc_end_table},
    {.begin = lc_begin_generator_multiple, .end = lc_end_multiplying},
    {.begin = lc_begin_sum, .end = lc_end_sum},
    {.begin = switch_to_reduce, .end = lc_end_plainly},
    {.begin = lc_begin_order, .end = lc_end_plainly},
    {.begin = lc_begin_reducing, .end = take_reduced},
    {.begin = compare_with_r, .end = lc_end_closing},
};

const lc_scheme lc_scheme_ecdsa = {
    .take_message = take_digest,
    .begin_nonce = nothing,
    .end_nonce = draw_nonce,
    .begin_challenge = nothing,
    .end_challenge = take_commitment,
    .write_signature = write_r_and_s,
    .take_claim = take_point_r_and_s,
    .verifying = verifying,
    .verifying_count = LC_COUNT(verifying),
};

#endif
