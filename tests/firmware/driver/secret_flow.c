/* Runs every call that uses a key, on one curve, with each secret marked as undefined. Valgrind then reports
 * any branch or address that follows from one. The core is a stand-in, whose programs all succeed at once.
 *
 *     secret_flow < DESCRIPTION
 */
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <valgrind/memcheck.h>

static unsigned declassified(unsigned verdict) {
    VALGRIND_MAKE_MEM_DEFINED(&verdict, sizeof verdict);
    return verdict;
}

static uint32_t read_register(volatile uint32_t *address);
static void write_register(volatile uint32_t *address, uint32_t value);
#define LC_DECLASSIFY declassified
#define LC_READ read_register
#define LC_WRITE write_register
#include "litecurve.c"

static uint32_t registers[256], program;
static bool results_are_secret;

static uint32_t read_register(volatile uint32_t *address) {
    uint32_t offset = 4 * (uint32_t)(address - registers), word = 0x01010101;
    switch (offset) {
    case LC_REGISTER_MAGIC:
        return LC_MAGIC;
    case LC_REGISTER_IRQ_ENABLE:
        return 1;
    case LC_REGISTER_STATUS:
        return program == LC_PROGRAM_IDENTIFY ? LC_FLAG_IDENTITY << LC_FLAGS_SHIFT : 0;
    default:
        if (results_are_secret && offset >= LC_REGISTER_OPERAND) {
            VALGRIND_MAKE_MEM_UNDEFINED(&word, sizeof word);
        }
        return word;
    }
}

static void write_register(volatile uint32_t *address, uint32_t value) {
    if (address == registers + LC_REGISTER_START / 4) {
        program = value;
    }
}

static int draw_secret(void *context, uint8_t *bytes, size_t size) {
    (void)context;
    memset(bytes, 0x5a, size);
    bytes[0] = 0;
    VALGRIND_MAKE_MEM_UNDEFINED(bytes, size);
    return 0;
}

int main(void) {
    static uint8_t description[LITECURVE_MAX_CURVE_BYTES], key[LITECURVE_MAX_PRIVATE_BYTES], output[256];
    static uint32_t blinders[LITECURVE_MAX_RANDOM_WORDS];
    static litecurve_core core;
    static litecurve_curve curve;
    static litecurve_signing_key signing_key;
    size_t size = fread(description, 1, sizeof description, stdin);
    assert(litecurve_init(&core, registers, NULL, NULL) == LITECURVE_OK);
    assert(litecurve_parse_curve(&curve, description, size) == LITECURVE_OK);
    draw_secret(NULL, (uint8_t *)blinders, sizeof blinders);

    assert(litecurve_generate_private(key, &curve, draw_secret, NULL) == LITECURVE_OK);
    litecurve_blind_next(&core, blinders);
    assert(litecurve_public_key(&core, output, &curve, key) == LITECURVE_OK);
    litecurve_blind_next(&core, blinders);
    bool signs = litecurve_prepare_signing_key(&core, &signing_key, &curve, key) == LITECURVE_OK;
    assert(signs == (curve.signature_bytes != 0));

    results_are_secret = true; /* a shared secret, or a nonce */
    if (!lc_family_of(&curve)->keys->only_signs) {
        litecurve_blind_next(&core, blinders);
        assert(litecurve_raw_shared_secret(&core, output, &curve, key, curve.generator, true) ==
               LITECURVE_OK);
    }
    if (lc_takes_challenge(&curve)) {
        static litecurve_signature_call state;
        litecurve_start_sign(&state, &core, output, &curve, &signing_key, description, size, draw_secret,
                             NULL);
        assert(lc_complete(&state.call) == LITECURVE_WANTS_MESSAGE);
        litecurve_give(&state, description, LITECURVE_CHALLENGE_BYTES);
        assert(lc_complete(&state.call) == LITECURVE_OK);
    } else if (signs) {
        assert(litecurve_sign(&core, output, &curve, &signing_key, description, size, draw_secret, NULL) ==
               LITECURVE_OK);
    }
    return 0;
}
