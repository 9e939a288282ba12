// The Python process that does the module's work, and the socket to it. Not for several threads at once.
#ifndef HELPER_H
#define HELPER_H

#include <stdbool.h>
#include <stddef.h>

// Starts the helper unless it runs, and sets the time limit for the transfers that follow.
bool helper_begin(void);

// Each fails if the helper has ended or the time is up. Then call helper_stop().
bool helper_send(const void *data, size_t size);
bool helper_receive(void *data, size_t size);

void helper_stop(void);

// For a forked child: drops its copy of the socket, and leaves the helper to the parent.
void helper_disown(void);

#endif
