#include "curves/multiply.h"

#include "core/number.h"
#include "curves/blinding.h"
#include "curves/scalar.h"

litecurve_status lc_load_curve(litecurve_call *call, const uint8_t *encoded) {
    const litecurve_curve *curve = call->curve;
    RESUMABLE(call) {
        lc_write_presets(call->core, &curve->field.presets);
        if (curve->surface != NULL) {
            lc_write_ports(call->core, &curve->field, LC_PORT_SURFACE, curve->surface, LC_SURFACE_PORTS);
        }
        if (!LC_ONLY_FIELD_BITS) {
            lc_start_job(call, LC_JOB_SET_UP);
        }
        if (encoded != NULL) {
            TRY(lc_encoding_of(curve)->decode(&call->element, curve, encoded));
        }
        AWAIT(LC_ONLY_FIELD_BITS ? LITECURVE_OK : lc_outcome(call));
        lc_load_element(call, &call->element);
    }
    return LITECURVE_OK;
}

static const lc_method *complete_method(const litecurve_curve *curve) {
    return &lc_family_of(curve)->methods[lc_family_of(curve)->fallback];
}

static bool recode(litecurve_call *call, const lc_method *method) {
    call->method = method;
    bool is_fallback = method == complete_method(call->curve);
    unsigned attempt = is_fallback != (LC_SIGNS && call->is_repeat);
    return lc_recode(&call->recoded, call->curve, &call->scalar, method->recoding, attempt);
}

void lc_prepare_scalar(litecurve_call *call, const lc_method *method, const uint32_t *words, unsigned bits,
                       const uint32_t *random) {
    call->scalar.words = words;
    call->scalar.bits = bits;
    call->scalar.random = LC_COUNTERMEASURES ? random : NULL;
    if (call->element.tag != LC_TAG_FULL || !recode(call, method)) {
        (void)recode(call, complete_method(call->curve));
    }
}

static void start_method(litecurve_call *call) {
    lc_load_scalar(call->core, &call->recoded);
    lc_start(call, call->method->program, LITECURVE_CORE_FAULT);
    lc_wipe_words(call->recoded.words, call->recoded.count);
    call->recoded.count = 0;
}

void lc_start_multiply(litecurve_call *call) {
    if (LC_COUNTERMEASURES && call->scalar.random != NULL) {
        lc_blind_coordinates(call->core, call->curve, call->scalar.random);
    }
    start_method(call);
}

void lc_start_multiply_by(litecurve_call *call, const uint32_t *words, unsigned bits) {
    lc_prepare_scalar(call, lc_default_method(call->curve), words, bits, NULL);
    start_method(call);
}

litecurve_status lc_read_multiple(litecurve_call *call, lc_element *result) {
    TRY(lc_ended(call));
    if (call->flags & (LC_FLAG_SPECIAL | LC_FLAG_REJECTED)) {
        const lc_method *complete = complete_method(call->curve);
        if (call->flags == LC_REFUSED || !(call->flags & LC_FLAG_SPECIAL) || call->method == complete) {
            return LITECURVE_CORE_FAULT;
        }
        (void)recode(call, complete);
        start_method(call);
        return LITECURVE_PENDING;
    }
    lc_encoding_of(call->curve)->read(call->core, call->curve, result, call->flags);
    return LITECURVE_OK;
}

void lc_encode(uint8_t *bytes, const litecurve_curve *curve, const lc_element *element) {
    const lc_encoding *encoding = lc_encoding_of(curve);
    if (encoding->tag_bytes != 0) {
        *bytes++ = (uint8_t)element->tag;
    }
    encoding->encode(bytes, curve, element, lc_family_of(curve)->coordinates);
}

bool lc_are_same(const litecurve_curve *curve, const lc_element *a, const lc_element *b) {
    size_t count = lc_family_of(curve)->coordinates * curve->field.words;
    return a->tag == b->tag && lc_are_equal(a->words, b->words, count);
}

static const lc_method *find_method(const litecurve_curve *curve, unsigned number) {
    const lc_family *family = lc_family_of(curve);
    if (number == LC_METHOD_DEFAULT) {
        return lc_default_method(curve);
    }
    bool takes_curve = number != family->surface_method || curve->surface != NULL;
    return number < LC_METHODS && family->methods[number].program != 0 && takes_curve
               ? &family->methods[number]
               : NULL;
}

static litecurve_status multiply_element(litecurve_call *call) {
    RESUMABLE(call) {
        AWAIT(lc_load_curve(call, call->input));
        lc_start_equation_test(call);
        lc_prepare_scalar(call, call->method, call->key, call->scalar.bits, NULL);
        AWAIT(lc_outcome(call));
        start_method(call);
        AWAIT(lc_read_multiple(call, &call->element));
        lc_encode(call->output, call->curve, &call->element);
    }
    return LITECURVE_OK;
}

/* The core cannot take the identity, which is its own multiple. */
static litecurve_status scalar_mult_of_any(litecurve_call *call) {
    litecurve_status status = multiply_element(call);
    if (status != LITECURVE_IDENTITY) {
        return status;
    }
    litecurve_wipe(call->output, call->curve->element_bytes);
    return LITECURVE_OK;
}

static litecurve_status take_scalar(litecurve_call *call, const uint8_t *scalar, unsigned bits) {
    if (call->method == NULL || bits > LITECURVE_MAX_SCALAR_BITS) {
        return LITECURVE_UNSUPPORTED;
    }
    call->scalar.bits = bits;
    call->key_words = LC_WORDS_FOR(bits);
    lc_words_from_bytes(call->key, scalar, LC_BYTES_FOR(bits));
    return lc_fits(scalar, bits) ? LITECURVE_OK : LITECURVE_BAD_SCALAR;
}

void litecurve_start_scalar_mult(litecurve_call *call, litecurve_core *core, uint8_t *result,
                                 const litecurve_curve *curve, const uint8_t *scalar, unsigned bits,
                                 const uint8_t *element, litecurve_method method) {
    if (lc_open(call, core, curve, result)) {
        call->algorithm = scalar_mult_of_any;
        call->input = element;
        call->method = find_method(curve, method);
        lc_launch(call, take_scalar(call, scalar, bits));
    }
}

litecurve_status litecurve_scalar_mult(litecurve_core *core, uint8_t *result, const litecurve_curve *curve,
                                       const uint8_t *scalar, unsigned bits, const uint8_t *element,
                                       litecurve_method method) {
    litecurve_call call;
    litecurve_start_scalar_mult(&call, core, result, curve, scalar, bits, element, method);
    return lc_complete(&call);
}
