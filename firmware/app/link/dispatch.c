#include "dispatch.h"

#include "keys/logins.h"
#include "link/selftest.h"
#include "store/store.h"

typedef struct {
    command_function *run;
    uint16_t most_bytes;
    uint8_t least_bytes, needs;
} command_row;

/* Its rows are generated from `Command` in host/litecurve/link/protocol.py. */
static const command_row commands[] = {
#include "command_table.h"
};

static unsigned needs_of(const command_row *row, const command_call *call) {
    bool names_stored = row->needs & NEEDS_LOGIN_IF_STORED && call->left > 0 && is_stored(call->body);
    return row->needs | (names_stored ? NEEDS_FLASH | NEEDS_STORE | NEEDS_LOGIN : 0);
}

static int check(const command_row *row, unsigned needs, command_call *call) {
    bool offers_token = needs & NEEDS_OPTIONAL_LOGIN && call->left == row->least_bytes + PROTOCOL_TOKEN_BYTES;
    if (offers_token || (needs & NEEDS_LOGIN && call->left >= PROTOCOL_TOKEN_BYTES)) {
        call->left -= PROTOCOL_TOKEN_BYTES;
        call->is_logged_in = logins_check(call->body + call->left);
    }
    if (needs & NEEDS_FLASH) {
        call->store_state = store_open();
    }
    if (needs & NEEDS_STORE && !store_exists(call->store_state)) {
        return call->store_state;
    }
    if (needs & NEEDS_LOGIN && !call->is_logged_in) {
        return STATUS_STORE_LOCKED;
    }
    if (call->left < row->least_bytes || call->left > row->most_bytes) {
        return STATUS_BAD_REQUEST;
    }
    return needs & NEEDS_SELFTEST && !selftest_passed() ? STATUS_SELFTEST_FAILED : LITECURVE_OK;
}

int dispatch(command_call *call, uint8_t code) {
    /* A host may try the high rate again between two parts of a message. */
    if (code != COMMAND_MORE && code != COMMAND_RATE) {
        abandon_message(call->core);
    }
    if (code >= sizeof commands / sizeof *commands || commands[code].run == NULL) {
        return STATUS_BAD_COMMAND;
    }
    const command_row *row = &commands[code];
    unsigned needs = needs_of(row, call);
    int status = check(row, needs, call);
    if (status == LITECURVE_OK) {
        status = row->run(call);
    }
    /* Without a login, nothing stays that could unseal a key. */
    if (needs & (NEEDS_FLASH | NEEDS_OPTIONAL_LOGIN) && !logins_are_open()) {
        store_lock();
    }
    return status;
}
