/* ChaCha20-Poly1305 (RFC 8439), in place, on a little-endian CPU. `data` is the associated data, and the text
 * follows it. */
#ifndef AEAD_H
#define AEAD_H

#include <stdbool.h>

#include "crypto/chacha20.h"
#include "crypto/poly1305.h"

#define AEAD_KEY_BYTES (4 * CHACHA20_KEY_WORDS)

typedef struct {
    uint32_t tag[POLY1305_WORDS], nonce[CHACHA20_NONCE_WORDS];
} aead_seal;

/* The caller sets the nonce. */
void aead_encrypt(aead_seal *seal, const uint8_t key[AEAD_KEY_BYTES], uint8_t *data, size_t associated_bytes,
                  size_t text_bytes);
/* If the tag is wrong, it changes nothing and returns false. */
bool aead_decrypt(const aead_seal *seal, const uint8_t key[AEAD_KEY_BYTES], uint8_t *data,
                  size_t associated_bytes, size_t text_bytes);

#endif
