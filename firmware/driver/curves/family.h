/* What a curve family is to the driver. Each has a file that fills in one lc_family, and no other code asks
 * which family it has. */
#ifndef LITECURVE_FAMILY_H
#define LITECURVE_FAMILY_H

#include "litecurve.h"
#include "litecurve_core.h"

/* A family may have more tags. Only its complete method takes an element with one of those. */
enum { LC_TAG_IDENTITY = 0, LC_TAG_FULL = 4 };

/* How elements are written as bytes, and how they enter and leave the core's ports. */
typedef struct {
    uint8_t tag_bytes; /* before the coordinates */
    /* Checks tag, padding and range. LITECURVE_IDENTITY is for well-formed bytes that `load` cannot take. */
    litecurve_status (*decode)(lc_element *element, const litecurve_curve *curve, const uint8_t *bytes);
    /* Writes the first `count` coordinates, without the tag. */
    void (*encode)(uint8_t *bytes, const litecurve_curve *curve, const lc_element *element, unsigned count);
    void (*load)(litecurve_core *core, const litecurve_curve *curve, const lc_element *element);
    /* `flags` are those that the method has raised. */
    void (*read)(litecurve_core *core, const litecurve_curve *curve, lc_element *result, uint32_t flags);
    /* Writes a public key, if that has a shorter form than an element. Else NULL. */
    void (*compress)(uint8_t *bytes, const lc_element *element);
} lc_encoding;

/* What a private key is. */
typedef struct {
    /* Sets private_bytes, private_bits and spare_bits, and public_bytes if the encoding compresses. */
    void (*measure)(litecurve_curve *curve);
    /* Gives the key's scalar in key_words, and whether the bytes are a key. In constant time. */
    bool (*to_scalar)(uint32_t *scalar, const litecurve_curve *curve, const uint8_t *private_key);
    bool is_blinded;      /* whether k + r n may stand for k on any element that is admitted */
    bool clears_cofactor; /* whether every scalar does, so that a peer may lie outside the subgroup */
    bool only_signs;
    bool
        takes_challenge; /* from the caller, who also encodes: a commitment and a secret are whole elements */
} lc_key_rules;

/* A program is a number in the ROM, and 0 where the family has none. */
typedef struct lc_method {
    uint8_t program, recoding;
} lc_method;

typedef struct lc_family {
    const lc_encoding *encoding;
    const lc_key_rules *keys;
    /* Whether a curve has what the family fixes, such as a coefficient. NULL if it fixes nothing. */
    bool (*has_form)(const litecurve_curve *curve);

    /* The rest is generated, as LC_FACTS_<family>. That macro exists only if the profile has the family. */
    unsigned max_bits, max_blinding_bits;
    const char *only_modulus; /* NULL unless the units are built for one field */
    uint8_t genus, coefficients, coordinates;
    bool binary;
    uint8_t programs[LC_JOBS]; /* by LC_JOB_<name> */
    uint8_t fallback;          /* the method that has no special cases */
    uint8_t surface_method;    /* 0, or the default for a curve whose surface is known; it takes no other */
    lc_method methods[LC_METHODS], comb;
    uint8_t teeth;                  /* of the comb, and 0 if there is none */
    uint16_t tabulated_at;          /* its place in a litecurve_core's `tabulated` */
    const struct lc_scheme *scheme; /* by which it signs, or NULL */
} lc_family;

/* Makes a curve refer to a copy of its description. */
void lc_move_description(litecurve_curve *curve, const uint8_t *copy);

static inline const lc_family *lc_family_of(const litecurve_curve *curve) {
#if LC_ONLY_FIELD_BITS
    (void)curve;
    return &LC_ONLY_FAMILY;
#else
    return curve->traits;
#endif
}

static inline bool lc_has_change(const litecurve_curve *curve) {
    return LC_HAS_GENUS2 && curve->change_bytes != 0;
}

/* The part of a description on which the core's work depends. */
static inline size_t lc_bytes_before_change(const litecurve_curve *curve) {
    return curve->description_bytes - (LC_HAS_GENUS2 ? curve->change_bytes : 0);
}

static inline bool lc_takes_challenge(const litecurve_curve *curve) {
    return LC_TAKES_CHALLENGES && curve->traits->keys->takes_challenge;
}

static inline const lc_encoding *lc_encoding_of(const litecurve_curve *curve) {
    return lc_family_of(curve)->encoding;
}

#endif
