/* Chooses the command for a code of docs/protocol.md, and answers those about the device itself. */
#ifndef DISPATCH_H
#define DISPATCH_H

#include "link/commands.h"

#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define COMMAND_MAX_REPLY_BYTES LARGER(COMMAND_KEY_REPLY_BYTES, PROTOCOL_PART_BYTES)

/* Returns a litecurve_status, or one of the link's own. */
int dispatch(command_call *call, uint8_t code);

#endif
