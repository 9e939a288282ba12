#include "curves/edwards.h"

#include "core/number.h"
#include "core/sha512.h"
#include "curves/sec1.h"

#ifdef LC_FACTS_EDWARDS

#define EDWARDS_BITS 255u

static bool has_ed25519_sizes(const litecurve_curve *curve) {
    return curve->field.bits == EDWARDS_BITS &&
           (curve->order_bytes == 0 || curve->order_bytes == LC_EDWARDS_BYTES);
}

void lc_compress_edwards(uint8_t *bytes, const lc_element *element) {
    lc_little_endian_from_words(bytes, LC_EDWARDS_BYTES, element->words + LC_EDWARDS_WORDS);
    bytes[LC_EDWARDS_BYTES - 1] |= (uint8_t)((element->words[0] & 1) * LC_EDWARDS_SIGN);
}

void lc_expand_edwards_key(uint32_t *scalar, uint8_t *prefix, const uint8_t *private_key) {
    lc_sha512 hash;
    uint32_t digest[LC_SHA512_WORDS];
    lc_sha512_start(&hash);
    lc_sha512_add(&hash, private_key, LC_EDWARDS_BYTES);
    lc_sha512_finish(&hash, digest);
    lc_copy_words(scalar, digest, LC_EDWARDS_WORDS);
    lc_clamp(scalar);
    if (prefix != NULL) {
        lc_little_endian_from_words(prefix, LC_EDWARDS_BYTES, digest + LC_EDWARDS_WORDS);
    }
    lc_wipe_words(digest, LC_SHA512_WORDS);
}

static void measure_seed(litecurve_curve *curve) {
    curve->private_bytes = curve->public_bytes = LC_EDWARDS_BYTES;
    curve->private_bits = EDWARDS_BITS;
    curve->spare_bits = 0;
}

static bool hash_seed(uint32_t *scalar, const litecurve_curve *curve, const uint8_t *private_key) {
    (void)curve;
    lc_expand_edwards_key(scalar, NULL, private_key);
    return true;
}

static const lc_encoding edwards_points = {
    .tag_bytes = 1,
    .decode = lc_sec1_decode,
    .encode = lc_sec1_encode,
    .load = lc_sec1_load,
    .read = lc_sec1_read,
    .compress = lc_compress_edwards,
};

static const lc_key_rules hashed_keys = {
    .measure = measure_seed, .to_scalar = hash_seed, .is_blinded = true, .only_signs = true};

const lc_family lc_family_edwards = {
    .encoding = &edwards_points, .keys = &hashed_keys, .has_form = has_ed25519_sizes, LC_FACTS_EDWARDS};

#endif
