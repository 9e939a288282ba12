#include "curves/blinding.h"

#include "core/bus.h"
#include "core/number.h"
#include "curves/family.h"

/* If a run of equal bits follows n's top bit, r n has one too, shorter by r's length, and there the key would
 * show. So r is longer than the run, by a margin. */
unsigned lc_blinding_bits(const uint32_t *n, unsigned bits, unsigned room) {
    unsigned run = 0;
    if (bits > 1) {
        const uint32_t *word = n + (bits - 2) / 32;
        uint32_t bit = 1u << (bits - 2) % 32, usual = 0 - (uint32_t)((*word & bit) != 0);
        while (((*word ^ usual) & bit) == 0 && ++run + 1 < bits) {
            word -= bit == 1;
            bit = bit == 1 ? 0x80000000u : bit >> 1;
        }
    }
    unsigned wanted = lc_at_least(LC_BLINDING_LEAST_BITS, run + LC_BLINDING_MARGIN_BITS);
    return wanted < room ? wanted : room;
}

void litecurve_blind_next(litecurve_core *core, const uint32_t *random) { core->random = random; }

static size_t blinder_words(const litecurve_curve *curve) {
    unsigned mask_bits = lc_family_of(curve)->keys->is_blinded ? 0 : curve->private_bits;
    return LC_WORDS_FOR(lc_at_least(mask_bits, curve->blinding_bits));
}

const uint32_t *lc_blinder(const litecurve_curve *curve, const uint32_t *random, unsigned attempt) {
    return attempt == 0 ? random : random + blinder_words(curve);
}

size_t litecurve_random_words(const litecurve_curve *curve) {
    size_t scale = curve->field_words;
    return curve->private_bytes == 0 ? 0 : LC_BLINDING_ATTEMPTS * blinder_words(curve) + scale;
}

/* Changes r's lowest bits so that a key within 32 of 0 or n meets no special case, which would show in the
 * time.
 */
static uint32_t tamed(uint32_t r, const uint32_t *key, const uint32_t *order, size_t count) {
    /* If 16 divides r or r + 1, the windows before the last make a multiple of n. */
    r += (uint32_t)(r % 16 == 0) - (uint32_t)(r % 16 == 15);
    /* The last addition may be a doubling, unless the scalar is odd and its last digit points away from k. */
    uint32_t of_key = key[0] & ~31u, of_rest = (order[0] - key[0]) & ~31u, borrow = order[0] < key[0];
    for (size_t i = 1; i < count; i++) {
        /* Until a word of n - k is not zero, a borrow passes on only through a zero in n. */
        of_key |= key[i];
        of_rest |= order[i] - key[i] - borrow;
        borrow = order[i] < borrow;
    }
    uint32_t is_high = 0 - (uint32_t)(of_rest == 0), is_near = is_high | (0 - (uint32_t)(of_key == 0));
    r += is_near & (0 - (~(key[0] ^ r) & 1)) & (2 * (r & 1) - 1);
    uint32_t lowest = key[0] + (uint32_t)lc_product(r, order[0]);
    return r ^ (is_near & (lowest ^ is_high) & 16);
}

void lc_blind_scalar(uint32_t *key, const litecurve_curve *curve, const uint32_t *random, unsigned attempt) {
    size_t count = curve->key_words, words = LC_WORDS_FOR(curve->blinding_bits);
    const uint32_t *next = lc_blinder(curve, random, attempt), *last = next + words - 1;
    for (uint32_t r = tamed(*next, key, curve->n, count);; key++) {
        const uint32_t *n = curve->n, *end = n + count;
        uint32_t *to = key, carry = 0;
        do {
            uint64_t sum = lc_product_with_public(r, *n++) + *to + carry;
            *to++ = (uint32_t)sum;
            carry = (uint32_t)(sum >> 32);
        } while (n != end);
        *to = carry;
        if (next == last) {
            return;
        }
        r = *++next;
        r = next == last ? r >> (0 - curve->blinding_bits) % 32 : r;
    }
}

void lc_make_odd(uint32_t *scalar, size_t count, const litecurve_curve *curve) {
    uint32_t is_even = (scalar[0] & 1) - 1;
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum = (sum >> 32) + scalar[i] + (i < curve->key_words ? curve->n[i] & is_even : 0);
        scalar[i] = (uint32_t)sum;
    }
}

/* The core adds one to it. Without its top and bottom bits, that gives neither zero nor the modulus. */
void lc_blind_coordinates(litecurve_core *core, const litecurve_curve *curve, const uint32_t *random) {
    uint32_t words[LC_MAX_WORDS];
    size_t count = curve->field_words;
    random += LC_BLINDING_ATTEMPTS * blinder_words(curve);
    words[0] = random[0] & ~1u;
    lc_copy_words(words + 1, random + 1, count - 1);
    words[count - 1] &= curve->top_mask >> 1;
    lc_write_ports(core, curve, LC_PORT_SCALE, words, 1);
    lc_wipe_words(words, count);
}
