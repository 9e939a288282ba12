/* What the store needs beside the flash. */
#include <stdlib.h>
#include <string.h>

#include "board/board.h"
#include "random/random.h"

void board_keep_alive(void) {}

uint32_t board_request_cycles(void) {
    static uint32_t cycles;
    return cycles += 1000;
}

void litecurve_wipe(void *secret, size_t size) { memset(secret, 0, size); }

int random_bytes(void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        ((uint8_t *)bytes)[i] = (uint8_t)rand();
    }
    return LITECURVE_OK;
}
