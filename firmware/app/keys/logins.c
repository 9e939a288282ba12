#include "logins.h"

#include "board/memory.h"
#include "keys/slots.h"

/* In the order of their last use, the latest last. */
static uint8_t tokens[PROTOCOL_LOGINS][PROTOCOL_TOKEN_BYTES];
static unsigned count;

static void remove_token(unsigned login) {
    for (count--; login < count; login++) {
        memcpy(tokens[login], tokens[login + 1], PROTOCOL_TOKEN_BYTES);
    }
    litecurve_wipe(tokens[count], PROTOCOL_TOKEN_BYTES);
}

static void end(unsigned login) {
    remove_token(login);
    slots_empty(slots_spare());
}

void logins_open(const uint8_t token[PROTOCOL_TOKEN_BYTES]) {
    if (count == PROTOCOL_LOGINS) {
        end(0);
    }
    memcpy(tokens[count++], token, PROTOCOL_TOKEN_BYTES);
}

bool logins_check(const uint8_t token[PROTOCOL_TOKEN_BYTES]) {
    for (unsigned login = 0; login < count; login++) {
        unsigned difference = 0;
        for (size_t i = 0; i < PROTOCOL_TOKEN_BYTES; i++) {
            difference |= tokens[login][i] ^ token[i];
        }
        if (difference == 0) {
            remove_token(login);
            logins_open(token);
            return true;
        }
    }
    return false;
}

void logins_end_latest(void) { end(count - 1); }

void logins_end_all(void) {
    while (count != 0) {
        logins_end_latest();
    }
}

bool logins_are_open(void) { return count != 0; }
