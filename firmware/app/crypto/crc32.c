#include "crc32.h"

uint32_t crc32_step(uint32_t crc, uint8_t byte) {
    crc ^= byte;
#pragma GCC unroll 8
    for (int bit = 0; bit < 8; bit++) {
        crc = crc >> 1 ^ (0xedb88320u & (0 - (crc & 1)));
    }
    return crc;
}
