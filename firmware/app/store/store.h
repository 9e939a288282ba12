/* Stored keys: in the flash, sealed under a key that the host derives from a passphrase.
 *
 * These return LITECURVE_OK or a status of the link. store_open comes first in every request; the others take
 * its result, or need what their comments say. A key's `position` is below PROTOCOL_STORE_KEYS. */
#ifndef STORE_H
#define STORE_H

#include "store/banks.h"

/* The parts of a new key. */
typedef struct {
    const uint8_t *names; /* the label and the key_id, as a record has them */
    const uint8_t *public_key, *description, *private_key;
    size_t public_key_bytes, description_bytes, private_bytes;
    uint8_t usage;
    bool overwrites;
} store_key;

/* LITECURVE_OK means unlocked. With that or STATUS_STORE_LOCKED, the store exists and banks_header is set. */
int store_open(void);
static inline bool store_exists(int state) { return state == LITECURVE_OK || state == STATUS_STORE_LOCKED; }
void store_lock(void);

/* Leaves it unlocked. */
int store_create(int state, const uint8_t *key, const uint8_t *kdf_params);
int store_reset(int state);

/* These need a store that exists. A wrong key changes nothing, and the right one leaves it unlocked. */
int store_unlock(const uint8_t *key);
int store_change(const uint8_t *key, const uint8_t *new_key, const uint8_t *kdf_params);
/* False if there is no key at that position. */
bool store_identify(unsigned position, uint8_t id[PROTOCOL_ID_BYTES], record_name *name);
/* With an `id`, only that key will do. While the store is unlocked, this checks the record and unseals it. */
int store_read(record *found, unsigned position, const uint8_t *id);

/* These need it unlocked. */
int store_add(const store_key *key, uint8_t *position, uint8_t id[PROTOCOL_ID_BYTES]);
int store_erase(unsigned position, const uint8_t id[PROTOCOL_ID_BYTES]);

#endif
