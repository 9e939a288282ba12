/* The curves that were used last, as the driver has prepared them. That takes longer than all the rest of a
 * request's work on the CPU. A curve stays in place at least until another is asked for. */
#ifndef KEPT_CURVES_H
#define KEPT_CURVES_H

#include "litecurve.h"
#include "protocol.h"

typedef struct {
    litecurve_curve curve; /* of no bytes while it is empty */
    uint32_t last_use;
    uint16_t slots; /* a bit for each slot that has taken this very curve; another in its place has none */
    bool has_name;
    uint8_t name[PROTOCOL_ID_BYTES];
    _Alignas(4) uint8_t description[LITECURVE_MAX_CURVE_BYTES];
} kept_curve;

/* The curve whose description begins these `size` bytes. It returns what litecurve_parse_curve would. */
int kept_curves_find(kept_curve **found, const uint8_t *description, size_t size);
/* Its prepared form, which is then the last to make room for another. */
const litecurve_curve *kept_curves_use(kept_curve *kept);

/* A host may call a curve by the id of a request that has brought it. NULL if it is no longer kept. */
void kept_curves_give_name(kept_curve *kept, const uint8_t name[PROTOCOL_ID_BYTES]);
kept_curve *kept_curves_named(const uint8_t name[PROTOCOL_ID_BYTES]);

#endif
