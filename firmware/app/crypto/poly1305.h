/* Poly1305, as RFC 8439's AEAD uses it: every part of the message is padded with zeros to whole blocks. */
#ifndef POLY1305_H
#define POLY1305_H

#include <stddef.h>
#include <stdint.h>

#define POLY1305_WORDS 4u

typedef struct {
    uint32_t sum[POLY1305_WORDS + 1];
    uint32_t factors[2 * POLY1305_WORDS]; /* r's words times 5/4, which is 2^128 modulo p, and then r's own */
} poly1305;

void poly1305_start(poly1305 *mac, const uint32_t r[POLY1305_WORDS]);
void poly1305_add(poly1305 *mac, const void *data, size_t size);
void poly1305_finish(const poly1305 *mac, uint32_t tag[POLY1305_WORDS], const uint32_t s[POLY1305_WORDS]);

#endif
