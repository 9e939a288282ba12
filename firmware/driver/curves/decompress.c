/* The y of a compressed point. The core tries Cipolla's method with 0, 1, 2 and so on, and about half
 * succeed. */
#include "curves/multiply.h"
#include "curves/scalar.h"
#include "fields/field.h"

#define TAG_EVEN 2u
#define MAX_TRIES 256u /* only a modulus that is no prime needs them all */

/* It is (p + 1) / 2. */
static void load_exponent(litecurve_call *call) {
    const litecurve_curve *curve = call->curve;
    const lc_scalar exponent = {.words = call->factor, .bits = curve->field.bits};
    lc_copy_words(call->factor, curve->p, curve->field.words);
    lc_shift_right(call->factor, curve->field.words, 1);
    lc_add_small(call->factor, curve->field.words, 1);
    (void)lc_recode(&call->recoded, curve, &exponent, LC_RECODING_BITS, 0);
    lc_load_scalar(call->core, &call->recoded);
}

static litecurve_status decompress(litecurve_call *call) {
    const litecurve_curve *curve = call->curve;
    uint32_t *y = call->element.words + curve->field.words; /* until it is found, the number being tried */
    RESUMABLE(call) {
        AWAIT(lc_load_curve(call, NULL));
        load_exponent(call);
        for (;;) {
            lc_start(call, lc_family_of(curve)->programs[LC_JOB_ROOT], LITECURVE_NOT_ON_CURVE);
            AWAIT(lc_ended(call));
            if (call->flags == LC_REFUSED || !(call->flags & LC_FLAG_SPECIAL)) {
                break;
            }
            if (++*y == MAX_TRIES) {
                return LITECURVE_BAD_CURVE;
            }
            lc_load_element(call, &call->element);
        }
        TRY(lc_outcome(call));
    }
    /* The core gives y and its negative. If they are the same, it is zero, and has no odd form. */
    for (unsigned root = 0; root < 2; root++) {
        lc_read_ports(call->core, &curve->field, LC_PORT_RESULT + root, y, 1);
        if (*y % 2 == call->is_odd) {
            lc_encode(call->output, curve, &call->element);
            return LITECURVE_OK;
        }
    }
    return LITECURVE_NOT_ON_CURVE;
}

static litecurve_status take_compressed(litecurve_call *call, const uint8_t *compressed) {
    const litecurve_curve *curve = call->curve;
    if (lc_family_of(curve)->programs[LC_JOB_ROOT] == 0) {
        return LITECURVE_UNSUPPORTED;
    }
    if ((compressed[0] & ~1u) != TAG_EVEN) {
        return LITECURVE_BAD_ENCODING;
    }
    call->is_odd = compressed[0] & 1;
    call->element.tag = LC_TAG_FULL;
    lc_wipe_words(call->element.words, LC_ELEMENT_WORDS);
    lc_words_from_bytes(call->element.words, compressed + 1, curve->field_bytes);
    return lc_in_field(curve, call->element.words) ? LITECURVE_OK : LITECURVE_OUT_OF_RANGE;
}

void litecurve_start_decompress(litecurve_call *call, litecurve_core *core, uint8_t *element,
                                const litecurve_curve *curve, const uint8_t *compressed) {
    if (lc_open(call, core, curve, element)) {
        call->algorithm = decompress;
        lc_launch(call, take_compressed(call, compressed));
    }
}

litecurve_status litecurve_decompress(litecurve_core *core, uint8_t *element, const litecurve_curve *curve,
                                      const uint8_t *compressed) {
    litecurve_call call;
    litecurve_start_decompress(&call, core, element, curve, compressed);
    return lc_complete(&call);
}
