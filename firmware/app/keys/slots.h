/* Private keys in RAM. Each has its own copy of its curve, so no later request can change that. */
#ifndef SLOTS_H
#define SLOTS_H

#include "keys/kept_curves.h"

typedef struct {
    bool occupied, is_tentative, has_signing_key;
    uint8_t usage; /* PROTOCOL_ONLY_SIGNS, PROTOCOL_ONLY_DERIVES or 0 */
    uint16_t description_bytes;
    uint16_t bit;                  /* its own, among a kept curve's `slots` */
    kept_curve *kept;              /* for slots_curve */
    uint8_t id[PROTOCOL_ID_BYTES]; /* of the request that made the key, which tells it from the slot's next */
    _Alignas(4) uint8_t private_key[LITECURVE_MAX_PRIVATE_BYTES];
    litecurve_signing_key signing_key;
    uint8_t description[LITECURVE_MAX_CURVE_BYTES];
} key_slot;

/* These return LITECURVE_OK or a status of the link. The last two also take PROTOCOL_ANY_SLOT. */
int slots_find(key_slot **found, uint8_t number);
int slots_choose(key_slot **chosen, uint8_t number, bool overwrite);
int slots_erase(uint8_t number);

/* The key must have been checked. The caller sets `usage`. */
void slots_fill(key_slot *slot, const uint8_t *id, kept_curve *kept, const uint8_t *private_key);
/* The curve is public, and stays. */
void slots_empty(key_slot *slot);
uint8_t slots_number(const key_slot *slot);

/* An occupied slot's curve. */
const litecurve_curve *slots_curve(key_slot *slot);
/* One more slot, which no number finds. It has the stored key that was used last, until any login ends. */
key_slot *slots_spare(void);

/* Keys made after `true` are tentative, until `false` keeps them. */
void slots_set_tentative(bool is_tentative);
/* For a new connection: the program that made these keys has ended before it could tell anyone of them. */
void slots_drop_tentative(void);

#endif
