/* The commands that sign and verify. A long message comes in further requests, so they keep a call open. */
#ifndef SIGNATURES_H
#define SIGNATURES_H

#include "link/call.h"

/* As command_compute, with these commands too. */
int command_sign_or_compute(command_call *call, uint8_t code);
/* For the self-test alone: the body has a curve and a private key in place of a handle. */
int command_sign_once(command_call *call);

/* Ends a call that awaits more of its message, if there is one, and so frees the core. */
void signatures_abandon(litecurve_core *core);

#endif
