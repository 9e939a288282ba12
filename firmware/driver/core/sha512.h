/* SHA-512 (FIPS 180-4), for Ed25519 and for ECDSA's nonces. If LITECURVE_SHA512_UNIT is defined, the unit at
 * that address runs the rounds. */
#ifndef LITECURVE_SHA512_H
#define LITECURVE_SHA512_H

#include "litecurve.h"

#define LC_SHA512_WORDS 16u

void lc_sha512_start(lc_sha512 *hash);
void lc_sha512_add(lc_sha512 *hash, const void *data, size_t size);
/* Gives the digest as a little-endian number, which is how RFC 8032 reads it. It also wipes `hash`. */
void lc_sha512_finish(lc_sha512 *hash, uint32_t number[LC_SHA512_WORDS]);

#endif
