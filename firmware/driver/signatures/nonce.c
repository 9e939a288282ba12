#include "signatures/nonce.h"

#include "core/number.h"
#include "core/sha512.h"

#if defined(LC_HAS_ECDSA) || defined(LC_HAS_QDSA)

/* The wide nonce is this much longer than n, or more, which leaves a bias below 2^-128. */
#define SPARE_BITS 128u
#define MAX_HASHES ((LC_PRIME_BITS + SPARE_BITS - 1) / (32 * LC_SHA512_WORDS) + 1)

litecurve_status lc_prepare_plain_key(litecurve_core *core, litecurve_signing_key *key,
                                      litecurve_signing_key *again, const litecurve_curve *curve,
                                      const uint8_t *private_key) {
    (void)core;
    const lc_key_rules *rules = lc_family_of(curve)->keys;
    (void)rules->to_scalar(again->scalar, curve, private_key);
    return rules->to_scalar(key->scalar, curve, private_key) ? LITECURVE_OK : LITECURVE_BAD_SCALAR;
}

litecurve_status lc_take_digest(litecurve_signature_call *state) {
    const litecurve_curve *curve = state->call.curve;
    size_t size = state->size < curve->order_bytes ? state->size : curve->order_bytes;
    uint32_t *z = state->numbers[LC_NUMBER_SECOND];
    if (state->message == NULL) {
        return LITECURVE_UNSUPPORTED;
    }
    lc_words_from_bytes(z, state->message, size);
    lc_shift_right(z, curve->key_words, size == curve->order_bytes ? curve->spare_bits : 0);
    return LITECURVE_OK;
}

/* With the key and the digest in the hash, a nonce differs and stays secret even if the random words do not.
 * With those added to it, it also does if a fault has cut the hash short. */
void lc_draw_wide_nonce(litecurve_signature_call *state) {
    const litecurve_curve *curve = state->call.curve;
    uint32_t wide[MAX_HASHES * LC_SHA512_WORDS];
    size_t count = 0;
    do {
        const uint8_t counters[] = {state->attempt, (uint8_t)(count / LC_SHA512_WORDS)};
        lc_sha512_start(state->hashes);
        lc_sha512_add(state->hashes, counters, sizeof counters);
        lc_sha512_add(state->hashes, state->random, 4 * LC_FRESH_WORDS);
        lc_sha512_add(state->hashes, state->numbers[LC_NUMBER_KEY], 4 * curve->key_words);
        lc_sha512_add(state->hashes, state->numbers[LC_NUMBER_SECOND], 4 * curve->key_words);
        lc_sha512_finish(state->hashes, wide + count);
        count += LC_SHA512_WORDS;
    } while (count < LC_COUNT(wide) && 32 * count < state->order->bits + SPARE_BITS);
    for (size_t i = 0; i < LC_FRESH_WORDS; i++) {
        wide[i] ^= state->random[i];
    }
    lc_set_wide(state, LC_NUMBER_HIGH, wide, count);
    lc_wipe_words(wide, count);
}

#endif
