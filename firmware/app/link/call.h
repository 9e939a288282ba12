/* A request on its way through a command: reading its body, and building its reply. */
#ifndef CALL_H
#define CALL_H

#include "board/memory.h"
#include "litecurve.h"

typedef struct {
    litecurve_core *core;
    const uint32_t *known_blinders; /* for the self-test, which needs no noise; else NULL */
    const uint8_t *id;
    const uint8_t *body; /* what is still unread, */
    size_t left;         /* and its length */
    uint8_t *reply;
    size_t reply_size;
    uint32_t preparing_cycles; /* the core's, kept here as the driver counts only its last call */
    bool describes_device;     /* the reply is then DEVICE_DESCRIPTION, which is sent from the ROM */
} command_call;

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

#endif
