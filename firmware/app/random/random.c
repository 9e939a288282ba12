#include "random.h"

#include "board/memory.h"
#include "crypto/drbg.h"
#include "random/noise.h"

#define KEYS_PER_SEED 256u

static drbg generator;
static uint8_t host_entropy[PROTOCOL_ENTROPY_BYTES];
static bool has_host_entropy, instantiated;
static uint32_t keys_left;

/* Hashing is left to the next key, so that connecting stays quick. */
void random_add_host_entropy(const uint8_t entropy[PROTOCOL_ENTROPY_BYTES]) {
    for (size_t i = 0; i < PROTOCOL_ENTROPY_BYTES; i++) {
        host_entropy[i] ^= entropy[i];
    }
    has_host_entropy = true;
    keys_left = 0;
}

/* Tests fresh noise before every key, and seeds from it when that is due. */
static bool refresh(void) {
    uint8_t seed[NOISE_BYTES + PROTOCOL_ENTROPY_BYTES];
    bool healthy = noise_collect(seed);
    if (healthy && keys_left == 0) {
        memcpy(seed + NOISE_BYTES, host_entropy, sizeof host_entropy);
        litecurve_wipe(host_entropy, sizeof host_entropy);
        if (instantiated) {
            drbg_reseed(&generator, seed, sizeof seed);
        } else {
            drbg_instantiate(&generator, seed, sizeof seed);
        }
        instantiated = true;
        keys_left = KEYS_PER_SEED;
    }
    litecurve_wipe(seed, sizeof seed);
    return healthy;
}

static int draw_bytes(void *context, uint8_t *bytes, size_t size) {
    drbg_generate(context, bytes, size);
    return 0;
}

static int prepare_draw(void) {
    if (!has_host_entropy) {
        return STATUS_NOT_SEEDED;
    }
    if (!refresh()) {
        return STATUS_NOISE_FAILED;
    }
    keys_left--;
    return LITECURVE_OK;
}

int random_private_key(uint8_t *private_key, const litecurve_curve *curve) {
    int status = prepare_draw();
    if (status == LITECURVE_OK &&
        litecurve_generate_private(private_key, curve, draw_bytes, &generator) != LITECURVE_OK) {
        return STATUS_NOISE_FAILED;
    }
    return status;
}

int random_bytes(void *bytes, size_t size) {
    int status = prepare_draw();
    if (status == LITECURVE_OK) {
        drbg_generate(&generator, bytes, size);
    }
    return status;
}
