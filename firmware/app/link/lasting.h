/* The commands of the key store. Each returns a litecurve_status, or one of the link's own. */
#ifndef LASTING_H
#define LASTING_H

#include "link/commands.h"

/* Whether the command is one of the store's, or names one of its keys. */
bool lasting_is_meant(const command_call *call, uint8_t code);
int lasting_run(command_call *call, uint8_t code);

#endif
