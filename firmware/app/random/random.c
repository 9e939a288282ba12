/* The output is a stream under a secret key. SHA-512 of that key and a window of noise gives the next key. */
#include "random.h"

#include "core/sha512.h"
#include "crypto/chacha20.h"
#include "random/noise.h"

/* A board takes 10 to 20 ms to gather a seed, and a request may be waiting. */
#define REFILLS_PER_SEED 16384u

static uint32_t key[CHACHA20_KEY_WORDS], block[LC_SHA512_WORDS], pool[RANDOM_POOL_WORDS];
static uint32_t refills_left; /* under this seed */
static uint32_t blocks_made;
static size_t unused_words; /* of the block, from its start */
static size_t fresh_words;  /* of the pool, from its end; none before the first refill */
static bool has_host_entropy;

static void hash_key_with(const void *bytes, size_t size) {
    lc_sha512 hash;
    lc_sha512_start(&hash);
    lc_sha512_add(&hash, key, sizeof key);
    lc_sha512_add(&hash, bytes, size);
    lc_sha512_finish(&hash, block);
}

/* On the CPU, ChaCha20 is three times as quick as SHA-512. */
static void make_block(void) {
#ifdef LITECURVE_SHA512_UNIT
    hash_key_with(&blocks_made, sizeof blocks_made);
#else
    static const uint32_t no_nonce[CHACHA20_NONCE_WORDS] = {0};
    chacha20_block(block, key, blocks_made, no_nonce);
#endif
    blocks_made++;
    unused_words = LC_SHA512_WORDS;
}

static uint32_t next_word(void) {
    if (unused_words == 0) {
        make_block();
    }
    return block[--unused_words];
}

/* With a block that nothing else has used. Earlier output cannot be found from the new key. The block is
 * added to the old one, so that a fault in the hash leaves the key secret. */
static void renew_key(void) {
    for (size_t i = 0; i < CHACHA20_KEY_WORDS; i++) {
        key[i] ^= block[i];
    }
    litecurve_wipe(block, sizeof block);
    unused_words = 0;
}

static bool reseed(void) {
    uint8_t samples[NOISE_BYTES];
    bool is_healthy = noise_collect(samples);
    hash_key_with(samples, sizeof samples);
    renew_key();
    litecurve_wipe(samples, sizeof samples);
    refills_left = REFILLS_PER_SEED;
    return is_healthy;
}

void random_add_host_entropy(const uint8_t entropy[PROTOCOL_ENTROPY_BYTES]) {
    for (size_t i = 0; i < PROTOCOL_ENTROPY_BYTES; i++) {
        ((uint8_t *)key)[i % sizeof key] ^= entropy[i];
    }
    fresh_words = unused_words = 0;
    has_host_entropy = true;
}

static int begin_draw(void) {
    if (!has_host_entropy) {
        return STATUS_NOT_SEEDED;
    }
    return reseed() ? LITECURVE_OK : STATUS_NOISE_FAILED;
}

static int draw_bytes(void *unused, uint8_t *bytes, size_t size) {
    (void)unused;
    uint32_t word = 0;
    for (size_t i = 0; i < size; i++, word >>= 8) {
        word = i % sizeof word == 0 ? next_word() : word;
        bytes[i] = (uint8_t)word;
    }
    return 0;
}

/* So that the generator's state cannot bring back a key that was erased. */
static int end_draw(int status) {
    make_block();
    renew_key();
    return status == LITECURVE_OK ? LITECURVE_OK : STATUS_NOISE_FAILED;
}

int random_private_key(uint8_t *private_key, const litecurve_curve *curve) {
    int status = begin_draw();
    return status == LITECURVE_OK ? end_draw(litecurve_generate_private(private_key, curve, draw_bytes, NULL))
                                  : status;
}

int random_bytes(void *bytes, size_t size) {
    int status = begin_draw();
    return status == LITECURVE_OK ? end_draw(draw_bytes(NULL, bytes, size)) : status;
}

const uint32_t *random_take(size_t count) {
    if (fresh_words != RANDOM_POOL_WORDS) { /* only for a request's second take */
        random_refill();
    }
    if (noise_has_failed()) {
        return NULL;
    }
    fresh_words -= count;
    return pool;
}

void random_refill(void) {
    if (fresh_words == RANDOM_POOL_WORDS) {
        return;
    }
    if (refills_left == 0) {
        (void)reseed(); /* if that fails, random_take gives nothing out any more */
    }
    refills_left--;
    for (size_t i = 0; i < RANDOM_POOL_WORDS - fresh_words; i++) {
        pool[i] = next_word();
    }
    fresh_words = RANDOM_POOL_WORDS;
}
