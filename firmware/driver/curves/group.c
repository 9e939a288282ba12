#include "curves/group.h"

#include "core/number.h"
#include "curves/scalar.h"

/* The program that tells the multiples of the cofactor, or 0. For odd n they are the subgroup. */
static unsigned quick_test(const litecurve_curve *curve) {
    const uint8_t *programs = lc_family_of(curve)->programs;
    unsigned cofactor = curve->cofactor_bytes == 1 && curve->n[0] % 2 == 1 ? curve->cofactor[0] : 0;
    if (cofactor == 2) {
        return programs[LC_JOB_HALVABLE];
    }
    if (cofactor == 16 && curve->surface != NULL) {
        return programs[LC_JOB_SQUARE_AT_ROOTS];
    }
    return cofactor == 4 && curve->field.bits % 2 == 1 ? programs[LC_JOB_QUARTERABLE] : 0;
}

/* It compares [n + 2]P with [2]P, as [n]P itself would be a special case of the fast formulas. */
static litecurve_status test_order(litecurve_call *call) {
    const litecurve_curve *curve = call->curve;
    lc_element twice;
    RESUMABLE(call) {
        lc_copy_words(call->factor, curve->n, curve->key_words);
        call->factor[curve->key_words] = 0;
        lc_add_small(call->factor, curve->key_words + 1, 2);
        lc_start_multiply_by(call, call->factor, curve->private_bits + 1);
        AWAIT(lc_read_multiple(call, &call->other));
        call->factor[0] = 2;
        lc_start_multiply_by(call, call->factor, 2);
        AWAIT(lc_read_multiple(call, &twice));
    }
    return lc_are_same(curve, &twice, &call->other) ? LITECURVE_OK : LITECURVE_NOT_IN_SUBGROUP;
}

litecurve_status lc_start_subgroup_test(litecurve_call *call) {
    unsigned program = quick_test(call->curve);
    if (program == 0) {
        TRY(test_order(call));
    }
    lc_start(call, program, LITECURVE_NOT_IN_SUBGROUP);
    return LITECURVE_OK;
}

/* Word j holds bit 4 - j of each number from 0 to 31. The core reads the signs of an entry's teeth there. */
static const uint32_t counting[] = {0xffff0000u, 0xff00ff00u, 0xf0f0f0f0u, 0xccccccccu, 0xaaaaaaaau};

/* The description of the curve whose table the core has. */
static uint8_t *tabulated(const litecurve_call *call) {
    return call->core->tabulated + lc_family_of(call->curve)->tabulated_at;
}

bool lc_lacks_table(const litecurve_call *call) {
    const litecurve_curve *curve = call->curve;
    return lc_has_comb(curve) &&
           !lc_is_equal(tabulated(call), curve->description, lc_bytes_before_change(curve));
}

litecurve_status lc_choose_comb(litecurve_call *call, bool lacks_table) {
    const litecurve_curve *curve = call->curve;
    const lc_family *family = lc_family_of(curve);
    size_t signs = family->teeth - 1u;
    call->method = lc_has_comb(curve) ? &family->comb : lc_default_method(curve);
    if (!LC_HAS_COMB || !lacks_table) {
        return LITECURVE_OK;
    }
    RESUMABLE(call) {
        tabulated(call)[0] = 0; /* which is no family's number */
        lc_write_scalar(call->core, 0, counting + LC_COUNT(counting) - signs, signs);
        lc_set_parameter(call->core, LC_PARAMETER_SCALAR_TOP, 32);
        lc_set_parameter(call->core, LC_PARAMETER_SCALAR_ROUNDS, lc_comb_rounds(curve));
        lc_start_job(call, LC_JOB_TABULATE);
        AWAIT(lc_ended(call));
        if (call->flags == 0) {
            lc_copy_bytes(tabulated(call), curve->description, lc_bytes_before_change(curve));
        } else {
            call->method = lc_default_method(curve); /* the table met a special case */
        }
    }
    return LITECURVE_OK;
}
