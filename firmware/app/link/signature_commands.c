/* The commands that sign and verify. A long message, or qDSA's challenge, comes in further requests, so they
 * keep a call open. */
#include "board/board.h"
#include "curves/family.h"
#include "link/commands.h"
#include "link/frame.h"

#if LC_SIGNS

/* All of it must outlive the request that began the call. */
static struct {
    litecurve_signature_call driver;
    bool is_waiting;
    size_t reply_size;
    uint8_t signature[LITECURVE_MAX_SIGNATURE_BYTES];
    uint8_t id[PROTOCOL_ID_BYTES];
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

typedef struct {
    const uint8_t *whole; /* NULL if more is to come */
    size_t size;
} message_start;

/* False if the length is missing, or the first part is longer than that. */
static bool take_message(command_call *call, message_start *message) {
    const uint8_t *length = take(call, FRAME_NUMBER_BYTES);
    if (length == NULL) {
        return false;
    }
    message->size = frame_number(length);
    message->whole = message->size == call->left ? call->body : NULL;
    if (message->whole == NULL) {
        memcpy(open.id, call->id, sizeof open.id);
    }
    return message->size >= call->left;
}

static int give_blinders(void *context, uint8_t *bytes, size_t size) {
    const uint32_t *random = take_blinders(context, size / 4);
    if (random != NULL) {
        memcpy(bytes, random, size);
    }
    return random == NULL;
}

/* The challenge names its commitment and not the request, so a repeat of that cannot slip in another. */
static int commit(command_call *call) {
    int status = run_on();
    if (!open.is_waiting) {
        return status;
    }
    memcpy(open.id, open.signature + 1, sizeof open.id);
    reply_with(call, open.signature, call->curve->element_bytes);
    return LITECURVE_OK;
}

static int sign(command_call *call, const litecurve_signing_key *key, const message_start *message) {
    open.reply_size = call->curve->signature_bytes;
    litecurve_start_sign(&open.driver, call->core, open.signature, call->curve, key, message->whole,
                         message->size, give_blinders, call);
    return lc_takes_challenge(call->curve) ? commit(call) : go_on(call);
}

int command_sign(command_call *call) {
    key_slot *slot;
    int status = take_key(call, &slot);
    if (status != LITECURVE_OK) {
        return status;
    }
    if (slot->usage & PROTOCOL_ONLY_DERIVES) {
        return STATUS_WRONG_USAGE;
    }
    message_start message;
    if (!take_message(call, &message)) {
        return STATUS_BAD_REQUEST;
    }
    if (!slot->has_signing_key) { /* a stored key, which was just unsealed */
        status = prepare_signing(call, &slot->signing_key, slot->private_key);
        slot->has_signing_key = status == LITECURVE_OK;
    }
    return status == LITECURVE_OK ? sign(call, &slot->signing_key, &message) : status;
}

static int take_signing_curve(command_call *call) {
    int status = take_curve(call);
    return status == LITECURVE_OK && call->curve->signature_bytes == 0 ? LITECURVE_UNSUPPORTED : status;
}

int command_sign_once(command_call *call) {
    int status = take_signing_curve(call);
    if (status != LITECURVE_OK) {
        return status;
    }
    const uint8_t *private_key = take(call, call->curve->private_bytes);
    message_start message;
    if (private_key == NULL || !take_message(call, &message)) {
        return STATUS_BAD_REQUEST;
    }
    litecurve_signing_key key;
    status = prepare_signing(call, &key, private_key);
    return status == LITECURVE_OK ? sign(call, &key, &message) : status;
}

/* In place of its curve, a verification may give the id of the last one that brought it. */
static int take_curve_or_name(command_call *call) {
    if (*call->body != PROTOCOL_KEPT_CURVE) {
        int status = take_signing_curve(call);
        if (status == LITECURVE_OK) {
            kept_curves_give_name(call->kept, call->id);
        }
        return status;
    }
    const uint8_t *tagged_name = take(call, 1 + PROTOCOL_ID_BYTES);
    if (tagged_name == NULL) {
        return STATUS_BAD_REQUEST;
    }
    if ((call->kept = kept_curves_named(tagged_name + 1)) == NULL) {
        return STATUS_CURVE_NOT_KEPT;
    }
    call->curve = kept_curves_use(call->kept);
    return LITECURVE_OK;
}

int command_verify(command_call *call) {
    int status = take_curve_or_name(call);
    if (status != LITECURVE_OK) {
        return status;
    }
    const litecurve_curve *curve = call->curve;
    const uint8_t *public_key = take(call, curve->public_bytes + curve->signature_bytes);
    message_start message;
    if (public_key == NULL || !take_message(call, &message)) {
        return STATUS_BAD_REQUEST;
    }
    open.reply_size = 0;
    litecurve_start_verify(&open.driver, call->core, curve, public_key, public_key + curve->public_bytes,
                           message.whole, message.size);
    return go_on(call);
}

int command_more(command_call *call) {
    const uint8_t *id = take(call, PROTOCOL_ID_BYTES);
    return open.is_waiting && memcmp(id, open.id, sizeof open.id) == 0 ? go_on(call) : STATUS_INTERRUPTED;
}

void abandon_message(litecurve_core *core) {
    if (open.is_waiting) {
        litecurve_cancel(&open.driver);
        (void)run_on();
        core->cycles = 0;
    }
}

#else

static int refuse(command_call *call) {
    (void)call;
    return LITECURVE_UNSUPPORTED;
}

int command_sign(command_call *call) { return refuse(call); }
int command_sign_once(command_call *call) { return refuse(call); }
int command_verify(command_call *call) { return refuse(call); }
int command_more(command_call *call) { return refuse(call); }
void abandon_message(litecurve_core *core) { (void)core; }

#endif
