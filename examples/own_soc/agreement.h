#pragma once

#include <stdbool.h>

/* Prints Alice's and Bob's secrets, or the driver's error. Returns whether the two are the same. */
bool run_agreement(void);

/* It prints through this, which its caller defines. */
void put(char character);
