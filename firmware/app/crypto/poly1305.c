#include "poly1305.h"

#include "board/board.h"
#include "board/memory.h"

#define TOP POLY1305_WORDS /* the word of the sum that begins at 2^128 */

/* Without a multiplier, libgcc's product would take a time that depends on the key. */
static uint64_t product(uint32_t a, uint32_t b) {
#if defined(__riscv) && !defined(__riscv_mul)
    uint64_t sum = 0;
    for (unsigned bit = 0; bit < 32; bit++, b += b) {
        sum += sum + (a & (0 - (uint32_t)((int32_t)b < 0)));
    }
    return sum;
#else
    return (uint64_t)a * b;
#endif
}

/* Returns the carry out. */
static uint32_t add(uint32_t *sum, const uint32_t *other, uint32_t carry) {
    for (unsigned i = 0; i < TOP; i++) {
        uint64_t column = (uint64_t)sum[i] + other[i] + carry;
        sum[i] = (uint32_t)column;
        carry = (uint32_t)(column >> 32);
    }
    return carry;
}

/* Five quarters of x, less its last two bits. */
static uint32_t folded(uint32_t x) { return (x & ~3u) + (x >> 2); }

void poly1305_start(poly1305 *mac, const uint32_t r[POLY1305_WORDS]) {
    memset(mac, 0, sizeof *mac);
    for (unsigned i = 0; i < TOP; i++) {
        mac->factors[TOP + i] = r[i] & (i == 0 ? 0x0fffffffu : 0x0ffffffcu);
        mac->factors[i] = folded(mac->factors[TOP + i]);
    }
}

/* Leaves the sum's top word at 4 or less. */
static void multiply(poly1305 *mac) {
    uint32_t low[TOP];
    uint64_t column = 0;
    for (unsigned i = 0; i < TOP; i++, column >>= 32) {
        for (unsigned j = 0; j <= TOP; j++) {
            column += product(mac->sum[j], mac->factors[TOP + i - j]);
        }
        low[i] = (uint32_t)column;
    }
    /* The two bits of r that `folded` dropped. */
    uint32_t top = (uint32_t)(column + product(mac->sum[TOP], mac->factors[TOP] & 3));
    memset(mac->sum, 0, sizeof mac->sum);
    mac->sum[TOP] = (top & 3) + add(mac->sum, low, folded(top));
}

void poly1305_add(poly1305 *mac, const void *data, size_t size) {
    for (size_t done = 0; done < size; done += 4 * TOP) {
        uint32_t block[TOP] = {0};
        memcpy(block, (const uint8_t *)data + done, size - done < sizeof block ? size - done : sizeof block);
        mac->sum[TOP] += 1 + add(mac->sum, block, 0);
        multiply(mac);
        board_keep_alive();
    }
}

void poly1305_finish(const poly1305 *mac, uint32_t tag[POLY1305_WORDS], const uint32_t s[POLY1305_WORDS]) {
    /* The sum is p or more if adding 5 takes it to 2^130. Below 2^128, taking p away then adds that 5. */
    memset(tag, 0, 4 * TOP);
    uint32_t top = mac->sum[TOP] + add(tag, mac->sum, 5);
    memcpy(tag, s, 4 * TOP);
    (void)add(tag, mac->sum, folded(top));
}
