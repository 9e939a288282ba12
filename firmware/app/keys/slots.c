#include "slots.h"

#include "board/memory.h"

/* Each slot keeps its curve prepared. The widest fields' would not fit the RAM: those slots share the spare
 * one, and prepare it for every use, so that a request's time still owes nothing to earlier ones. */
#define SHARES_CURVE (SLOT_COUNT * sizeof(litecurve_curve) > 11 * 512)
#define SPARE (SHARES_CURVE ? 0 : SLOT_COUNT)

static litecurve_curve curves[SPARE + 1];
static key_slot slots[SLOT_COUNT + 1]; /* the last is the spare one */
static bool makes_tentative;

int slots_find(key_slot **found, uint8_t number) {
    if (number >= SLOT_COUNT) {
        return STATUS_BAD_SLOT;
    }
    *found = &slots[number];
    return (*found)->occupied ? LITECURVE_OK : STATUS_SLOT_EMPTY;
}

int slots_choose(key_slot **chosen, uint8_t number, bool overwrite) {
    if (number != PROTOCOL_ANY_SLOT) {
        int status = slots_find(chosen, number);
        if (status == LITECURVE_OK && !overwrite) {
            return STATUS_SLOT_OCCUPIED;
        }
        return status == STATUS_BAD_SLOT ? status : LITECURVE_OK;
    }
    for (uint8_t candidate = 0; candidate < SLOT_COUNT; candidate++) {
        if (slots_find(chosen, candidate) == STATUS_SLOT_EMPTY) {
            return LITECURVE_OK;
        }
    }
    return STATUS_SLOTS_FULL;
}

void slots_empty(key_slot *slot) {
    litecurve_wipe(slot->private_key, sizeof slot->private_key);
    litecurve_wipe(&slot->signing_key, sizeof slot->signing_key);
    slot->occupied = false;
}

int slots_erase(uint8_t number) {
    for (uint8_t i = 0; i < SLOT_COUNT; i++) {
        if (number == i || number == PROTOCOL_ANY_SLOT) {
            slots_empty(&slots[i]);
        }
    }
    return number < SLOT_COUNT || number == PROTOCOL_ANY_SLOT ? LITECURVE_OK : STATUS_BAD_SLOT;
}

void slots_fill(key_slot *slot, const uint8_t *id, const uint8_t *description, size_t description_bytes,
                const uint8_t *private_key) {
    slots_empty(slot);
    slot->is_tentative = makes_tentative;
    memcpy(slot->id, id, sizeof slot->id);
    memcpy(slot->description, description, description_bytes);
    slot->description_bytes = (uint16_t)description_bytes;
    slot->curve = &curves[SHARES_CURVE ? SPARE : slots_number(slot)];
    slot->occupied = litecurve_parse_curve(slot->curve, slot->description, description_bytes) == LITECURVE_OK;
    memcpy(slot->private_key, private_key, slot->occupied ? slot->curve->private_bytes : 0);
}

const litecurve_curve *slots_curve(const key_slot *slot) {
    if (SHARES_CURVE) {
        (void)litecurve_parse_curve(slot->curve, slot->description, slot->description_bytes);
    }
    return slot->curve;
}

litecurve_curve *slots_spare_curve(void) { return &curves[SPARE]; }

key_slot *slots_spare(void) { return &slots[SLOT_COUNT]; }

uint8_t slots_number(const key_slot *slot) { return (uint8_t)(slot - slots); }

void slots_set_tentative(bool is_tentative) {
    makes_tentative = is_tentative;
    for (uint8_t i = 0; i < SLOT_COUNT && !is_tentative; i++) {
        slots[i].is_tentative = false;
    }
}

void slots_drop_tentative(void) {
    for (uint8_t i = 0; i < SLOT_COUNT; i++) {
        if (slots[i].is_tentative) {
            slots_empty(&slots[i]);
        }
    }
    slots_set_tentative(false);
}
