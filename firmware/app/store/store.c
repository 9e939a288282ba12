#include "store.h"

#include "board/memory.h"
#include "random/random.h"

/* The region's first sector has only this. It outlasts a reset, and tells our remains from another's data. */
static const uint8_t claim[16] = "LiteCurve store\n";

static bool is_unlocked;
static uint8_t sealing_key[AEAD_KEY_BYTES];

void store_lock(void) {
    litecurve_wipe(sealing_key, sizeof sealing_key);
    is_unlocked = false;
}

static void take_key(const uint8_t *key) {
    memcpy(sealing_key, key, sizeof sealing_key);
    is_unlocked = true;
}

typedef enum { CLAIMED, UNCLAIMED, FOREIGN } ownership;

/* A claim that was cut short has only some of its zeros. */
static ownership read_claim(void) {
    uint8_t found[sizeof claim], lacking = 0;
    flash_read(0, found, sizeof found);
    for (size_t i = 0; i < sizeof claim; i++) {
        lacking |= claim[i] & (uint8_t)~found[i];
    }
    return lacking != 0 ? FOREIGN : memcmp(found, claim, sizeof claim) != 0 ? UNCLAIMED : CLAIMED;
}

/* While it is unlocked the bank stays, as only its header is known to go with the key. */
int store_open(void) {
    record scratch;
    flash_open();
    if (flash_fault() != LITECURVE_OK || is_unlocked) {
        return flash_fault();
    }
    if (banks_choose(&scratch)) {
        bool is_known = banks_header.body.version == PROTOCOL_STORE_VERSION &&
                        banks_header.public_bytes == sizeof(record_header) && banks_header.secret_bytes == 0;
        return is_known ? STATUS_STORE_LOCKED : STATUS_STORE_TOO_NEW;
    }
    ownership owner = read_claim();
    if (owner == FOREIGN) {
        return STATUS_REGION_TAKEN;
    }
    return owner == CLAIMED && banks_have_keys(&scratch) ? STATUS_STORE_DAMAGED : STATUS_NO_STORE;
}

/* A damaged claim would pass for another's data. */
static void claim_anew(void) {
    flash_erase_sector(0);
    flash_program(0, claim, sizeof claim);
}

int store_create(int state, const uint8_t *key, const uint8_t *kdf_params) {
    record scratch;
    if (state != STATUS_NO_STORE) {
        return store_exists(state) ? STATUS_STORE_EXISTS : state;
    }
    bool was_claimed = read_claim() == CLAIMED;
    if (!was_claimed && !flash_is_blank(sizeof claim, PROTOCOL_STORE_BYTES - sizeof claim)) {
        return STATUS_REGION_TAKEN;
    }
    memset(&banks_header, 0, sizeof banks_header);
    int status = random_bytes(banks_header.seal.nonce, PROTOCOL_ID_BYTES);
    if (status != LITECURVE_OK) {
        return status;
    }
    flash_program(0, claim, sizeof claim);
    if ((status = flash_fault()) != LITECURVE_OK) {
        flash_open();
        claim_anew();
        return status;
    }
    banks_wipe(was_claimed); /* a claim that was there reads back well even if this one strayed into a bank */
    (void)banks_begin_move();
    if (banks_end_move(&scratch, kdf_params, key)) {
        take_key(key);
    }
    return flash_fault();
}

int store_reset(int state) {
    bool has_header = store_exists(state) || state == STATUS_STORE_TOO_NEW;
    store_lock();
    if (!has_header && state != STATUS_STORE_DAMAGED && state != STATUS_NO_STORE) {
        return state;
    }
    ownership owner = read_claim();
    if (has_header && owner != CLAIMED) {
        claim_anew();
    }
    if (has_header || owner == CLAIMED) {
        banks_wipe(true);
        if (read_claim() != CLAIMED) { /* a zero over a zero reads back well even if it strayed to here */
            claim_anew();
        }
    }
    return flash_fault();
}

/* Keys can be used on a chip that takes no writes, so a repair that fails is left for the next write to
 * report. */
int store_unlock(const uint8_t *key) {
    record scratch;
    memcpy(&scratch, &banks_header, sizeof banks_header);
    if (!record_open(&scratch, key)) {
        return STATUS_WRONG_PASSPHRASE;
    }
    take_key(key);
    banks_repair(&scratch, key);
    return LITECURVE_OK;
}

static void seal_anew(const uint8_t *new_key, const uint8_t *kdf_params) {
    record scratch;
    (void)banks_begin_move();
    banks_copy_keys(&scratch, BANK_NO_KEY, sealing_key, new_key);
    if (banks_end_move(&scratch, kdf_params, new_key)) {
        take_key(new_key);
    }
}

int store_change(const uint8_t *key, const uint8_t *new_key, const uint8_t *kdf_params) {
    int status = store_unlock(key);
    if (status == LITECURVE_OK) {
        seal_anew(new_key, kdf_params);
        status = flash_fault();
    }
    return status;
}

