/* The CRC-32 of zlib and RFC 1662. It starts as all ones, and is inverted at the end. */
#ifndef CRC32_H
#define CRC32_H

#include <stdint.h>

/* Computed, since a table in ROM costs about as much on this CPU. It has no branch on the data. */
uint32_t crc32_step(uint32_t crc, uint8_t byte);

#endif
