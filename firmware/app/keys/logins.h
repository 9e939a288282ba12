/* Who may use the stored keys: whoever shows a token that an unlock has given out. */
#ifndef LOGINS_H
#define LOGINS_H

#include <stdbool.h>

#include "protocol.h"

/* With no room left, it ends the login that has gone unused for longest: most likely a killed program's. */
void logins_open(const uint8_t token[PROTOCOL_TOKEN_BYTES]);
/* Whether that login is open. This counts as a use. Its time tells nothing of a token's bytes. */
bool logins_check(const uint8_t token[PROTOCOL_TOKEN_BYTES]);
/* Ends the login that was last opened or passed a check. */
void logins_end_latest(void);
void logins_end_all(void);
bool logins_are_open(void);

#endif
