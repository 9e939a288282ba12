/* Private keys, salts and nonces, from the noise source and the host's entropy by way of the DRBG. */
#ifndef RANDOM_H
#define RANDOM_H

#include "litecurve.h"
#include "protocol.h"

void random_add_host_entropy(const uint8_t entropy[PROTOCOL_ENTROPY_BYTES]);
/* These return LITECURVE_OK or a status of the link. A key is drawn evenly from 1 to n - 1. */
int random_private_key(uint8_t *private_key, const litecurve_curve *curve);
int random_bytes(void *bytes, size_t size);

#endif
