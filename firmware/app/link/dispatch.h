/* The one way to a command. It decides who may give which, by the table of docs/protocol.md. */
#ifndef DISPATCH_H
#define DISPATCH_H

#include "link/commands.h"

/* Returns a litecurve_status, or one of the link's own. */
int dispatch(command_call *call, uint8_t code);

#endif
