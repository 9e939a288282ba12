#include "aead.h"

#include "board/memory.h"

/* What these leave on the stack is wiped after the request. */
static void make_block(uint32_t block[CHACHA20_BLOCK_WORDS], const aead_seal *seal, const uint8_t *key,
                       uint32_t counter) {
    uint32_t words[CHACHA20_KEY_WORDS];
    memcpy(words, key, sizeof words);
    chacha20_block(block, words, counter, seal->nonce);
}

static void apply_stream(const aead_seal *seal, const uint8_t *key, uint8_t *text, size_t size) {
    uint32_t block[CHACHA20_BLOCK_WORDS];
    for (size_t i = 0; i < size; i++) {
        if (i % sizeof block == 0) {
            make_block(block, seal, key, (uint32_t)(1 + i / sizeof block));
        }
        text[i] ^= ((const uint8_t *)block)[i % sizeof block];
    }
}

static void authenticate(uint32_t tag[POLY1305_WORDS], const aead_seal *seal, const uint8_t *key,
                         const uint8_t *data, size_t associated_bytes, size_t text_bytes) {
    uint32_t block[CHACHA20_BLOCK_WORDS];
    const uint64_t lengths[2] = {associated_bytes, text_bytes};
    poly1305 mac;
    make_block(block, seal, key, 0);
    poly1305_start(&mac, block);
    poly1305_add(&mac, data, associated_bytes);
    poly1305_add(&mac, data + associated_bytes, text_bytes);
    poly1305_add(&mac, lengths, sizeof lengths);
    poly1305_finish(&mac, tag, block + POLY1305_WORDS);
}

void aead_encrypt(aead_seal *seal, const uint8_t key[AEAD_KEY_BYTES], uint8_t *data, size_t associated_bytes,
                  size_t text_bytes) {
    apply_stream(seal, key, data + associated_bytes, text_bytes);
    authenticate(seal->tag, seal, key, data, associated_bytes, text_bytes);
}

bool aead_decrypt(const aead_seal *seal, const uint8_t key[AEAD_KEY_BYTES], uint8_t *data,
                  size_t associated_bytes, size_t text_bytes) {
    uint32_t tag[POLY1305_WORDS], difference = 0;
    authenticate(tag, seal, key, data, associated_bytes, text_bytes);
    for (unsigned i = 0; i < POLY1305_WORDS; i++) {
        difference |= tag[i] ^ seal->tag[i];
    }
    if (difference == 0) {
        apply_stream(seal, key, data + associated_bytes, text_bytes);
    }
    return difference == 0;
}
