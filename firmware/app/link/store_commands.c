/* The commands of the key store. */
#include "board/board.h"
#include "keys/logins.h"
#include "link/commands.h"
#include "link/frame.h"
#include "random/random.h"
#include "store/store.h"

#define NAMES_BYTES (PROTOCOL_LABEL_BYTES + 1 + PROTOCOL_KEY_ID_BYTES)
#define LISTED_BYTES (PROTOCOL_HANDLE_BYTES + 1 + PROTOCOL_LABEL_BYTES)
#define CRC_BYTES sizeof(uint32_t)

_Static_assert(LITECURVE_MAX_ELEMENT_BYTES <= LITECURVE_MAX_CURVE_BYTES, "a new key's reply must fit");

int command_store_state(command_call *call) {
    int state = call->store_state;
    *extend_reply(call, 1) =
        (uint8_t)(state == LITECURVE_OK && !call->is_logged_in ? STATUS_STORE_LOCKED : state);
    frame_put_number(extend_reply(call, FRAME_NUMBER_BYTES), board_store_offset());
    if (store_exists(state)) {
        reply_with(call, banks_header.seal.nonce, PROTOCOL_ID_BYTES);
        reply_with(call, banks_header.body.kdf_params, PROTOCOL_KDF_PARAMS_BYTES);
    }
    return LITECURVE_OK;
}

int command_store_salt(command_call *call) {
    return random_bytes(extend_reply(call, PROTOCOL_SALT_BYTES), PROTOCOL_SALT_BYTES);
}

/* Opens a login, and replies with its token, if `status` says that the sealing key was right. */
static int log_in(command_call *call, int status) {
    if (status != LITECURVE_OK) {
        return status;
    }
    const uint8_t *token = (const uint8_t *)take_blinders(call, PROTOCOL_TOKEN_BYTES / 4);
    if (token == NULL) {
        return STATUS_NOISE_FAILED;
    }
    logins_open(token);
    reply_with(call, token, PROTOCOL_TOKEN_BYTES);
    return LITECURVE_OK;
}

int command_store_create(command_call *call) {
    return log_in(call, store_create(call->store_state, call->body, call->body + AEAD_KEY_BYTES));
}

/* The record is too large to be on the stack during the unlock. */
__attribute__((noinline)) static bool is_damaged(unsigned position) {
    record found;
    return store_read(&found, position, NULL) == STATUS_KEY_DAMAGED;
}

int command_store_unlock(command_call *call) {
    int status = log_in(call, store_unlock(call->body));
    for (unsigned position = 0; position < PROTOCOL_STORE_KEYS && status == LITECURVE_OK; position++) {
        if (is_damaged(position)) {
            *extend_reply(call, 1) = (uint8_t)(PROTOCOL_FIRST_STORED + position);
        }
    }
    return status;
}

int command_store_lock(command_call *call) {
    (void)call;
    logins_end_all();
    store_lock();
    return LITECURVE_OK;
}

/* A change that the flash cut short may have taken effect, so that ends the logins too. */
int command_store_change(command_call *call) {
    const uint8_t *key = call->body, *new_key = key + AEAD_KEY_BYTES;
    int status = store_change(key, new_key, new_key + AEAD_KEY_BYTES);
    if (status != STATUS_WRONG_PASSPHRASE) {
        logins_end_all();
    }
    return call->is_logged_in ? log_in(call, status) : status;
}

static int may_reset(const command_call *call) {
    int state = call->store_state;
    if (call->left != 0) {
        if (call->left != AEAD_KEY_BYTES) {
            return STATUS_BAD_REQUEST;
        }
        return store_exists(state) ? store_unlock(call->body) : state;
    }
    bool may_have_keys =
        store_exists(state) || state == STATUS_STORE_DAMAGED || state == STATUS_STORE_TOO_NEW;
    return !may_have_keys || call->is_logged_in || is_just_after_power_on() ? LITECURVE_OK
                                                                            : STATUS_RESET_REFUSED;
}

int command_store_reset(command_call *call) {
    int status = may_reset(call);
    if (status != LITECURVE_OK) {
        return status;
    }
    logins_end_all();
    return store_reset(call->store_state);
}

/* Gives the handle and the label, if there is a key. */
static bool reply_with_entry(command_call *call, unsigned position) {
    uint8_t *entry = call->reply + call->reply_size, length = PROTOCOL_LABEL_BYTES;
    record_name name;
    if (!store_identify(position, entry + 1, &name)) {
        return false;
    }
    while (length > 0 && name.label[length - 1] == 0) {
        length--;
    }
    entry[0] = (uint8_t)(PROTOCOL_FIRST_STORED + position);
    entry[PROTOCOL_HANDLE_BYTES] = length;
    call->reply_size += PROTOCOL_HANDLE_BYTES + 1;
    reply_with(call, name.label, length);
    return true;
}

int command_store_list(command_call *call) {
    for (unsigned position = position_of(call->body);
         position < PROTOCOL_STORE_KEYS && call->reply_size + LISTED_BYTES <= PROTOCOL_PART_BYTES;
         position++) {
        (void)reply_with_entry(call, position);
    }
    return LITECURVE_OK;
}

