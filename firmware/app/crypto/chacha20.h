/* The block function of RFC 8439. */
#ifndef CHACHA20_H
#define CHACHA20_H

#include <stdint.h>

#define CHACHA20_KEY_WORDS 8u
#define CHACHA20_NONCE_WORDS 3u
#define CHACHA20_BLOCK_WORDS 16u

void chacha20_block(uint32_t block[CHACHA20_BLOCK_WORDS], const uint32_t key[CHACHA20_KEY_WORDS],
                    uint32_t counter, const uint32_t nonce[CHACHA20_NONCE_WORDS]);

#endif
