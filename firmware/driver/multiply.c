#include "multiply.h"

#include "number.h"

static bool recode(litecurve_call *call, const lc_method *method) {
    call->method = method;
    bool is_fallback = method == lc_complete_method(call->curve);
    return lc_recode(&call->recoded, call->curve, &call->scalar, method->recoding, is_fallback);
}

void lc_prepare(litecurve_call *call, const lc_method *method) {
    if (call->element.tag != LC_TAG_FULL || !recode(call, method)) {
        (void)recode(call, lc_complete_method(call->curve));
    }
}

bool lc_begin_method(litecurve_call *call) {
    lc_load_scalar(call->core, &call->recoded);
    bool started = lc_run(call, call->method->program);
    lc_wipe_words(call->recoded.words, call->recoded.count);
    call->recoded.count = 0;
    return started;
}

bool lc_begin_factor(litecurve_call *call, unsigned bits) {
    lc_set_scalar(call, call->factor, bits, NULL);
    lc_prepare(call, lc_default_method(call->curve));
    return lc_begin_method(call);
}

bool lc_end_method(litecurve_call *call, uint32_t flags, lc_element *result) {
    const lc_method *complete = lc_complete_method(call->curve);
    if (flags & LC_FLAG_SPECIAL && call->method != complete) {
        (void)recode(call, complete);
        return lc_begin_method(call);
    }
    if (flags & (LC_FLAG_SPECIAL | LC_FLAG_REJECTED)) {
        return lc_fail(call, LITECURVE_CORE_FAULT);
    }
    lc_encoding_of(call->curve)->read(call->core, call->curve, result, flags);
    return false;
}

bool lc_end_multiplying(litecurve_call *call, uint32_t flags) {
    return lc_end_method(call, flags, &call->element);
}

void lc_encode(uint8_t *bytes, const litecurve_curve *curve, const lc_element *element) {
    const lc_encoding *encoding = lc_encoding_of(curve);
    if (encoding->tag_bytes != 0) {
        *bytes++ = (uint8_t)element->tag;
    }
    encoding->encode(bytes, curve, element, lc_family_of(curve)->coordinates);
}

bool lc_are_same(const litecurve_curve *curve, const lc_element *a, const lc_element *b) {
    size_t count = lc_family_of(curve)->coordinates * curve->field_words;
    return a->tag == b->tag && lc_is_equal((const uint8_t *)a->words, (const uint8_t *)b->words, 4 * count);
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

static bool test_and_prepare(litecurve_call *call) {
    bool started = lc_begin_equation(call);
    lc_prepare(call, call->method);
    return started;
}

static bool deliver_multiple(litecurve_call *call) {
    if (call->status == LITECURVE_OK) {
        lc_encode(call->output, call->curve, &call->element);
    } else if (call->status == LITECURVE_IDENTITY) {
        litecurve_wipe(call->output, call->curve->element_bytes);
        call->status = LITECURVE_OK;
    }
    return lc_begin_wipe(call);
}

void litecurve_start_scalar_mult(litecurve_call *call, litecurve_core *core, uint8_t *result,
                                 const litecurve_curve *curve, const uint8_t *scalar, unsigned bits,
                                 const uint8_t *element, litecurve_method method) {
    static const lc_step steps[] = {
        {.begin = lc_begin_loading, .end = lc_end_loading},
        {.begin = test_and_prepare, .end = lc_end_equation},
        {.begin = lc_begin_method, .end = lc_end_multiplying},
        {.begin = deliver_multiple, .end = lc_end_wipe},
    };
    if (!lc_open(call, core, curve, result)) {
        return;
    }
    call->input = element;
    call->method = find_method(curve, method);
    if (call->method == NULL || bits > LITECURVE_MAX_SCALAR_BITS) {
        call->status = LITECURVE_UNSUPPORTED;
    } else if (!lc_fits(scalar, bits)) {
        call->status = LITECURVE_BAD_SCALAR;
    } else {
        call->key_words = LC_WORDS_FOR(bits);
        lc_words_from_bytes(call->key, scalar, LC_BYTES_FOR(bits));
        lc_set_scalar(call, call->key, bits, NULL);
    }
    lc_launch(call, steps, LC_COUNT(steps));
}

litecurve_status litecurve_scalar_mult(litecurve_core *core, uint8_t *result, const litecurve_curve *curve,
                                       const uint8_t *scalar, unsigned bits, const uint8_t *element,
                                       litecurve_method method) {
    litecurve_call call;
    litecurve_start_scalar_mult(&call, core, result, curve, scalar, bits, element, method);
    return lc_complete(&call);
}
