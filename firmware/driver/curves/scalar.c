#include "curves/scalar.h"

#include "core/bus.h"
#include "core/number.h"
#include "curves/blinding.h"
#include "curves/family.h"

#define LEAST_WINDOWS 3u /* the first, the last, and one round of the loop between */

static void read_words(uint32_t *words, size_t count, const lc_scalar *scalar) {
    size_t used = LC_WORDS_FOR(scalar->bits);
    lc_copy_words(words, scalar->words, used);
    lc_wipe_words(words + used, count - used);
}

/* Above the scalar stands a 1 for the signed windows, and else a 0. */
static void to_bits(lc_recoded *recoded, const litecurve_curve *curve, const lc_scalar *scalar,
                    bool in_windows, unsigned attempt) {
    unsigned blinding =
        scalar->random != NULL && lc_family_of(curve)->keys->is_blinded ? curve->blinding_bits : 0;
    unsigned top = scalar->bits > 0 ? scalar->bits + blinding : 1, rounds = top;
    if (in_windows) {
        unsigned windows = lc_at_least(LEAST_WINDOWS, (top + LC_WINDOW_BITS - 1) / LC_WINDOW_BITS);
        top = windows * LC_WINDOW_BITS;
        rounds = windows - 2;
    }
    recoded->top = top;
    recoded->rounds = rounds;
    recoded->count = top / 32 + 1;
    read_words(recoded->words, recoded->count, scalar);
    if (blinding != 0) {
        lc_blind_scalar(recoded->words, curve, scalar->random, attempt);
    }
    recoded->words[top / 32] |= (uint32_t)in_windows << top % 32;
}

#if LC_HAS_MASKS

/* k ^ m >> 1, and above it k ^ m, for a random m that is even and no longer than k. Unblinded, m is zero. */
static void to_masked_bits(lc_recoded *recoded, const litecurve_curve *curve, const lc_scalar *scalar,
                           unsigned attempt) {
    unsigned bits = lc_at_least(1, scalar->bits);
    size_t count = LC_WORDS_FOR(bits);
    uint32_t *choices = recoded->words, *swaps = choices + count, above = 0;
    const uint32_t *mask = scalar->random != NULL ? lc_blinder(curve, scalar->random, attempt) : NULL;
    read_words(choices, count, scalar);
    for (size_t i = count; i-- > 0;) {
        uint32_t m = mask != NULL ? mask[i] : 0;
        m &= (i == count - 1 ? UINT32_MAX >> (0 - bits) % 32 : UINT32_MAX) ^ (i == 0);
        swaps[i] = choices[i] ^ m;
        choices[i] ^= m >> 1 | (above & 0x80000000u);
        above = 0 - (m & 1);
    }
    recoded->top = 32 * (unsigned)count;
    recoded->rounds = bits;
    recoded->count = 2 * count;
}

#endif

unsigned lc_comb_rounds(const litecurve_curve *curve) {
    unsigned bits = curve->private_bits + (LC_COUNTERMEASURES ? curve->blinding_bits : 1);
    unsigned teeth = lc_family_of(curve)->teeth;
    return (bits + teeth - 1) / teeth;
}

#if LC_HAS_COMB

/* The comb takes a set bit i for 2^i and a clear one for -2^i, and adds 2^(rounds + 1) to their sum. So for
 * an odd k, it wants (k - 1) / 2 + 2^(length - 1) - 2^rounds. */
static void to_comb(lc_recoded *recoded, const litecurve_curve *curve, const lc_scalar *scalar,
                    unsigned attempt) {
    unsigned rounds = lc_comb_rounds(curve), length = rounds * lc_family_of(curve)->teeth;
    size_t count = LC_WORDS_FOR(length), low = rounds / 32;
    uint32_t *words = recoded->words;
    read_words(words, count, scalar);
    if (scalar->random != NULL) {
        lc_blind_scalar(words, curve, scalar->random, attempt);
    }
    lc_make_odd(words, count, curve);
    lc_shift_right(words, count, 1);
    words[(length - 1) / 32] |= 1u << (length - 1) % 32;
    lc_add_small(words + low, count - low, -1 - (int32_t)((1u << rounds % 32) - 1));
    recoded->top = recoded->rounds = rounds;
    recoded->count = count;
}

#endif

#if LC_VARIABLE_TIME

/* Two bits a digit: non-zero, and negative. The time depends on the scalar. */
static bool to_digits(lc_recoded *recoded, const lc_scalar *scalar, bool non_adjacent) {
    uint32_t words[LC_MAX_SCALAR_WORDS], *digits = recoded->words;
    unsigned leading = 0, carry = 0;
    lc_wipe_words(digits, LC_EXPONENT_WORD);
    read_words(words, LC_MAX_SCALAR_WORDS, scalar);
    for (unsigned i = 0; i <= scalar->bits; i++) {
        if (lc_bit_at(words, i) != carry) {
            carry = non_adjacent && lc_bit_at(words, i + 1);
            digits[i / 16] |= (2u | carry) << 2 * (i % 16);
            leading = i;
        }
    }
    recoded->top = 2 * leading - 1;
    recoded->rounds = leading;
    recoded->count = leading / 16 + 1;
    return leading > 0;
}

#endif

bool lc_recode(lc_recoded *recoded, const litecurve_curve *curve, const lc_scalar *scalar, unsigned recoding,
               unsigned attempt) {
#if LC_VARIABLE_TIME
    if (recoding == LC_RECODING_BINARY_DIGITS || recoding == LC_RECODING_NAF_DIGITS) {
        return to_digits(recoded, scalar, recoding == LC_RECODING_NAF_DIGITS);
    }
#endif
#if LC_HAS_MASKS
    if (recoding == LC_RECODING_MASKED_BITS) {
        to_masked_bits(recoded, curve, scalar, attempt);
        return true;
    }
#endif
#if LC_HAS_COMB
    if (recoding == LC_RECODING_COMB) {
        to_comb(recoded, curve, scalar, attempt);
        return true;
    }
#endif
    to_bits(recoded, curve, scalar, recoding == LC_RECODING_WINDOWS, attempt);
    return true;
}

void lc_load_scalar(litecurve_core *core, const lc_recoded *recoded) {
    lc_write_scalar(core, 0, recoded->words, recoded->count);
    lc_set_parameter(core, LC_PARAMETER_SCALAR_TOP, recoded->top);
    lc_set_parameter(core, LC_PARAMETER_SCALAR_ROUNDS, recoded->rounds);
}
