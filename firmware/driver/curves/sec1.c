#include "curves/sec1.h"

#include "core/bus.h"
#include "fields/field.h"

litecurve_status lc_sec1_decode(lc_element *element, const litecurve_curve *curve, const uint8_t *bytes) {
    if (bytes[0] != LC_TAG_FULL) {
        return lc_is_zero(bytes, curve->element_bytes) ? LITECURVE_IDENTITY : LITECURVE_BAD_ENCODING;
    }
    const uint8_t *end = bytes + curve->element_bytes;
    uint32_t *number = element->words;
    element->tag = *bytes++;
    do {
        lc_words_from_bytes(number, bytes, curve->field_bytes);
        if (!lc_in_field(curve, number)) {
            return LITECURVE_OUT_OF_RANGE;
        }
        number += lc_words_of(&curve->field);
        bytes += curve->field_bytes;
    } while (bytes != end);
    return LITECURVE_OK;
}

void lc_sec1_encode(uint8_t *bytes, const litecurve_curve *curve, const lc_element *element, unsigned count) {
    const uint32_t *number = element->words;
    for (; count > 0; count--, number += lc_words_of(&curve->field), bytes += curve->field_bytes) {
        lc_bytes_from_words(bytes, curve->field_bytes, number);
    }
}

void lc_sec1_load(litecurve_core *core, const litecurve_curve *curve, const lc_element *element) {
    lc_write_ports(core, &curve->field, LC_PORT_ELEMENT, element->words, lc_family_of(curve)->coordinates);
}

void lc_sec1_read(litecurve_core *core, const litecurve_curve *curve, lc_element *result, uint32_t flags) {
    if (flags & LC_FLAG_IDENTITY) {
        result->tag = LC_TAG_IDENTITY;
        lc_wipe_words(result->words, LC_ELEMENT_WORDS);
        return;
    }
    result->tag = LC_TAG_FULL;
    lc_read_ports(core, &curve->field, LC_PORT_RESULT, result->words, lc_family_of(curve)->coordinates);
}

static void measure_key(litecurve_curve *curve) {
    curve->private_bytes = curve->order_bytes;
    curve->private_bits = lc_bit_length(curve->order, curve->order_bytes);
    curve->spare_bits = (uint8_t)((0 - curve->private_bits) % 8);
}

bool lc_sec1_to_scalar(uint32_t *scalar, const litecurve_curve *curve, const uint8_t *private_key) {
    size_t count = curve->key_words;
    lc_words_from_bytes(scalar, private_key, curve->private_bytes);
    bool is_zero = lc_words_are_zero(scalar, count), below_order = lc_is_less(scalar, curve->n, count);
    return LC_DECLASSIFY((unsigned)below_order & (unsigned)!is_zero);
}

const lc_key_rules lc_sec1_keys = {
    .measure = measure_key, .to_scalar = lc_sec1_to_scalar, .is_blinded = true};

/* Elliptic curves in Weierstrass's form, over prime and binary fields. An element is `04 x y`. */
#if defined(LC_FACTS_PRIME) || defined(LC_FACTS_BINARY)
static const lc_encoding points = {
    .tag_bytes = 1,
    .decode = lc_sec1_decode,
    .encode = lc_sec1_encode,
    .load = lc_sec1_load,
    .read = lc_sec1_read,
};
#endif

#ifdef LC_FACTS_PRIME
const lc_family lc_family_prime = {.encoding = &points, .keys = &lc_sec1_keys, LC_FACTS_PRIME};
#endif

#ifdef LC_FACTS_BINARY
const lc_family lc_family_binary = {.encoding = &points, .keys = &lc_sec1_keys, LC_FACTS_BINARY};
#endif
