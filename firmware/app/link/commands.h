/* What a command is given, and the parts that commands share.
 *
 * A command returns a litecurve_status, or one of the link's own. By the time that it runs, dispatch.c has
 * checked what its row of the table asks for: the least and most bytes of its body, a login, and the rest. */
#ifndef COMMANDS_H
#define COMMANDS_H

#include "board/memory.h"
#include "keys/slots.h"
#include "protocol.h"

#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define COMMAND_MAX_REPLY_BYTES LARGER(PROTOCOL_HANDLE_BYTES + LITECURVE_MAX_CURVE_BYTES, PROTOCOL_PART_BYTES)

typedef struct {
    litecurve_core *core;
    const uint32_t *known_blinders; /* for the self-test, which needs no noise; else NULL */
    const uint8_t *id;
    const uint8_t *body; /* what is still unread, */
    size_t left;         /* and its length, without a token */
    uint8_t *reply;
    size_t reply_size;
    uint32_t preparing_cycles;    /* the core's, kept here as the driver counts only its last call */
    int store_state;              /* what store_open gave, if the command needs the flash */
    kept_curve *kept;             /* the request's curve, */
    const litecurve_curve *curve; /* and its prepared form */
    bool is_logged_in;
    bool describes_device; /* the reply is then DEVICE_DESCRIPTION, which is sent from the ROM */
} command_call;

typedef int command_function(command_call *call);
command_function COMMAND_FUNCTIONS;

/* The next `size` bytes of the request, or NULL. */
static inline const uint8_t *take(command_call *call, size_t size) {
    if (size > call->left) {
        return NULL;
    }
    call->body += size;
    call->left -= size;
    return call->body - size;
}

/* The same, if they are also its last. */
static inline const uint8_t *take_rest(command_call *call, size_t size) {
    return size == call->left ? take(call, size) : NULL;
}

static inline uint8_t *extend_reply(command_call *call, size_t size) {
    call->reply_size += size;
    return call->reply + call->reply_size - size;
}

static inline void reply_with(command_call *call, const void *bytes, size_t size) {
    memcpy(extend_reply(call, size), bytes, size);
}

/* A slot's number as a position in the store. It is PROTOCOL_STORE_KEYS or more if it is none. */
static inline unsigned position_of(const uint8_t *handle) {
    return (unsigned)*handle - PROTOCOL_FIRST_STORED;
}
static inline bool is_stored(const uint8_t *handle) { return position_of(handle) < PROTOCOL_STORE_KEYS; }

/* device_commands.c: whether this is the first connection, and the power has only just come. */
bool is_just_after_power_on(void);

/* key_commands.c */
/* Sets the call's `kept` and `curve`. */
int take_curve(command_call *call);
/* By its handle. It sets the call's `curve`. A stored key is unsealed into the spare slot. */
int take_key(command_call *call, key_slot **slot);
/* Replies with the handle. Without a `slot`, the request begins with the number of one. */
int make_key(command_call *call, bool generates, key_slot *slot);
int reply_with_public_key(command_call *call, const uint8_t *private_key);
/* `count` random words, or NULL if the noise source has failed. */
const uint32_t *take_blinders(const command_call *call, size_t count);
/* Gives zeros on a curve that does not sign. */
int prepare_signing(command_call *call, litecurve_signing_key *key, const uint8_t *private_key);

/* signature_commands.c: ends a call that awaits more of its message, if there is one, and so frees the core.
 */
void abandon_message(litecurve_core *core);

/* store_commands.c */
/* Into the spare slot, unless that has the key already. */
int unseal(const uint8_t *handle);
int erase_stored(const uint8_t *handle);

#endif
