/* X25519, as RFC 7748 has it: an element is the coordinate u, and elements and keys are little-endian. */
#include "core/bus.h"
#include "core/number.h"
#include "curves/family.h"

#ifdef LC_FACTS_MONTGOMERY

#define X25519_BITS 255u
#define X25519_BYTES LC_BYTES_FOR(X25519_BITS)
#define X25519_WORDS LC_WORDS_FOR(X25519_BITS)
#define X25519_TOP_BIT 0x80000000u

static bool has_255_bits(const litecurve_curve *curve) { return curve->field.bits == X25519_BITS; }

/* Any bytes are a u on the curve or its twist. The top bit is ignored, and the core reduces what is left. */
static litecurve_status decode_u(lc_element *element, const litecurve_curve *curve, const uint8_t *bytes) {
    (void)curve;
    element->tag = LC_TAG_FULL;
    lc_words_from_little_endian(element->words, bytes, X25519_BYTES);
    element->words[X25519_WORDS - 1] &= ~X25519_TOP_BIT;
    return LITECURVE_OK;
}

static void encode_u(uint8_t *bytes, const litecurve_curve *curve, const lc_element *element,
                     unsigned count) {
    (void)curve;
    (void)count;
    lc_little_endian_from_words(bytes, X25519_BYTES, element->words);
}

static void load_u(litecurve_core *core, const litecurve_curve *curve, const lc_element *element) {
    lc_write_ports(core, &curve->field, LC_PORT_ELEMENT, element->words, 1);
}

/* The ladder has tested its own result, so the family needs no program for that. */
static void read_u(litecurve_core *core, const litecurve_curve *curve, lc_element *result, uint32_t flags) {
    (void)flags;
    lc_read_ports(core, &curve->field, LC_PORT_RESULT, result->words, 1);
    result->tag =
        LC_DECLASSIFY(lc_words_are_zero(result->words, X25519_WORDS)) ? LC_TAG_IDENTITY : LC_TAG_FULL;
}

static void measure_clamped_key(litecurve_curve *curve) {
    curve->private_bytes = X25519_BYTES;
    curve->private_bits = X25519_BITS;
    curve->spare_bits = 0;
}

static bool clamp(uint32_t *scalar, const litecurve_curve *curve, const uint8_t *private_key) {
    (void)curve;
    lc_words_from_little_endian(scalar, private_key, X25519_BYTES);
    lc_clamp(scalar);
    return true;
}

static const lc_encoding u_alone = {.decode = decode_u, .encode = encode_u, .load = load_u, .read = read_u};

/* The twist is secure too. But its order is another, so k + r n would give a wrong result on it. */
static const lc_key_rules clamped_keys = {
    .measure = measure_clamped_key, .to_scalar = clamp, .is_blinded = false, .clears_cofactor = true};

const lc_family lc_family_montgomery = {
    .encoding = &u_alone, .keys = &clamped_keys, .has_form = has_255_bits, LC_FACTS_MONTGOMERY};

#endif
