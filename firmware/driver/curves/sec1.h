/* Elements and keys as SEC 1 has them: a tag and big-endian coordinates, and a number from 1 to n - 1. */
#ifndef LITECURVE_SEC1_H
#define LITECURVE_SEC1_H

#include "curves/family.h"

/* The members of an lc_encoding. */
litecurve_status lc_sec1_decode(lc_element *element, const litecurve_curve *curve, const uint8_t *bytes);
void lc_sec1_encode(uint8_t *bytes, const litecurve_curve *curve, const lc_element *element, unsigned count);
void lc_sec1_load(litecurve_core *core, const litecurve_curve *curve, const lc_element *element);
void lc_sec1_read(litecurve_core *core, const litecurve_curve *curve, lc_element *result, uint32_t flags);

extern const lc_key_rules lc_sec1_keys;
bool lc_sec1_to_scalar(uint32_t *scalar, const litecurve_curve *curve, const uint8_t *private_key);

#endif
