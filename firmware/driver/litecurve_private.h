/* The private parts of litecurve.h's structures. They are here so that a caller can make room for them. */
#ifndef LITECURVE_PRIVATE_H
#define LITECURVE_PRIVATE_H

#include <stddef.h>
#include <stdint.h>

#include "litecurve_profile.h"

#define LC_MAX_SCALAR_WORDS (LITECURVE_MAX_SCALAR_BITS / 32 + 1)

/* The writes that load a field into the core. Each run takes the next `count` words. */
typedef struct {
    unsigned run_count, word_count;
    struct lc_preset_run {
        uint8_t address, count, port;
    } runs[LC_PRESET_RUNS];
    uint32_t words[LC_PRESET_WORDS];
} lc_presets;

/* A field as the core sees it. */
typedef struct {
    unsigned bits;
    size_t words;
    unsigned operand_shift, result_shift; /* where a number's lowest bit lies in a port */
    uint32_t top_mask;                    /* the field's bits in a number's last word */
    lc_presets presets;                   /* with a curve's coefficients, if it is a curve's field */
} lc_field;

/* An element between its bytes and the core's ports. */
typedef struct {
    unsigned tag;
    uint32_t words[LC_ELEMENT_WORDS]; /* the field's words for each coordinate */
} lc_element;

typedef struct {
    const uint32_t *words;  /* as many as `bits` need */
    unsigned bits;          /* public */
    const uint32_t *random; /* NULL, or what blinds it as a key of the curve */
} lc_scalar;

/* What the scalar RAM and its two parameters get. */
typedef struct {
    unsigned top, rounds;
    size_t count;
    uint32_t words[LC_SCALAR_WORDS + 1]; /* blinding may put a zero on top */
} lc_recoded;

typedef struct {
    uint64_t state[8], block[16]; /* the block is zero beyond the bytes that it has */
    uint64_t length;
} lc_sha512;

#endif
