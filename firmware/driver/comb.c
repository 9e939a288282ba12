#include "comb.h"

#include "multiply.h"
#include "number.h"

/* Word j holds bit 4 - j of each number from 0 to 31. The core reads the signs of an entry's teeth there. */
static const uint32_t counting[] = {0xffff0000u, 0xff00ff00u, 0xf0f0f0f0u, 0xccccccccu, 0xaaaaaaaau};

/* The description of the curve whose table the core has. */
static uint8_t *tabulated(const litecurve_call *call) {
    return call->core->tabulated + lc_family_of(call->curve)->tabulated_at;
}

bool lc_lacks_table(const litecurve_call *call) {
    const litecurve_curve *curve = call->curve;
    return lc_has_comb(curve) && !lc_is_equal(tabulated(call), curve->description, curve->description_bytes);
}

bool lc_begin_table(litecurve_call *call, bool may, bool is_lacking) {
    const litecurve_curve *curve = call->curve;
    const lc_family *family = lc_family_of(curve);
    bool combs = may && lc_has_comb(curve);
    call->method = combs ? &family->comb : lc_default_method(curve);
    if (!combs || !is_lacking) {
        return false;
    }
    tabulated(call)[0] = 0; /* which is no family's number */
    size_t signs = family->teeth - 1u;
    lc_write_scalar(call->core, 0, counting + sizeof counting / sizeof *counting - signs, signs);
    lc_set_parameter(call->core, LC_PARAMETER_SCALAR_TOP, 32);
    lc_set_parameter(call->core, LC_PARAMETER_SCALAR_ROUNDS, lc_comb_rounds(curve));
    return lc_run(call, family->programs[LC_JOB_TABULATE]);
}

bool lc_begin_table_for_key(litecurve_call *call) {
    return lc_begin_table(call, !LC_COUNTERMEASURES || call->random != NULL, lc_lacks_table(call));
}

bool lc_end_table(litecurve_call *call, uint32_t flags) {
    const litecurve_curve *curve = call->curve;
    if (flags != 0) {
        call->method = lc_default_method(curve);
        return false;
    }
    lc_copy_bytes(tabulated(call), curve->description, curve->description_bytes);
    return false;
}
