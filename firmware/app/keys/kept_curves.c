#include "kept_curves.h"

#include "board/memory.h"
#include "curves/family.h"

#define COUNT (KEPT_CURVES_BYTES / sizeof(kept_curve))

static kept_curve curves[COUNT];
static uint32_t uses;

int kept_curves_find(kept_curve **found, const uint8_t *description, size_t size) {
    kept_curve *oldest = curves;
    for (kept_curve *kept = curves; kept != curves + COUNT; kept++) {
        size_t length = kept->curve.description_bytes;
        if (length != 0 && length <= size && memcmp(kept->description, description, length) == 0) {
            *found = kept;
            return LITECURVE_OK;
        }
        oldest = kept->last_use < oldest->last_use ? kept : oldest;
    }

    /* It is copied only once its length is known, as a private key may follow it. */
    *found = oldest;
    oldest->slots = 0;
    oldest->has_name = false;
    litecurve_status status = litecurve_parse_curve(&oldest->curve, description, size);
    if (status != LITECURVE_OK) {
        oldest->curve.description_bytes = 0;
        return status;
    }
    lc_move_description(&oldest->curve,
                        memcpy(oldest->description, description, oldest->curve.description_bytes));
    return LITECURVE_OK;
}

const litecurve_curve *kept_curves_use(kept_curve *kept) {
    kept->last_use = ++uses;
    return &kept->curve;
}

kept_curve *kept_curves_named(const uint8_t name[PROTOCOL_ID_BYTES]) {
    for (kept_curve *kept = curves; kept != curves + COUNT; kept++) {
        if (kept->has_name && memcmp(kept->name, name, sizeof kept->name) == 0) {
            return kept;
        }
    }
    return NULL;
}

void kept_curves_give_name(kept_curve *kept, const uint8_t name[PROTOCOL_ID_BYTES]) {
    kept_curve *namesake = kept_curves_named(name); /* from an earlier program that counted its ids alike */
    if (namesake != NULL) {
        namesake->has_name = false;
    }
    memcpy(kept->name, name, sizeof kept->name);
    kept->has_name = true;
}
