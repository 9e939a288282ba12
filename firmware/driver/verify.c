#include "verify.h"

#include "comb.h"
#include "multiply.h"
#include "number.h"

static bool multiply_by(litecurve_call *call, unsigned number, const lc_method *method) {
    lc_set_scalar(call, lc_whole(call)->numbers[number], call->curve->private_bits, NULL);
    /* The comb's form is at hand, unless a fallback has taken its place. */
    if (method != &lc_family_of(call->curve)->comb || call->recoded.count == 0) {
        lc_prepare(call, method);
    }
    return lc_begin_method(call);
}

bool lc_begin_key_multiple(litecurve_call *call) {
    return multiply_by(call, LC_NUMBER_KEY, lc_default_method(call->curve));
}

bool lc_end_key_multiple(litecurve_call *call, uint32_t flags) {
    return lc_end_method(call, flags, &call->other);
}

void lc_take_generator(litecurve_call *call) {
    const litecurve_curve *curve = call->curve;
    (void)lc_encoding_of(curve)->decode(&call->element, curve,
                                        curve->generator); /* it was tried when parsed */
    lc_whole(call)->lacks_table = lc_lacks_table(call);
    if (lc_has_comb(curve)) {
        const lc_scalar factor = {lc_whole(call)->numbers[LC_NUMBER_NONCE], curve->private_bits, NULL};
        (void)lc_recode(&call->recoded, curve, &factor, LC_RECODING_COMB, 0);
    }
}

bool lc_load_generator(litecurve_call *call) {
    lc_encoding_of(call->curve)->load(call->core, call->curve, &call->element);
    return lc_begin_table(call, true, lc_whole(call)->lacks_table);
}

bool lc_begin_generator_multiple(litecurve_call *call) {
    return multiply_by(call, LC_NUMBER_NONCE, call->method);
}

/* The program tests the generator's multiple. A damaged table would else refuse every signature from now on.
 */
bool lc_begin_sum(litecurve_call *call) {
    const litecurve_curve *curve = call->curve;
    if (call->element.tag == LC_TAG_IDENTITY) {
        call->element.tag = call->other.tag;
        lc_copy_words(call->element.words, call->other.words, LC_ELEMENT_WORDS);
        return false;
    }
    lc_write_ports(call->core, curve, LC_PORT_ELEMENT, call->element.words, 2);
    lc_write_ports(call->core, curve, LC_PORT_ELEMENT + 2, call->other.words, 2);
    return lc_run(call, lc_family_of(curve)->programs[LC_JOB_ADD]);
}

bool lc_end_sum(litecurve_call *call, uint32_t flags) {
    lc_encoding_of(call->curve)->read(call->core, call->curve, &call->element, flags);
    return lc_end_plainly(call, flags & ~LC_FLAG_IDENTITY);
}

void litecurve_start_verify(litecurve_signature_call *whole, litecurve_core *core,
                            const litecurve_curve *curve, const uint8_t *public_key, const uint8_t *signature,
                            const uint8_t *message, size_t size) {
    static const lc_step refusing[] = {{.begin = lc_begin_closing, .end = lc_end_closing}};
    litecurve_call *call = &whole->call;
    if (!lc_open_signature(whole, core, curve, NULL, message, size)) {
        return;
    }
    whole->is_signing = false;
    if (call->status != LITECURVE_OK) {
        lc_launch(call, refusing, LC_COUNT(refusing));
        return;
    }
    const lc_scheme *scheme = lc_scheme_of(curve);
    call->status = scheme->take_claim(whole, public_key, signature);
    lc_launch(call, scheme->verifying, scheme->verifying_count);
}

litecurve_status litecurve_verify(litecurve_core *core, const litecurve_curve *curve,
                                  const uint8_t *public_key, const uint8_t *signature, const uint8_t *message,
                                  size_t size) {
    litecurve_signature_call whole;
    litecurve_start_verify(&whole, core, curve, public_key, signature, message, size);
    return lc_complete_alone(&whole);
}
