/* What follows from a curve's family. */
#ifndef LITECURVE_CURVE_H
#define LITECURVE_CURVE_H

#include "litecurve.h"
#include "litecurve_core.h"

/* A program is a number in the ROM, and 0 where the family has none. */
typedef struct {
    uint8_t program, recoding;
} lc_method;

typedef struct lc_family {
    unsigned max_bits;
    const char *only_modulus; /* NULL unless the units are built for one field */
    uint8_t coefficients, coordinates;
    bool binary;
    uint8_t set_up, check, halvable, quarterable;
    uint8_t fallback; /* the method that has no special cases */
    lc_method methods[LC_METHODS];
} lc_family;

enum { LC_TAG_IDENTITY = 0, LC_TAG_FULL = 4, LC_TAG_WEIGHT_ONE = 5 };

static inline const lc_family *lc_family_of(const litecurve_curve *curve) { return curve->traits; }

bool lc_in_field(const litecurve_curve *curve, const uint8_t *number);
/* Checks an element's tag, padding and range. The identity passes. */
litecurve_status lc_check_encoding(const litecurve_curve *curve, const uint8_t *element);
bool lc_is_identity(const litecurve_curve *curve, const uint8_t *element);

#endif
