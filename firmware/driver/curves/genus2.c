/* Curves of genus 2. A divisor of weight 2 is `04 u1 u0 v1 v0`, and a single point is `05 0 u0 0 v0`. */
#include "core/bus.h"
#include "curves/sec1.h"
#include "fields/field.h"

#if LC_HAS_GENUS2

enum { TAG_WEIGHT_ONE = 5 };

static litecurve_status decode_divisor(lc_element *element, const litecurve_curve *curve,
                                       const uint8_t *bytes) {
    if (bytes[0] != TAG_WEIGHT_ONE) {
        return lc_sec1_decode(element, curve, bytes);
    }
    size_t size = curve->field_bytes, count = curve->field.words;
    uint32_t *number = element->words + count;
    element->tag = TAG_WEIGHT_ONE;
    lc_wipe_words(element->words, LC_ELEMENT_WORDS);
    for (const uint8_t *pair = bytes + 1; pair < bytes + curve->element_bytes; pair += 2 * size) {
        if (!lc_is_zero(pair, size)) {
            return LITECURVE_BAD_ENCODING;
        }
        lc_words_from_bytes(number, pair + size, size);
        if (!lc_in_field(curve, number)) {
            return LITECURVE_OUT_OF_RANGE;
        }
        number += 2 * count;
    }
    return LITECURVE_OK;
}

static void load_divisor(litecurve_core *core, const litecurve_curve *curve, const lc_element *element) {
    lc_sec1_load(core, curve, element);
    lc_write_small(core, LC_PORT_WEIGHT_TWO, element->tag == LC_TAG_FULL);
}

static void read_divisor(litecurve_core *core, const litecurve_curve *curve, lc_element *result,
                         uint32_t flags) {
    lc_sec1_read(core, curve, result, flags);
    if ((flags & (LC_FLAG_WEIGHT_BELOW_TWO | LC_FLAG_IDENTITY)) == LC_FLAG_WEIGHT_BELOW_TWO) {
        result->tag = TAG_WEIGHT_ONE;
    }
}

static const lc_encoding divisors = {
    .tag_bytes = 1,
    .decode = decode_divisor,
    .encode = lc_sec1_encode,
    .load = load_divisor,
    .read = read_divisor,
};

#endif

#ifdef LC_FACTS_PRIME_GENUS2
const lc_family lc_family_prime_genus2 = {
    .encoding = &divisors, .keys = &lc_sec1_keys, LC_FACTS_PRIME_GENUS2};
#endif

#ifdef LC_FACTS_QDSA

#define QDSA_KEY_BYTES 32u

static bool has_qdsa_order(const litecurve_curve *curve) {
    return curve->order_bytes == 0 || curve->order_bytes == QDSA_KEY_BYTES;
}

static void measure_qdsa_key(litecurve_curve *curve) {
    curve->private_bytes = QDSA_KEY_BYTES;
    curve->private_bits = 8 * QDSA_KEY_BYTES;
    curve->secret_bytes = curve->element_bytes;
}

/* It need not be reduced: every element that it multiplies has the order n. */
static bool take_whole_key(uint32_t *scalar, const litecurve_curve *curve, const uint8_t *private_key) {
    (void)curve;
    lc_words_from_little_endian(scalar, private_key, QDSA_KEY_BYTES);
    return true;
}

static const lc_key_rules qdsa_keys = {
    .measure = measure_qdsa_key, .to_scalar = take_whole_key, .is_blinded = true, .takes_challenge = true};

const lc_family lc_family_qdsa = {
    .encoding = &divisors, .keys = &qdsa_keys, .has_form = has_qdsa_order, LC_FACTS_QDSA};

#endif

#ifdef LC_FACTS_BINARY_GENUS2

/* The formulas take f1 = 0 and f2 = 1 for granted. */
static bool has_binary_form(const litecurve_curve *curve) {
    size_t size = curve->field_bytes;
    return lc_is_zero(curve->coefficients + size, 2 * size - 1) && curve->coefficients[3 * size - 1] == 1;
}

const lc_family lc_family_binary_genus2 = {
    .encoding = &divisors, .keys = &lc_sec1_keys, .has_form = has_binary_form, LC_FACTS_BINARY_GENUS2};

#endif

#ifdef LC_FACTS_GENERAL_BINARY_GENUS2
const lc_family lc_family_general_binary_genus2 = {
    .encoding = &divisors, .keys = &lc_sec1_keys, LC_FACTS_GENERAL_BINARY_GENUS2};
#endif
