/* Alice and Bob agree on a secret, on the genus-2 curve g2-b83. */
#include "agreement.h"

#include <generated/mem.h>

#include "litecurve.h"
#include "litecurve_curves.h"

/* Real keys come from a random source: see litecurve_generate_private. */
static const uint8_t alice[LITECURVE_MAX_PRIVATE_BYTES] = "\0Alice's example key!";
static const uint8_t bob[LITECURVE_MAX_PRIVATE_BYTES] = "\0Bob's key, no better";

static void print(const char *text) {
    while (*text != '\0') {
        put(*text++);
    }
}

static void print_hex(const char *label, const uint8_t *bytes, size_t size) {
    print(label);
    for (size_t i = 0; i < size; i++) {
        put("0123456789abcdef"[bytes[i] >> 4]);
        put("0123456789abcdef"[bytes[i] & 15]);
    }
    put('\n');
}

/* This SoC has no random source, so these numbers hide nothing. Real ones must be fresh and secret. */
static const uint32_t *draw(uint32_t *random) {
    for (uint32_t i = 0; i < LITECURVE_MAX_RANDOM_WORDS; i++) {
        random[i] = 0x9e3779b9u * (i + 1);
    }
    return random;
}

static litecurve_status agree(litecurve_core *core, uint8_t *secret, const litecurve_curve *curve,
                              const uint8_t *own_key, const uint8_t *peers_key) {
    uint8_t peer[LITECURVE_MAX_ELEMENT_BYTES];
    uint32_t random[LITECURVE_MAX_RANDOM_WORDS];
    /* The peer would do this, and send the result. */
    litecurve_blind_next(core, draw(random));
    litecurve_status status = litecurve_public_key(core, peer, curve, peers_key);
    if (status == LITECURVE_OK) {
        litecurve_blind_next(core, draw(random));
        status = litecurve_raw_shared_secret(core, secret, curve, own_key, peer, false);
    }
    return status;
}

/* A real program hands its secret to a KDF, and never prints it. */
static bool show_and_compare(const uint8_t *alices, const uint8_t *bobs, size_t size) {
    bool match = true;
    for (size_t i = 0; i < size; i++) {
        match &= alices[i] == bobs[i];
    }
    print_hex("Alice ", alices, size);
    print_hex("Bob   ", bobs, size);
    print(match ? "The secrets match\n" : "The secrets differ\n");
    return match;
}

bool run_agreement(void) {
    static const uint8_t description[] = LITECURVE_CURVE_G2_B83;
    litecurve_core core;
    litecurve_curve curve;
    uint8_t secrets[2][LITECURVE_MAX_ELEMENT_BYTES];

    litecurve_status status = litecurve_init(&core, (void *)LITECURVE_BASE, NULL, NULL);
    if (status == LITECURVE_OK) {
        status = litecurve_parse_curve(&curve, description, sizeof description);
    }
    if (status == LITECURVE_OK) {
        status = agree(&core, secrets[0], &curve, alice, bob);
    }
    if (status == LITECURVE_OK) {
        status = agree(&core, secrets[1], &curve, bob, alice);
    }
    bool match = false;
    if (status == LITECURVE_OK) {
        match = show_and_compare(secrets[0], secrets[1], curve.secret_bytes);
    } else {
        print_hex("The driver failed with status 0x", &(uint8_t){(uint8_t)status}, 1);
    }
    litecurve_wipe(secrets, sizeof secrets);
    return match;
}
