#include "lasting.h"

#include "board/board.h"
#include "link/frame.h"
#include "link/selftest.h"
#include "link/signatures.h"
#include "random/random.h"
#include "store/store.h"

#define NAMES_BYTES (PROTOCOL_LABEL_BYTES + 1 + PROTOCOL_ALIAS_BYTES)
#define LISTED_BYTES (COMMAND_HANDLE_BYTES + 1 + PROTOCOL_LABEL_BYTES)

_Static_assert(COMMAND_HANDLE_BYTES + LITECURVE_MAX_ELEMENT_BYTES <= COMMAND_KEY_REPLY_BYTES,
               "a new key's reply");

static unsigned position_of(const uint8_t *handle) { return (unsigned)*handle - PROTOCOL_FIRST_STORED; }

static bool has_handle(const command_call *call) {
    return call->left >= COMMAND_HANDLE_BYTES && position_of(call->body) < PROTOCOL_STORE_KEYS;
}

bool lasting_is_meant(const command_call *call, uint8_t code) {
    bool takes_key = code == COMMAND_PUBLIC || code == COMMAND_EXCHANGE || code == COMMAND_SIGN ||
                     code == COMMAND_USAGE || code == COMMAND_ERASE;
    return takes_key ? has_handle(call) : code >= COMMAND_STORE_STATE && code <= COMMAND_STORE_GENERATE;
}

static int describe(command_call *call, int state) {
    *extend_reply(call, 1) = (uint8_t)state;
    frame_put_number(extend_reply(call, FRAME_NUMBER_BYTES), board_store_offset());
    if (store_exists(state)) {
        reply_with(call, banks_header.seal.nonce, PROTOCOL_ID_BYTES);
        reply_with(call, banks_header.body.stretching, PROTOCOL_STRETCHING_BYTES);
    }
    return LITECURVE_OK;
}

static void reply_with_damaged(command_call *call) {
    record found;
    for (unsigned position = 0; position < PROTOCOL_STORE_KEYS; position++) {
        if (store_read(&found, position, NULL) == STATUS_KEY_DAMAGED) {
            *extend_reply(call, 1) = (uint8_t)(PROTOCOL_FIRST_STORED + position);
        }
    }
}

static int list(command_call *call) {
    unsigned position = position_of(call->body);
    for (; position < PROTOCOL_STORE_KEYS && call->reply_size + LISTED_BYTES <= PROTOCOL_PART_BYTES;
         position++) {
        uint8_t *entry = call->reply + call->reply_size;
        record_name name;
        if (store_identify(position, entry + 1, &name)) {
            uint8_t length = PROTOCOL_LABEL_BYTES;
            while (length > 0 && name.label[length - 1] == 0) {
                length--;
            }
            entry[0] = (uint8_t)(PROTOCOL_FIRST_STORED + position);
            entry[COMMAND_HANDLE_BYTES] = length;
            call->reply_size += COMMAND_HANDLE_BYTES + 1;
            reply_with(call, name.label, length);
        }
    }
    return LITECURVE_OK;
}

/* Only the public part leaves: with a tag or a ciphertext, a host could try passphrases at its own speed. */
static int read_part(command_call *call) {
    record found;
    int status = store_read(&found, position_of(call->body), call->body + 1);
    size_t start = call->body[COMMAND_HANDLE_BYTES] * PROTOCOL_PART_BYTES;
    if (status == LITECURVE_OK && start < found.public_bytes) {
        size_t left = found.public_bytes - start;
        reply_with(call, found.body + start, left < PROTOCOL_PART_BYTES ? left : PROTOCOL_PART_BYTES);
    }
    return status;
}

/* The record is too large to stay on the stack while the key is used. */
__attribute__((noinline)) static int unseal(key_slot *slot, const uint8_t *handle) {
    record found;
    int status = store_read(&found, position_of(handle), handle + 1);
    if (status != LITECURVE_OK) {
        return status;
    }
    size_t description_at = sizeof(record_key) + found.key.public_key_bytes;
    size_t description_bytes = found.public_bytes - description_at;
    if (description_bytes <= LITECURVE_MAX_CURVE_BYTES &&
        found.public_bytes + LITECURVE_MAX_PRIVATE_BYTES <= RECORD_BODY_BYTES) {
        slots_fill(slot, handle + 1, found.body + description_at, description_bytes,
                   found.body + found.public_bytes);
        slot->limit = found.key.limit;
    }
    return slot->occupied ? LITECURVE_OK : LITECURVE_UNSUPPORTED;
}

static int use_key(command_call *call, uint8_t code, key_slot *slot) {
    int status = unseal(slot, call->body);
    if (status == LITECURVE_OK && code == COMMAND_SIGN) {
        status = command_prepare_signing(call, &slot->signing_key, slot->curve, slot->private_key);
    }
    if (status != LITECURVE_OK) {
        return status;
    }
    return code == COMMAND_USAGE ? command_usage(call) : command_sign_or_compute(call, code);
}