bool store_identify(unsigned position, uint8_t id[PROTOCOL_ID_BYTES], record_name *name) {
    record scratch;
    if (!banks_holds_key(position, &scratch)) {
        return false;
    }
    cell_read_id(banks_cell(position), id);
    cell_read_name(banks_cell(position), name);
    return true;
}

static bool is_there(unsigned position, const uint8_t *id, record *scratch) {
    uint8_t found[PROTOCOL_ID_BYTES];
    cell_read_id(banks_cell(position), found);
    return banks_holds_key(position, scratch) && (id == NULL || memcmp(found, id, sizeof found) == 0);
}

int store_read(record *found, unsigned position, const uint8_t *id) {
    if (!is_there(position, id, found)) {
        return STATUS_NO_SUCH_KEY;
    }
    bool is_sound = cell_read(banks_cell(position), found) && found->public_bytes >= sizeof(record_key) &&
                    found->public_bytes - sizeof(record_key) >= found->key.public_key_bytes &&
                    (!is_unlocked || record_open(found, sealing_key));
    return is_sound ? LITECURVE_OK : STATUS_KEY_DAMAGED;
}

int store_erase(unsigned position, const uint8_t id[PROTOCOL_ID_BYTES]) {
    record scratch;
    banks_repair(&scratch, sealing_key);
    if (!is_there(position, id, &scratch)) {
        return STATUS_NO_SUCH_KEY;
    }
    cell_wipe(banks_cell(position));
    return flash_fault();
}

static uint8_t *append(uint8_t *to, const uint8_t *bytes, size_t size) {
    return (uint8_t *)memcpy(to, bytes, size) + size;
}

static void compose(record *plain, const store_key *key, size_t public_bytes) {
    plain->public_bytes = (uint16_t)public_bytes;
    plain->secret_bytes = (uint16_t)key->private_bytes;
    memcpy(plain->key.name.label, key->names, PROTOCOL_LABEL_BYTES);
    plain->key.name.crc = record_name_crc(&plain->key.name);
    memcpy(plain->key.key_id, key->names + PROTOCOL_LABEL_BYTES, sizeof plain->key.key_id);
    plain->key.usage = key->usage;
    plain->key.public_key_bytes = (uint16_t)key->public_key_bytes;
    uint8_t *end = append(plain->body + sizeof(record_key), key->public_key, key->public_key_bytes);
    end = append(end, key->description, key->description_bytes);
    (void)append(end, key->private_key, key->private_bytes);
}

/* Prefers the key of that label, then a blank cell, and then one that a move would clear. */
static int choose_position(uint8_t *position, bool *needs_move, const store_key *key, record *scratch) {
    *position = BANK_NO_KEY;
    *needs_move = true;
    for (uint8_t candidate = 0; candidate < BANK_KEYS; candidate++) {
        unsigned cell = banks_cell(candidate);
        if (banks_holds_key(candidate, scratch)) {
            cell_read_name(cell, &scratch->key.name);
            if (memcmp(scratch->key.name.label, key->names, PROTOCOL_LABEL_BYTES) == 0) {
                *position = candidate;
                *needs_move = true;
                return key->overwrites ? LITECURVE_OK : STATUS_LABEL_TAKEN;
            }
        } else if (*needs_move) {
            *position = candidate;
            *needs_move = !flash_is_blank(cell_offset(cell), CELL_BYTES);
        }
    }
    return *position != BANK_NO_KEY ? LITECURVE_OK : STATUS_STORE_FULL;
}

/* A key that replaces another comes with a move, so that a power cut leaves exactly one of the two. */
int store_add(const store_key *key, uint8_t *position, uint8_t id[PROTOCOL_ID_BYTES]) {
    record scratch;
    uint32_t nonce[CHACHA20_NONCE_WORDS];
    bool needs_move;
    size_t public_bytes = sizeof(record_key) + key->public_key_bytes + key->description_bytes;
    if (public_bytes + key->private_bytes > RECORD_BODY_BYTES) {
        return STATUS_KEY_TOO_LARGE;
    }
    banks_repair(&scratch, sealing_key);
    int status = choose_position(position, &needs_move, key, &scratch);
    status = status != LITECURVE_OK ? status : random_bytes(nonce, sizeof nonce);
    if (status != LITECURVE_OK) {
        return status;
    }
    unsigned cell = banks_cell(*position);
    if (needs_move) {
        cell = banks_begin_move() + *position;
        banks_copy_keys(&scratch, *position, sealing_key, NULL);
    }
    compose(&scratch, key, public_bytes);
    memcpy(scratch.seal.nonce, nonce, sizeof nonce);
    memcpy(id, nonce, PROTOCOL_ID_BYTES);
    record_seal(&scratch, sealing_key);
    cell_write(cell, &scratch, &scratch.key.name);
    if (needs_move) {
        (void)banks_end_move(&scratch, banks_header.body.kdf_params, sealing_key);
    }
    return flash_fault();
}
