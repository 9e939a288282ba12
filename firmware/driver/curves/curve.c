/* Reads a curve's description. */
#include "core/call.h"
#include "curves/blinding.h"
#include "curves/family.h"
#include "fields/field.h"
#include "fields/presets.h"

#define HEADER_BYTES 5u
/* The first byte has the family's number, and above it how many numbers of a change of variables end the
 * description. The driver only keeps those, for a host that has changed a genus-2 curve into our form. */
#define FAMILY_BITS (LC_HAS_GENUS2 ? 4 : 8)
#define COEFFICIENT_PORTS (LC_PORT_ELEMENT - LC_PORT_COEFFICIENT)

static const lc_family *const families[] = {LC_FAMILIES};

/* The LC_SURFACE_PORTS numbers that describe the curve's Kummer surface, or NULL. */
static const uint32_t *find_surface(const litecurve_curve *curve) {
#ifdef LC_SURFACE_WORDS
    static const uint32_t words[] = {LC_SURFACE_WORDS};
    const lc_family *family = lc_family_of(curve);
    if (family->surface_method != 0 &&
        lc_begins_with(curve, LC_SURFACE_BITS, LC_SURFACE_EQUATION, 1u + family->coefficients)) {
        return words;
    }
#endif
    (void)curve;
    return NULL;
}

/* Those that have no port of their own are h's. */
static bool preset_coefficients(litecurve_curve *curve) {
    const lc_family *family = lc_family_of(curve);
    unsigned count = family->coefficients;
    unsigned rest =
        LC_MOST_COEFFICIENTS > COEFFICIENT_PORTS && count > COEFFICIENT_PORTS ? count - COEFFICIENT_PORTS : 0;
    const uint8_t *h = curve->coefficients + (count - rest) * curve->field_bytes;
    return lc_preset_numbers(curve, LC_PORT_COEFFICIENT, curve->coefficients, count - rest) &&
           (rest == 0 || lc_preset_numbers(curve, LC_PORT_H, h, rest));
}

static litecurve_status parse_equation(litecurve_curve *curve) {
    const lc_family *family = lc_family_of(curve);
    if (!lc_parse_field(curve)) {
        return LITECURVE_BAD_CURVE;
    }
    lc_preset_field(curve);
    if (!preset_coefficients(curve) || (family->has_form != NULL && !family->has_form(curve))) {
        return LITECURVE_BAD_CURVE;
    }
    if (family->only_modulus != NULL &&
        (curve->field.bits != family->max_bits ||
         !lc_is_equal(curve->modulus, (const uint8_t *)family->only_modulus, curve->field_bytes))) {
        return LITECURVE_UNSUPPORTED;
    }
    curve->surface = find_surface(curve);
    return lc_presets_fit(&curve->field.presets) ? LITECURVE_OK : LITECURVE_UNSUPPORTED;
}

static litecurve_status parse_orders(litecurve_curve *curve) {
    const lc_family *family = lc_family_of(curve);
    lc_element generator;
    if (curve->order[0] == 0 || curve->cofactor[0] == 0 ||
        family->encoding->decode(&generator, curve, curve->generator) != LITECURVE_OK) {
        return LITECURVE_BAD_CURVE;
    }
    family->keys->measure(curve);
    curve->key_words = LC_WORDS_FOR(curve->private_bits);
    lc_wipe_words(curve->n, LC_KEY_WORDS);
    lc_words_from_bytes(curve->n, curve->order, curve->order_bytes);
    unsigned order_bits = lc_bit_length(curve->order, curve->order_bytes);
    curve->blinding_bits = lc_blinding_bits(curve, order_bits);
#if LC_SIGNS
    /* To sign, the core must take n as a modulus. */
    if (family->scheme != NULL && curve->n[0] % 2 == 1 && order_bits <= LC_PRIME_BITS) {
        size_t commitment_bytes = lc_takes_challenge(curve) ? curve->element_bytes : curve->order_bytes;
        curve->signature_bytes = commitment_bytes + curve->order_bytes;
        lc_prepare_order_field(&curve->order_field, curve);
    }
#endif
    unsigned longest = family->genus * family->max_bits + 1;
    return curve->private_bits > 1 && curve->private_bits <= longest ? LITECURVE_OK : LITECURVE_BAD_CURVE;
}

void lc_move_description(litecurve_curve *curve, const uint8_t *copy) {
    curve->description = copy;
    curve->modulus = copy + HEADER_BYTES;
    curve->coefficients = curve->modulus + curve->field_bytes;
    /* These three have no bytes if the order is unknown. */
    curve->cofactor = copy + lc_bytes_before_change(curve) - curve->cofactor_bytes;
    curve->order = curve->cofactor - curve->order_bytes;
    curve->generator = curve->coefficients + lc_family_of(curve)->coefficients * curve->field_bytes;
}

/* A secret then begins with its tag, as its weight decides how it changes back. */
static litecurve_status take_change(litecurve_curve *curve, size_t change_bytes, size_t size) {
    curve->change_bytes = (uint16_t)change_bytes;
    if (change_bytes == 0) {
        return LITECURVE_OK;
    }
    curve->secret_bytes++;
    curve->description_bytes += change_bytes;
    if (curve->description_bytes > size || lc_family_of(curve)->genus != 2) {
        return LITECURVE_BAD_CURVE;
    }
    return curve->description_bytes <= LITECURVE_MAX_CURVE_BYTES ? LITECURVE_OK : LITECURVE_UNSUPPORTED;
}

litecurve_status litecurve_parse_curve(litecurve_curve *curve, const uint8_t *description, size_t size) {
    if (size < HEADER_BYTES) {
        return LITECURVE_BAD_CURVE;
    }
    unsigned number = description[0] % (1u << FAMILY_BITS), change_numbers = description[0] >> FAMILY_BITS;
    if (number >= LC_COUNT(families)) {
        return LITECURVE_UNSUPPORTED;
    }
    curve->family = (litecurve_family)number;
    curve->field.bits = (unsigned)description[1] << 8 | description[2];
    curve->order_bytes = description[3];
    curve->cofactor_bytes = description[4];
    const lc_family *family = curve->traits = families[curve->family];
    if (curve->field.bits == 0) {
        return LITECURVE_BAD_CURVE;
    }
    if (family == NULL || curve->field.bits > family->max_bits) {
        return LITECURVE_UNSUPPORTED;
    }

    curve->is_binary = family->binary;
    size_t field = curve->field_bytes = LC_BYTES_FOR(curve->field.bits);
    size_t orders = curve->order_bytes + curve->cofactor_bytes;
    curve->element_bytes = family->encoding->tag_bytes + family->coordinates * field;
    curve->public_bytes = curve->element_bytes;
    curve->signature_bytes = 0;
    curve->secret_bytes = family->genus * field;
    curve->private_bytes = curve->key_words = curve->private_bits = curve->blinding_bits = 0;
    curve->spare_bits = 0;
    size_t bare = HEADER_BYTES + (1u + family->coefficients) * field;
    curve->description_bytes = bare + (orders != 0 ? curve->element_bytes + orders : 0);
    /* By Hasse and Weil, the group is about as long as a shared secret. */
    if (curve->description_bytes > size || orders > curve->secret_bytes + 2 ||
        (curve->order_bytes == 0) != (curve->cofactor_bytes == 0)) {
        return LITECURVE_BAD_CURVE;
    }
    TRY(take_change(curve, change_numbers * field, size));

    lc_move_description(curve, description);
    litecurve_status status = parse_equation(curve);
    return status != LITECURVE_OK || orders == 0 ? status : parse_orders(curve);
}