static int new_key(command_call *call, bool generate, key_slot *slot) {
    const uint8_t *names = take(call, NAMES_BYTES), *options = call->body;
    if (names == NULL || names[0] == 0 || names[PROTOCOL_LABEL_BYTES] > PROTOCOL_ALIAS_BYTES) {
        return STATUS_BAD_REQUEST;
    }
    int status = command_new_key(call, generate, slot);
    status = status != LITECURVE_OK ? status : command_publish(call, slot->curve, slot->private_key);
    if (status != LITECURVE_OK) {
        return status;
    }
    store_key key = {
        .names = names,
        .public_key = call->reply + COMMAND_HANDLE_BYTES,
        .public_key_bytes = slot->curve->public_bytes,
        .description = slot->description,
        .description_bytes = slot->description_bytes,
        .private_key = slot->private_key,
        .private_bytes = slot->curve->private_bytes,
        .limit = slot->limit,
        .overwrites = *options & PROTOCOL_OVERWRITE,
    };
    status = store_add(&key, call->reply, call->reply + 1);
    call->reply[0] += PROTOCOL_FIRST_STORED;
    return status;
}

/* No key stays unsealed between requests. */
static int compute(command_call *call, uint8_t code) {
    if (!selftest_passed()) {
        return STATUS_SELFTEST_FAILED;
    }
    bool is_new = code == COMMAND_STORE_IMPORT || code == COMMAND_STORE_GENERATE;
    key_slot *slot = slots_lend(is_new ? PROTOCOL_FIRST_STORED : *call->body);
    int status = is_new ? new_key(call, code == COMMAND_STORE_GENERATE, slot) : use_key(call, code, slot);
    slots_end_loan();
    return status;
}

/* The commands that compute check their own requests. */
static bool is_well_formed(const command_call *call, uint8_t code) {
    static const uint8_t sizes[COMMAND_STORE_READ - COMMAND_STORE_STATE + 1] = {
        [COMMAND_STORE_CREATE - COMMAND_STORE_STATE] = AEAD_KEY_BYTES + PROTOCOL_STRETCHING_BYTES,
        [COMMAND_STORE_UNLOCK - COMMAND_STORE_STATE] = AEAD_KEY_BYTES,
        [COMMAND_STORE_CHANGE - COMMAND_STORE_STATE] = 2 * AEAD_KEY_BYTES + PROTOCOL_STRETCHING_BYTES,
        [COMMAND_STORE_LIST - COMMAND_STORE_STATE] = 1,
        [COMMAND_STORE_READ - COMMAND_STORE_STATE] = COMMAND_HANDLE_BYTES + 1,
    };
    unsigned row = (unsigned)code - COMMAND_STORE_STATE;
    if (row < sizeof sizes) {
        return call->left == sizes[row] && (code != COMMAND_STORE_READ || has_handle(call));
    }
    return code != COMMAND_ERASE || call->left == COMMAND_HANDLE_BYTES;
}

static int run_on_store(command_call *call, uint8_t code, int state) {
    const uint8_t *body = call->body;
    switch (code) {
    case COMMAND_STORE_UNLOCK: {
        int status = store_unlock(body);
        if (status == LITECURVE_OK) {
            reply_with_damaged(call);
        }
        return status;
    }
    case COMMAND_STORE_CHANGE:
        return store_change(state, body, body + AEAD_KEY_BYTES, body + 2 * AEAD_KEY_BYTES);
    case COMMAND_STORE_LIST:
        return list(call);
    case COMMAND_STORE_READ:
        return read_part(call);
    default:
        if (state != LITECURVE_OK) {
            return state;
        }
        return code == COMMAND_ERASE ? store_erase(position_of(body), body + 1) : compute(call, code);
    }
}

int lasting_run(command_call *call, uint8_t code) {
    if (!is_well_formed(call, code)) {
        return STATUS_BAD_REQUEST;
    }
    if (code == COMMAND_STORE_LOCK) {
        store_lock();
        return LITECURVE_OK;
    }
    int state = store_open();
    switch (code) {
    case COMMAND_STORE_STATE:
        return describe(call, state);
    case COMMAND_STORE_SALT:
        return random_bytes(extend_reply(call, PROTOCOL_SALT_BYTES), PROTOCOL_SALT_BYTES);
    case COMMAND_STORE_CREATE:
        return store_create(state, call->body, call->body + AEAD_KEY_BYTES);
    case COMMAND_STORE_RESET:
        return store_reset(state);
    default:
        return store_exists(state) ? run_on_store(call, code, state) : state;
    }
}
