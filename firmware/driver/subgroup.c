#include "subgroup.h"

#include "number.h"

static bool cofactor_is(const litecurve_curve *curve, uint8_t value) {
    return curve->cofactor_bytes == 1 && curve->cofactor[0] == value;
}

bool lc_cofactor_matters(const litecurve_curve *curve) {
    return !cofactor_is(curve, 1) && !lc_family_of(curve)->keys->clears_cofactor;
}

unsigned lc_quick_test(const litecurve_curve *curve) {
    const uint8_t *programs = lc_family_of(curve)->programs;
    if (curve->order[curve->order_bytes - 1] % 2 == 0) {
        return 0;
    }
    if (cofactor_is(curve, 2)) {
        return programs[LC_JOB_HALVABLE];
    }
    if (cofactor_is(curve, 16) && curve->surface != NULL) {
        return programs[LC_JOB_SQUARE_AT_ROOTS];
    }
    return cofactor_is(curve, 4) && curve->field_bits % 2 == 1 ? programs[LC_JOB_QUARTERABLE] : 0;
}

bool lc_begin_beyond_order(litecurve_call *call) {
    const litecurve_curve *curve = call->curve;
    lc_copy_words(call->factor, curve->n, curve->key_words);
    call->factor[curve->key_words] = 0;
    lc_add_small(call->factor, curve->key_words + 1, 2);
    return lc_begin_factor(call, curve->private_bits + 1);
}

bool lc_end_beyond_order(litecurve_call *call, uint32_t flags) {
    return lc_end_method(call, flags, &call->other);
}

bool lc_begin_twice(litecurve_call *call) {
    call->factor[0] = 2;
    return lc_begin_factor(call, 2);
}

bool lc_end_twice(litecurve_call *call, uint32_t flags) {
    lc_element twice;
    if (lc_end_method(call, flags, &twice)) {
        return true;
    }
    if (call->status != LITECURVE_OK) {
        return false;
    }
    return !lc_are_same(call->curve, &twice, &call->other) && lc_fail(call, LITECURVE_NOT_IN_SUBGROUP);
}
