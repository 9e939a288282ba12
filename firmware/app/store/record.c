#include "record.h"

#include "crypto/crc32.h"

#define ASSOCIATED_AT offsetof(record, public_bytes)
#define LENGTHS_BYTES (RECORD_HEAD_BYTES - ASSOCIATED_AT)

_Static_assert(RECORD_HEAD_BYTES == 36 && sizeof(record_key) == 104, "the format has no padding");

uint32_t record_crc_of(const void *bytes, size_t size) {
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < size; i++) {
        crc = crc32_step(crc, ((const uint8_t *)bytes)[i]);
    }
    return ~crc;
}

static size_t claimed_bytes(const record *any) {
    return RECORD_HEAD_BYTES + any->public_bytes + any->secret_bytes;
}

size_t record_bytes(const record *any) {
    return claimed_bytes(any) < sizeof *any ? claimed_bytes(any) : sizeof *any;
}

static uint32_t record_crc(const record *any) {
    return record_crc_of((const uint8_t *)any + sizeof any->crc, claimed_bytes(any) - sizeof any->crc);
}

bool record_is_intact(const record *any) {
    return claimed_bytes(any) <= sizeof *any && any->crc == record_crc(any);
}

uint32_t record_name_crc(const record_name *name) { return record_crc_of(name->label, sizeof name->label); }

void record_seal(record *plain, const uint8_t key[AEAD_KEY_BYTES]) {
    aead_encrypt(&plain->seal, key, (uint8_t *)plain + ASSOCIATED_AT, LENGTHS_BYTES + plain->public_bytes,
                 plain->secret_bytes);
    plain->crc = record_crc(plain);
}

bool record_open(record *sealed, const uint8_t key[AEAD_KEY_BYTES]) {
    return aead_decrypt(&sealed->seal, key, (uint8_t *)sealed + ASSOCIATED_AT,
                        LENGTHS_BYTES + sealed->public_bytes, sealed->secret_bytes);
}
