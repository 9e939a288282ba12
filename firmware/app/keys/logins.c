#include "logins.h"

#include "board/memory.h"

/* In the order of their last use, the latest last. */
static uint8_t tokens[PROTOCOL_LOGINS][PROTOCOL_TOKEN_BYTES];
static unsigned count;

static void end(unsigned login) {
    for (count--; login < count; login++) {
        memcpy(tokens[login], tokens[login + 1], PROTOCOL_TOKEN_BYTES);
    }
    litecurve_wipe(tokens[count], PROTOCOL_TOKEN_BYTES);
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
            end(login);
            logins_open(token);
            return true;
        }
    }
    return false;
}

void logins_end_latest(void) { end(count - 1); }

void logins_end_all(void) {
    litecurve_wipe(tokens, sizeof tokens);
    count = 0;
}

bool logins_are_open(void) { return count != 0; }
