#include "signatures.h"

#include "board/board.h"
#include "link/commands.h"
#include "link/frame.h"

/* All of it must outlive the request that began the call. */
static struct {
    litecurve_signature_call driver;
    bool is_waiting;
    size_t reply_size;
    uint8_t id[PROTOCOL_ID_BYTES];
    uint8_t signature[LITECURVE_MAX_SIGNATURE_BYTES];
} open;

static int run_on(void) {
    litecurve_status status;
    while ((status = litecurve_poll(&open.driver.call)) == LITECURVE_PENDING) {
        board_await_core(NULL);
    }
    open.is_waiting = status == LITECURVE_WANTS_MESSAGE;
    return status == LITECURVE_NO_RANDOM ? STATUS_NOISE_FAILED : (int)status;
}

/* What is left of the request is the message's next part, unless the driver has all of it already. */
static int go_on(command_call *call) {
    int status = run_on();
    if (open.is_waiting) {
        litecurve_give(&open.driver, call->body, call->left);
        status = run_on();
    }
    if (status == LITECURVE_OK) {
        reply_with(call, open.signature, open.reply_size);
    }
    return status;
}

/* False if the first part is longer than the message. `whole` is NULL if it is shorter. */
static bool take_length(command_call *call, const uint8_t **whole, size_t *size) {
    const uint8_t *length = take(call, FRAME_NUMBER_BYTES);
    if (length == NULL) {
        return false;
    }
    *size = frame_number(length);
    *whole = *size == call->left ? call->body : NULL;
    if (*whole == NULL) {
        memcpy(open.id, call->id, sizeof open.id);
    }
    return *size >= call->left;
}

static int give_blinders(void *context, uint8_t *bytes, size_t size) {
    const uint32_t *random = command_blinders(context, size / 4);
    if (random != NULL) {
        memcpy(bytes, random, size);
    }
    return random == NULL;
}

static int sign(command_call *call, const litecurve_curve *curve, const litecurve_signing_key *key) {
    const uint8_t *message;
    size_t size;
    if (!take_length(call, &message, &size)) {
        return STATUS_BAD_REQUEST;
    }
    open.reply_size = curve->signature_bytes;
    litecurve_start_sign(&open.driver, call->core, open.signature, curve, key, message, size, give_blinders,
                         call);
    return go_on(call);
}

static int sign_with_slot(command_call *call) {
    key_slot *slot;
    int status = command_take_key(call, &slot);
    if (status != LITECURVE_OK) {
        return status;
    }
    return slot->limit & PROTOCOL_ONLY_DERIVES ? STATUS_WRONG_USAGE
                                               : sign(call, slots_curve(slot), &slot->signing_key);
}

int command_sign_once(command_call *call) {
    if (!LC_SIGNS) { /* or the driver's tables of steps would keep all of its signing in the ROM */
        return LITECURVE_UNSUPPORTED;
    }
    litecurve_curve *curve = slots_spare_curve();
    litecurve_signing_key key;
    int status = command_take_curve(call, curve);
    if (status == LITECURVE_OK) {
        status = command_prepare_signing(call, &key, curve, take(call, curve->private_bytes));
    }
    return status == LITECURVE_OK ? sign(call, curve, &key) : status;
}

static int verify(command_call *call) {
    litecurve_curve *curve = slots_spare_curve();
    const uint8_t *description = call->body, *message;
    int status = command_take_curve(call, curve);
    if (status != LITECURVE_OK || curve->signature_bytes == 0) {
        return status != LITECURVE_OK ? status : LITECURVE_UNSUPPORTED;
    }
    const uint8_t *public_key = take(call, curve->public_bytes + curve->signature_bytes);
    size_t size;
    if (public_key == NULL || !take_length(call, &message, &size)) {
        return STATUS_BAD_REQUEST;
    }
    if (message == NULL) {
        uint8_t *kept = memcpy(slots_spare_description(), description, curve->description_bytes);
        (void)litecurve_parse_curve(curve, kept, curve->description_bytes);
    }
    open.reply_size = 0;
    litecurve_start_verify(&open.driver, call->core, curve, public_key, public_key + curve->public_bytes,
                           message, size);
    return go_on(call);
}

static int more(command_call *call) {
    const uint8_t *id = take(call, PROTOCOL_ID_BYTES);
    if (id == NULL) {
        return STATUS_BAD_REQUEST;
    }
    return open.is_waiting && memcmp(id, open.id, sizeof open.id) == 0 ? go_on(call) : STATUS_INTERRUPTED;
}

int command_sign_or_compute(command_call *call, uint8_t code) {
    switch (code) {
    case COMMAND_SIGN:
        return LC_SIGNS ? sign_with_slot(call) : LITECURVE_UNSUPPORTED;
    case COMMAND_VERIFY:
        return LC_SIGNS ? verify(call) : LITECURVE_UNSUPPORTED;
    case COMMAND_MORE:
        return LC_SIGNS ? more(call) : LITECURVE_UNSUPPORTED;
    default:
        return command_compute(call, code);
    }
}

void signatures_abandon(litecurve_core *core) {
    if (LC_SIGNS && open.is_waiting) {
        litecurve_cancel(&open.driver);
        (void)run_on();
        core->cycles = 0;
    }
}