/* The record's public part behind the label, with a CRC in place of the long curve. False if it does not fit.
 */
__attribute__((noinline)) static bool reply_with_summary(command_call *call, unsigned position) {
    record found;
    uint8_t *length = extend_reply(call, 1);
    *length = 0;
    if (store_read(&found, position, NULL) != LITECURVE_OK) {
        return true;
    }
    size_t curve_at = sizeof(record_key) + found.key.public_key_bytes, size = curve_at - sizeof(record_name);
    if (size + CRC_BYTES > UINT8_MAX) {
        return true;
    }
    if (call->reply_size + size + CRC_BYTES > PROTOCOL_PART_BYTES) {
        return false;
    }
    *length = (uint8_t)(size + CRC_BYTES);
    reply_with(call, found.body + sizeof(record_name), size);
    frame_put_number(extend_reply(call, CRC_BYTES),
                     record_crc_of(found.body + curve_at, found.public_bytes - curve_at));
    return true;
}

int command_store_summaries(command_call *call) {
    unsigned position = position_of(call->body);
    uint8_t *next = extend_reply(call, 1);
    for (; position < PROTOCOL_STORE_KEYS && call->reply_size + LISTED_BYTES < PROTOCOL_PART_BYTES;
         position++) {
        size_t before = call->reply_size;
        if (reply_with_entry(call, position) && !reply_with_summary(call, position)) {
            call->reply_size = before;
            break;
        }
    }
    *next = (uint8_t)(PROTOCOL_FIRST_STORED + position);
    return LITECURVE_OK;
}

/* Only the public part leaves: with a tag or a ciphertext, a host could try passphrases at its own speed. */
int command_store_read(command_call *call) {
    if (!is_stored(call->body)) {
        return STATUS_BAD_REQUEST;
    }
    record found;
    int status = store_read(&found, position_of(call->body), call->body + 1);
    size_t start = call->body[PROTOCOL_HANDLE_BYTES] * PROTOCOL_PART_BYTES;
    if (status == LITECURVE_OK && start < found.public_bytes) {
        size_t left = found.public_bytes - start;
        reply_with(call, found.body + start, left < PROTOCOL_PART_BYTES ? left : PROTOCOL_PART_BYTES);
    }
    return status;
}

static int unseal_anew(key_slot *slot, const uint8_t *handle) {
    record found;
    int status = store_read(&found, position_of(handle), handle + 1);
    if (status != LITECURVE_OK) {
        return status;
    }
    size_t description_at = sizeof(record_key) + found.key.public_key_bytes;
    kept_curve *kept;
    if (found.public_bytes + LITECURVE_MAX_PRIVATE_BYTES > RECORD_BODY_BYTES ||
        kept_curves_find(&kept, found.body + description_at, found.public_bytes - description_at) !=
            LITECURVE_OK) {
        return LITECURVE_UNSUPPORTED;
    }
    slots_fill(slot, handle + 1, kept, found.body + found.public_bytes);
    slot->usage = found.key.usage & (uint8_t)~PROTOCOL_GENERATED;
    return LITECURVE_OK;
}

int unseal(const uint8_t *handle) {
    static uint8_t last_number;
    key_slot *slot = slots_spare();
    if (slot->occupied && last_number == *handle && memcmp(slot->id, handle + 1, sizeof slot->id) == 0) {
        return LITECURVE_OK;
    }
    slots_empty(slot);
    last_number = *handle;
    return unseal_anew(slot, handle);
}

int erase_stored(const uint8_t *handle) {
    slots_empty(slots_spare());
    return store_erase(position_of(handle), handle + 1);
}

static int seal_new_key(command_call *call, bool generates, key_slot *slot) {
    const uint8_t *names = take(call, NAMES_BYTES), *options = call->body;
    if (names[0] == 0 || names[PROTOCOL_LABEL_BYTES] > PROTOCOL_KEY_ID_BYTES) {
        return STATUS_BAD_REQUEST;
    }
    int status = make_key(call, generates, slot);
    status = status != LITECURVE_OK ? status : reply_with_public_key(call, slot->private_key);
    if (status != LITECURVE_OK) {
        return status;
    }
    store_key key = {
        .names = names,
        .public_key = call->reply + PROTOCOL_HANDLE_BYTES,
        .public_key_bytes = call->curve->public_bytes,
        .description = slot->description,
        .description_bytes = slot->description_bytes,
        .private_key = slot->private_key,
        .private_bytes = call->curve->private_bytes,
        .usage = slot->usage | (generates ? PROTOCOL_GENERATED : 0),
        .overwrites = *options & PROTOCOL_OVERWRITE,
    };
    status = store_add(&key, call->reply, call->reply + 1);
    call->reply[0] += PROTOCOL_FIRST_STORED;
    return status;
}

/* It passes through the spare slot, where the key that it replaces must not stay either. */
static int add_key(command_call *call, bool generates) {
    int status = seal_new_key(call, generates, slots_spare());
    slots_empty(slots_spare());
    return status;
}

int command_store_import(command_call *call) { return add_key(call, false); }

int command_store_generate(command_call *call) { return add_key(call, true); }
