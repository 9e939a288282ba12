#include "order.h"

#include "field.h"
#include "presets.h"
#include "prime.h"

/* Two numbers of this length hold a hash. */
#define LEAST_BITS (LC_PRIME_BITS < 256 ? LC_PRIME_BITS : 256u)

bool lc_order_fits(const litecurve_curve *curve) {
    // cppcheck-suppress unsignedLessThanZero ; in a profile with no prime field, nothing fits
    return curve->n[0] % 2 == 1 && lc_bit_length(curve->order, curve->order_bytes) <= LC_PRIME_BITS;
}

/* Of the lower half of a wide number. */
static size_t half_words(const litecurve_signature_call *whole) { return whole->order.field_bits / 32; }

/* The field is as long as p too, so that it takes a coordinate. */
void lc_prepare_order(litecurve_signature_call *whole) {
    const litecurve_curve *curve = whole->call.curve;
    litecurve_curve *order = &whole->order;
    unsigned bits = lc_bit_length(curve->order, curve->order_bytes);
    lc_size_field(order, lc_at_least(LEAST_BITS, lc_at_least(curve->field_bits, bits)));
    lc_wipe_words(order->p, LC_PRIME_WORDS);
    lc_copy_words(order->p, curve->n, LC_WORDS_FOR(bits));
    lc_clear_presets(&order->presets);
    lc_preset_parameter(&order->presets, LC_PARAMETER_FIELD_BITS, order->field_bits);
    lc_preset_parameter(&order->presets, LC_PARAMETER_SPECIAL_FIELD, LC_FIELD_OF_OTHER_PRIMES);
    lc_preset_bit(&order->presets, LC_PORT_UNIT, 0);
    lc_preset_prime_field(order, bits, false);

    lc_wipe_words(whole->numbers[0], LC_NUMBERS * LC_PRIME_WORDS);
    whole->numbers[LC_NUMBER_ROOT][half_words(whole) / 2] = half_words(whole) % 2 == 0 ? 1 : 1u << 16;
}

void lc_split_wide(litecurve_signature_call *whole, unsigned high, const uint32_t *words, size_t count) {
    size_t half = half_words(whole);
    lc_copy_words(whole->numbers[high + 1], words, half);
    lc_copy_words(whole->numbers[high], words + half, count < 2 * half ? count - half : half);
}

bool lc_begin_switch(litecurve_call *call) {
    call->status = lc_start_wipe(call->core, call->status);
    return true;
}

bool lc_begin_order(litecurve_call *call) {
    lc_write_presets(call->core, &lc_whole(call)->order.presets);
    return lc_run(call, lc_family_of(call->curve)->programs[LC_JOB_SET_UP]);
}

bool lc_run_on_numbers(litecurve_call *call, unsigned job, unsigned first, unsigned last) {
    const litecurve_signature_call *whole = lc_whole(call);
    for (unsigned number = first; number <= last; number++) {
        lc_write_ports(call->core, &whole->order, LC_PORT_NUMBERS + number, whole->numbers[number], 1);
    }
    return lc_run(call, lc_family_of(call->curve)->programs[job]);
}

bool lc_begin_reducing(litecurve_call *call) {
    return lc_run_on_numbers(call, LC_JOB_REDUCE, LC_NUMBER_ROOT, LC_NUMBER_LOW);
}

bool lc_take_numbers(litecurve_call *call, uint32_t flags, unsigned first, unsigned last) {
    litecurve_signature_call *whole = lc_whole(call);
    for (unsigned number = first; number <= last; number++) {
        lc_read_ports(call->core, &whole->order, LC_PORT_RESULT + number - first, whole->numbers[number], 1);
    }
    return lc_end_plainly(call, flags);
}
