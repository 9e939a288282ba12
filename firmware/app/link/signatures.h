/* The commands that sign and verify. A long message comes in further requests, so they keep a call open. */
#ifndef SIGNATURES_H
#define SIGNATURES_H

#include "link/call.h"

int command_sign(command_call *call);
int command_verify(command_call *call);
int command_more(command_call *call);
/* For the self-test alone: the body has a curve and a private key in place of a handle. */
int command_sign_once(command_call *call);

/* Ends a call that awaits more of its message, if there is one, and so frees the core. */
void signatures_abandon(litecurve_core *core);

#endif
