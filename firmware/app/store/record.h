/* A sealed key or a header, laid out as in the flash. docs/store.md describes the format. */
#ifndef RECORD_H
#define RECORD_H

#include "crypto/aead.h"
#include "protocol.h"

#define RECORD_BODY_BYTES 912u

typedef struct {
    uint8_t label[PROTOCOL_LABEL_BYTES]; /* padded with zeros */
    uint32_t crc;
} record_name;

typedef struct {
    record_name name;
    uint8_t key_id[1 + PROTOCOL_KEY_ID_BYTES];
    uint8_t usage;             /* with PROTOCOL_GENERATED if the device drew the key */
    uint16_t public_key_bytes; /* the public key follows, and then the curve's description */
} record_key;

typedef struct {
    uint8_t version, kdf_params[PROTOCOL_KDF_PARAMS_BYTES];
} record_header;

typedef struct {
    uint32_t crc;   /* of all that follows, up to the end of the secret */
    aead_seal seal; /* the nonce starts with the id of a key's handle, or the store's serial number */
    uint16_t public_bytes, secret_bytes; /* the body's two parts */
    union {
        record_key key;
        record_header header;
        uint8_t body[RECORD_BODY_BYTES];
    };
} record;

#define RECORD_HEAD_BYTES offsetof(record, body)

/* With the head. Lengths that are damaged give the size of a whole record. */
size_t record_bytes(const record *any);
bool record_is_intact(const record *any);
uint32_t record_crc_of(const void *bytes, size_t size);
uint32_t record_name_crc(const record_name *name);

/* Encrypts the secret in place, and sets the tag and the CRC. The caller has set the nonce. */
void record_seal(record *plain, const uint8_t key[AEAD_KEY_BYTES]);
/* For a record that is intact. Decrypts the secret in place, if nothing was altered and the key is right. */
bool record_open(record *sealed, const uint8_t key[AEAD_KEY_BYTES]);

#endif
