/* Alice and Bob agree on a secret, on the genus-2 curve g2-b83. */
#include "csr.h"
#include "litecurve.h"
#include "litecurve_curves.h"
#include "mem.h"

#define CSR(name) (*(volatile uint32_t *)CSR_##name##_ADDR)

/* Real keys come from a random source: see litecurve_generate_private. */
static const uint8_t alice[LITECURVE_MAX_PRIVATE_BYTES] = "\0Alice's example key!";
static const uint8_t bob[LITECURVE_MAX_PRIVATE_BYTES] = "\0Bob's key, no better";

static void put(char character) {
    while (CSR(UART_TXFULL)) {
    }
    CSR(UART_RXTX) = (uint8_t)character;
}

static void print(const char *label, const uint8_t *bytes, size_t size) {
    while (*label != '\0') {
        put(*label++);
    }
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

static litecurve_status agree(const char *label, litecurve_core *core, const litecurve_curve *curve,
                              const uint8_t *own_key, const uint8_t *peers_key) {
    uint8_t peer[LITECURVE_MAX_ELEMENT_BYTES], secret[LITECURVE_MAX_ELEMENT_BYTES];
    uint32_t random[LITECURVE_MAX_RANDOM_WORDS];
    /* The peer would do this, and send the result. */
    litecurve_blind_next(core, draw(random));
    litecurve_status status = litecurve_public_key(core, peer, curve, peers_key);
    if (status == LITECURVE_OK) {
        litecurve_blind_next(core, draw(random));
        status = litecurve_raw_shared_secret(core, secret, curve, own_key, peer, false);
    }
    if (status == LITECURVE_OK) {
        print(label, secret, curve->secret_bytes); /* a real program hands it to a KDF */
    }
    litecurve_wipe(secret, sizeof secret);
    return status;
}

int main(void) {
    static const uint8_t description[] = LITECURVE_CURVE_G2_B83;
    litecurve_core core;
    litecurve_curve curve;

    litecurve_status status = litecurve_init(&core, (void *)LITECURVE_BASE, NULL, NULL);
    if (status == LITECURVE_OK) {
        status = litecurve_parse_curve(&curve, description, sizeof description);
    }
    if (status == LITECURVE_OK) {
        status = agree("Alice ", &core, &curve, alice, bob);
    }
    if (status == LITECURVE_OK) {
        status = agree("Bob   ", &core, &curve, bob, alice);
    }
    put((char)(0x80 | status)); /* ends the simulation */
    for (;;) {
        (void)CSR(UART_TXFULL); /* an empty loop's fetches would keep that write off the bus */
    }
}

/* Nothing has a variable outside the stack, so this is all the start-up. */
__attribute__((naked, section(".start"))) void _start(void) { __asm__("la sp, _stack_top; j main"); }
