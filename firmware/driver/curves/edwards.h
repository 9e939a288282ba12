/* The curve of Ed25519. An element is `04 x y`. A public key is y and the sign of x, as RFC 8032 has it. */
#ifndef LITECURVE_EDWARDS_H
#define LITECURVE_EDWARDS_H

#include "curves/family.h"

#define LC_EDWARDS_BYTES 32u
#define LC_EDWARDS_WORDS 8u
#define LC_EDWARDS_SIGN 0x80u /* in a public key's last byte */

void lc_compress_edwards(uint8_t *bytes, const lc_element *element);
/* The scalar and the prefix that a private key's hash gives. */
void lc_expand_edwards_key(uint32_t *scalar, uint8_t *prefix, const uint8_t *private_key);

#endif
