#include "curves/blinding.h"

#include "core/bus.h"
#include "core/number.h"
#include "curves/family.h"

/* Of equal bits, below n's top bit. It overlooks those inside one word, which are too short to matter. */
static unsigned longest_run(const uint32_t *n, unsigned bits) {
    unsigned longest = 0, run = 0;
    uint32_t repeated = 0; /* the run's bit, in every place */
    for (int left = (int)bits - 1; left > 0; left -= 32, n++) {
        int same = 0;
        for (uint32_t changes = *n ^ repeated; same < 32 && same < left && changes % 2 == 0; changes >>= 1) {
            same++;
        }
        run += (unsigned)same;
        longest = lc_at_least(longest, run);
        if (same < 32) { /* the next run is the one at the word's top */
            repeated = 0 - (uint32_t)(*n >= 0x80000000u);
            run = 0;
            for (uint32_t changes = *n ^ repeated; run < 32 && changes < 0x80000000u; changes <<= 1) {
                run++;
            }
        }
    }
    return longest;
}

/* Where n has a run of equal bits, r n has one too, shorter by r's length, and there the key would show. So r
 * is longer than any run, by a margin. A pattern that repeats biases those bits too. It arises if the group's
 * order has a run, in at most half of its length, and n is that divided by a cofactor with an odd factor. */
unsigned lc_blinding_bits(const litecurve_curve *curve, unsigned order_bits) {
    unsigned run = longest_run(curve->n, order_bits), cofactor = curve->cofactor[0];
    if (curve->cofactor_bytes > 1 || (cofactor & (cofactor - 1)) != 0) {
        run = lc_at_least(run, order_bits / 2 + 4 * (unsigned)curve->cofactor_bytes);
    }
    unsigned wanted = lc_at_least(LC_BLINDING_LEAST_BITS, run + LC_BLINDING_MARGIN_BITS);
    unsigned room = lc_family_of(curve)->max_blinding_bits;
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
    size_t scale = lc_words_of(&curve->field);
    return curve->private_bytes == 0 ? 0 : LC_BLINDING_ATTEMPTS * blinder_words(curve) + scale;
}

/* Changes r's lowest bits so that a key close to 0 or n meets no special case, which would show in the time.
 * For any other key r stays as it is, or the lowest bits of k + r n would be biased. */
static uint32_t tamed(uint32_t r, const uint32_t *key, const uint32_t *order, size_t count) {
    uint32_t of_key = 0, of_rest = 0, borrow = order[0] < key[0];
    for (size_t i = 1; i < count; i++) {
        /* Until a word of n - k is not zero, a borrow passes on only through a zero in n. */
        of_key |= key[i];
        of_rest |= order[i] - key[i] - borrow;
        borrow = order[i] < borrow;
    }
    /* Within 2^32: if 16 divides r or r + 1, the windows before the last may make a multiple of n. */
    uint32_t is_close = 0 - ((uint32_t)(of_key == 0) | (uint32_t)(of_rest == 0));
    r += is_close & ((uint32_t)(r % 16 == 0) - (uint32_t)(r % 16 == 15));
    /* Within 32: the last addition may be a doubling, unless the scalar is odd and its last digit points away
     * from k. */
    of_key |= key[0] & ~31u;
    of_rest |= (order[0] - key[0]) & ~31u;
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
    size_t count = lc_words_of(&curve->field);
    random += LC_BLINDING_ATTEMPTS * blinder_words(curve);
    words[0] = random[0] & ~1u;
    lc_copy_words(words + 1, random + 1, count - 1);
    words[count - 1] &= curve->field.top_mask >> 1;
    lc_write_ports(core, &curve->field, LC_PORT_SCALE, words, 1);
    lc_wipe_words(words, count);
}
