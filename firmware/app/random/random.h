/* The one random generator, seeded from the noise source and the host's entropy. */
#ifndef RANDOM_H
#define RANDOM_H

#include "litecurve.h"
#include "protocol.h"

#define RANDOM_POOL_WORDS                                                                                    \
    (LC_SIGNS && LC_SIGNING_WORDS > LITECURVE_MAX_RANDOM_WORDS ? LC_SIGNING_WORDS                            \
                                                               : LITECURVE_MAX_RANDOM_WORDS)

void random_add_host_entropy(const uint8_t entropy[PROTOCOL_ENTROPY_BYTES]);

/* For what must last: each of these waits for a new seed. They return LITECURVE_OK or a status of the link. A
 * key is drawn evenly from 1 to n - 1. */
int random_private_key(uint8_t *private_key, const litecurve_curve *curve);
int random_bytes(void *bytes, size_t size);

/* For blinding, nonces and tokens: words that were made between requests, and never given out before. NULL if
 * the noise source has failed. The next take replaces them. */
const uint32_t *random_take(size_t count);
/* Replaces what was taken. The first call seeds the generator. */
void random_refill(void);

#endif
