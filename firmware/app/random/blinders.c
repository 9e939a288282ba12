#include "blinders.h"

#include "crypto/chacha20.h"
#include "crypto/sha256.h"
#include "random/noise.h"

/* A board takes 10 to 20 ms to gather a seed, and a request may be waiting. */
#define REFILLS_PER_SEED 16384u
#define POOL_WORDS BLINDERS_MOST_WORDS

static uint32_t key[CHACHA20_KEY_WORDS], block[CHACHA20_BLOCK_WORDS], pool[POOL_WORDS];
static uint32_t refills_left; /* under this key */
static uint32_t blocks_made;
static size_t unused_words; /* of the block, from its start */
static size_t fresh_words;  /* of the pool, from its end; none before the first refill */

const uint32_t *blinders_take(size_t count) {
    if (fresh_words != POOL_WORDS) { /* only for a request's second take */
        blinders_refill();
    }
    if (noise_has_failed()) {
        return NULL;
    }
    fresh_words -= count;
    return pool;
}

void blinders_add_host_entropy(const uint8_t entropy[PROTOCOL_ENTROPY_BYTES]) {
    for (size_t i = 0; i < PROTOCOL_ENTROPY_BYTES; i++) {
        ((uint8_t *)key)[i % sizeof key] ^= entropy[i];
    }
    fresh_words = unused_words = 0;
}

static void reseed(void) {
    uint8_t samples[NOISE_BYTES];
    sha256 hash;
    if (noise_collect(samples)) { /* else `blinders_take` gives nothing out any more */
        sha256_start(&hash);
        sha256_add(&hash, (const uint8_t *)key, sizeof key);
        sha256_add(&hash, samples, sizeof samples);
        sha256_finish(&hash, (uint8_t *)key);
    }
    litecurve_wipe(samples, sizeof samples);
    refills_left = REFILLS_PER_SEED;
    fresh_words = unused_words = 0;
}

/* One block is made in the time that the frames spend on a fast line, and two are not. So no word is wasted.
 */
static uint32_t next_word(void) {
    if (unused_words == 0) {
        static const uint32_t no_nonce[CHACHA20_NONCE_WORDS] = {0};
        chacha20_block(block, key, blocks_made++, no_nonce);
        unused_words = CHACHA20_BLOCK_WORDS;
    }
    return block[--unused_words];
}

void blinders_refill(void) {
    if (fresh_words == POOL_WORDS) {
        return;
    }
    if (refills_left == 0) {
        reseed();
    }
    refills_left--;
    for (size_t i = 0; i < POOL_WORDS - fresh_words; i++) {
        pool[i] = next_word();
    }
    fresh_words = POOL_WORDS;
}
