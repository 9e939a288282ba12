/* Frames on the wire: flags, escapes and a CRC-32, after RFC 1662. */
#ifndef FRAME_H
#define FRAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "protocol.h"

#define FRAME_CRC_BYTES 4u
#define FRAME_NUMBER_BYTES 4u

typedef struct {
    size_t size; /* of the content, which the CRC follows */
    uint8_t bytes[PROTOCOL_MAX_FRAME_BYTES];
} frame;

/* Waits for the next flag that closes anything, and says whether that is an intact frame. */
bool frame_receive(frame *received);
/* One frame, whose content is the bytes and then the text. */
void frame_send(const uint8_t *bytes, size_t size, const char *text, size_t text_size);
void frame_put_number(uint8_t to[FRAME_NUMBER_BYTES], uint32_t value);
uint32_t frame_number(const uint8_t from[FRAME_NUMBER_BYTES]);

#endif
