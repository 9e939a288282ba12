#include "banks.h"

#include "board/memory.h"

/* The headers share the last sector. Their first mark is set before any other write to a bank, and their
 * sector is erased last. So a bank whose headers are free has no key. */
#define HEADERS 2u
#define BANK_CELLS (BANK_KEYS + CELLS_PER_SECTOR)

_Static_assert(FLASH_SECTOR_BYTES + 2 * BANK_CELLS * CELL_BYTES == PROTOCOL_STORE_BYTES, "the banks fill it");
_Static_assert(offsetof(bank_header, body) == RECORD_HEAD_BYTES, "a header is a record");

bank_header banks_header;
static unsigned in_use;      /* the bank's first cell */
static unsigned header_cell; /* which banks_header came from */

static unsigned other(void) { return BANK_CELLS - in_use; }

unsigned banks_cell(unsigned position) { return in_use + position; }

static bool read_kept(unsigned cell, record *found) {
    return cell_stage_of(cell) == CELL_KEPT && cell_read(cell, found);
}

static uint32_t *moves_of(aead_seal *seal) { return &seal->nonce[CHACHA20_NONCE_WORDS - 1]; }

bool banks_choose(record *scratch) {
    bool found = false;
    for (unsigned bank = 0; bank <= BANK_CELLS; bank += BANK_CELLS) {
        for (unsigned cell = bank + BANK_KEYS; cell < bank + BANK_KEYS + HEADERS; cell++) {
            if (read_kept(cell, scratch) && scratch->public_bytes >= sizeof(record_header) &&
                (!found || *moves_of(&scratch->seal) > *moves_of(&banks_header.seal))) {
                memcpy(&banks_header, scratch, RECORD_HEAD_BYTES + sizeof(record_header));
                found = true;
                in_use = bank;
                header_cell = cell;
            }
        }
    }
    return found;
}

bool banks_have_keys(record *scratch) {
    for (unsigned cell = 0; cell < 2 * BANK_CELLS; cell++) {
        if (read_kept(cell, scratch)) {
            return true;
        }
    }
    return false;
}

/* An intact record counts even without its mark, which may be one that reads differently each time. */
bool banks_holds_key(unsigned position, record *scratch) {
    cell_stage stage = cell_stage_of(in_use + position);
    return stage == CELL_KEPT || (stage == CELL_BEGUN && cell_read(in_use + position, scratch));
}

static bool is_begun(unsigned bank) {
    return cell_stage_of(bank + BANK_KEYS) != CELL_FREE || cell_stage_of(bank + BANK_KEYS + 1) != CELL_FREE;
}

/* The headers become zeros first, so that no erase that is cut short can leave one. */
static void wipe(unsigned bank) {
    cell_wipe(bank + BANK_KEYS);
    cell_wipe(bank + BANK_KEYS + 1);
    for (unsigned cell = bank; cell < bank + BANK_CELLS; cell += CELLS_PER_SECTOR) {
        flash_erase_sector(cell_offset(cell));
    }
}

/* The other bank may have an older header, which must not outlast the newer. */
void banks_wipe(bool is_forced) {
    for (unsigned turn = 0, bank = other(); turn < 2; turn++, bank = in_use) {
        if (is_forced || is_begun(bank)) {
            wipe(bank);
        }
    }
}

/* The other bank's wipe makes this one the only copy, so its header's mark must be firm by then. */
static void retire_other(void) {
    if (is_begun(other())) {
        cell_mark(header_cell, CELL_KEPT);
        wipe(other());
    }
}

void banks_repair(record *scratch, const uint8_t *key) {
    retire_other();
    for (unsigned cell = in_use; cell < in_use + BANK_KEYS; cell++) {
        cell_stage stage = cell_stage_of(cell);
        if (stage == CELL_BEGUN && cell_read(cell, scratch)) {
            cell_write(cell, scratch, &scratch->key.name);
        } else if (stage == CELL_BEGUN || stage == CELL_ERASED) {
            cell_wipe(cell);
        }
    }
    /* A lone header may be the one that a reset had begun on, and would be no match for damage. */
    if (!read_kept(in_use + BANK_KEYS, scratch) || !read_kept(in_use + BANK_KEYS + 1, scratch)) {
        (void)banks_begin_move();
        banks_copy_keys(scratch, BANK_NO_KEY, key, NULL);
        (void)banks_end_move(scratch, banks_header.body.kdf_params, key);
    }
}

unsigned banks_begin_move(void) {
    flash_erase_sector(cell_offset(other() + BANK_KEYS)); /* its last erase may have been cut short */
    cell_mark(other() + BANK_KEYS, CELL_BEGUN);
    return other();
}

/* A damaged record cannot be sealed anew, and the old key might still open its secret. */
static void keep_only_name(record *damaged, const record_name *name) {
    memset(damaged->seal.tag, 0, sizeof damaged->seal.tag);
    damaged->public_bytes = sizeof *name;
    damaged->secret_bytes = 0;
    memcpy(&damaged->key.name, name, sizeof *name);
}

/* A key keeps its position and its nonce, and so its handle. Under one key, that nonce seals only this
 * record. */
void banks_copy_keys(record *scratch, unsigned but, const uint8_t *key, const uint8_t *new_key) {
    for (unsigned position = 0; position < BANK_KEYS; position++) {
        if (position == but || !banks_holds_key(position, scratch)) {
            continue;
        }
        record_name name;
        cell_read_name(in_use + position, &name);
        bool is_intact = cell_read(in_use + position, scratch);
        if (!is_intact) { /* if the line is to blame, the move must not take effect */
            cell_confirm(in_use + position, scratch);
        }
        if (new_key != NULL && is_intact && record_open(scratch, key)) {
            record_seal(scratch, new_key);
        } else if (new_key != NULL) {
            keep_only_name(scratch, &name);
        }
        cell_write(other() + position, scratch, &name);
    }
}

bool banks_end_move(record *scratch, const uint8_t *kdf_params, const uint8_t *key) {
    unsigned target = other();
    if (flash_fault() != LITECURVE_OK) {
        return false;
    }
    scratch->seal = banks_header.seal;
    ++*moves_of(&scratch->seal);
    scratch->public_bytes = sizeof(record_header);
    scratch->secret_bytes = 0;
    scratch->header.version = PROTOCOL_STORE_VERSION;
    memcpy(scratch->header.kdf_params, kdf_params, PROTOCOL_KDF_PARAMS_BYTES);
    record_seal(scratch, key);
    cell_write(target + BANK_KEYS, scratch, NULL);
    cell_write(target + BANK_KEYS + 1, scratch, NULL);
    /* After a write that failed, too, it must be the bank that the next start would choose. */
    if (!banks_choose(scratch) || in_use != target) {
        return false;
    }
    retire_other();
    return true;
}
