#include "chacha20.h"

#include "board/board.h"

enum { KEY_AT = 4, COUNTER_AT = KEY_AT + CHACHA20_KEY_WORDS, NONCE_AT };

static uint32_t rotated(uint32_t x, unsigned places) { return x << places | x >> (32 - places); }

/* On a column of the square if `slant` is 0, and on a diagonal if it is 1. */
static void quarter_round(uint32_t *x, unsigned column, unsigned slant) {
    uint32_t *pb = x + 4 + (column + slant) % 4, *pc = x + 8 + (column + 2 * slant) % 4;
    uint32_t *pd = x + 12 + (column + 3 * slant) % 4;
    uint32_t a = x[column], b = *pb, c = *pc, d = *pd;
    a += b, d = rotated(d ^ a, 16);
    c += d, b = rotated(b ^ c, 12);
    a += b, d = rotated(d ^ a, 8);
    c += d, b = rotated(b ^ c, 7);
    x[column] = a, *pb = b, *pc = c, *pd = d;
}

static uint32_t input_word(unsigned i, const uint32_t *key, uint32_t counter, const uint32_t *nonce) {
    static const uint32_t constants[KEY_AT] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
    return i < KEY_AT        ? constants[i]
           : i < COUNTER_AT  ? key[i - KEY_AT]
           : i == COUNTER_AT ? counter
                             : nonce[i - NONCE_AT];
}

void chacha20_block(uint32_t block[CHACHA20_BLOCK_WORDS], const uint32_t key[CHACHA20_KEY_WORDS],
                    uint32_t counter, const uint32_t nonce[CHACHA20_NONCE_WORDS]) {
    for (unsigned i = 0; i < CHACHA20_BLOCK_WORDS; i++) {
        block[i] = input_word(i, key, counter, nonce);
    }
    for (unsigned round = 0; round < 20; round++) {
        for (unsigned column = 0; column < 4; column++) {
            quarter_round(block, column, round % 2);
        }
        if (round % 4 == 0) {
            board_keep_alive();
        }
    }
    for (unsigned i = 0; i < CHACHA20_BLOCK_WORDS; i++) {
        block[i] += input_word(i, key, counter, nonce);
    }
}
