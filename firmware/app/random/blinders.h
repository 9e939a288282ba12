/* The random numbers that blind a key. They are made between requests, so that no exchange waits for them. */
#ifndef BLINDERS_H
#define BLINDERS_H

#include "litecurve.h"
#include "protocol.h"

#define BLINDERS_MOST_WORDS                                                                                  \
    (LC_SIGNS && LC_SIGNING_WORDS > LITECURVE_MAX_RANDOM_WORDS ? LC_SIGNING_WORDS                            \
                                                               : LITECURVE_MAX_RANDOM_WORDS)

/* Words that were never given out before, or NULL if the noise source has failed. The next take replaces
 * them. */
const uint32_t *blinders_take(size_t count);
void blinders_add_host_entropy(const uint8_t entropy[PROTOCOL_ENTROPY_BYTES]);
/* Replaces what was taken. The first call seeds the generator. */
void blinders_refill(void);

#endif
