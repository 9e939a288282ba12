#include "slots.h"

#include "board/memory.h"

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
    slot->occupied = slot->has_signing_key = false;
}

int slots_erase(uint8_t number) {
    for (uint8_t i = 0; i < SLOT_COUNT; i++) {
        if (number == i || number == PROTOCOL_ANY_SLOT) {
            slots_empty(&slots[i]);
        }
    }
    return number < SLOT_COUNT || number == PROTOCOL_ANY_SLOT ? LITECURVE_OK : STATUS_BAD_SLOT;
}

void slots_fill(key_slot *slot, const uint8_t *id, kept_curve *kept, const uint8_t *private_key) {
    slots_empty(slot);
    slot->occupied = true;
    slot->is_tentative = makes_tentative;
    memcpy(slot->id, id, sizeof slot->id);
    slot->description_bytes = (uint16_t)kept->curve.description_bytes;
    memcpy(slot->description, kept->description, slot->description_bytes);
    memcpy(slot->private_key, private_key, kept->curve.private_bytes);
    slot->kept = kept;
    slot->bit = (uint16_t)(1u << slots_number(slot));
    kept->slots |= slot->bit;
}

const litecurve_curve *slots_curve(key_slot *slot) {
    if (!(slot->kept->slots & slot->bit)) {
        (void)kept_curves_find(&slot->kept, slot->description,
                               slot->description_bytes); /* it passed before */
        slot->kept->slots |= slot->bit;
    }
    return kept_curves_use(slot->kept);
}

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
