/* The store's two banks. One is in use and the other blank, except during a move, which copies every key
 * across and takes effect at one instant: when the new bank's first header gets its mark.
 *
 * A `scratch` record is room to work in, as the stack has it only once. */
#ifndef BANKS_H
#define BANKS_H

#include "store/cell.h"

#define BANK_KEYS PROTOCOL_STORE_KEYS
#define BANK_NO_KEY BANK_KEYS

/* The first bytes of a record. */
typedef struct {
    uint32_t crc;
    aead_seal seal; /* the nonce is the serial number, and then a count of the moves */
    uint16_t public_bytes, secret_bytes;
    record_header body;
} bank_header;

/* That of the bank in use, once banks_choose has found one. */
extern bank_header banks_header;

/* Takes the bank whose header is the newer. False if neither has one. */
bool banks_choose(record *scratch);
/* Whether either bank has a key that is intact. */
bool banks_have_keys(record *scratch);
/* In the bank in use. */
unsigned banks_cell(unsigned position);
/* Whether that cell has a key, which may be damaged. */
bool banks_holds_key(unsigned position, record *scratch);

/* Finishes or undoes whatever a power cut has left half done, and else writes nothing. It must precede any
 * other write. */
void banks_repair(record *scratch, const uint8_t *key);

/* Makes the other bank ready, and returns its first cell. */
unsigned banks_begin_move(void);
/* Copies all keys but one. With a `new_key` it seals them anew, and a damaged one keeps only its name. */
void banks_copy_keys(record *scratch, unsigned but, const uint8_t *key, const uint8_t *new_key);
/* Gives the other bank a header with these kdf_params, and wipes the old. False if the old is still in use.
 */
bool banks_end_move(record *scratch, const uint8_t *kdf_params, const uint8_t *key);

/* Wipes both. Unless `is_forced`, only those that have a header's remains. */
void banks_wipe(bool is_forced);

#endif
