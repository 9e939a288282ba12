#include "frame.h"

#include "board/board.h"
#include "crypto/crc32.h"

#define CRC_RESIDUE 0xdebb20e3u /* what any content leaves when its own CRC follows it */

bool frame_receive(frame *received) {
    size_t size = 0;
    uint32_t crc = UINT32_MAX;
    uint8_t escape = 0;
    bool too_long = false;
    for (;;) {
        uint8_t byte = board_receive();
        if (byte == PROTOCOL_FLAG && size > 0) {
            break;
        }
        if (byte == PROTOCOL_FLAG || byte == PROTOCOL_ESCAPE) {
            escape = byte == PROTOCOL_ESCAPE ? PROTOCOL_ESCAPE_XOR : 0;
        } else if (byte >= PROTOCOL_FIRST_PLAIN) {
            too_long = size == sizeof received->bytes;
            if (!too_long) {
                received->bytes[size++] = byte ^ escape;
                crc = crc32_step(crc, byte ^ escape);
            }
            escape = 0;
        }
    }

    received->size = size > FRAME_CRC_BYTES ? size - FRAME_CRC_BYTES : 0;
    return !too_long && received->size > 0 && crc == CRC_RESIDUE;
}

static void send_escaped(uint8_t byte) {
    if (byte < PROTOCOL_FIRST_PLAIN || byte == PROTOCOL_FLAG || byte == PROTOCOL_ESCAPE) {
        board_send(PROTOCOL_ESCAPE);
        byte ^= PROTOCOL_ESCAPE_XOR;
    }
    board_send(byte);
}

void frame_send(const uint8_t *bytes, size_t size, const char *text, size_t text_size) {
    uint32_t crc = UINT32_MAX;
    board_send(PROTOCOL_FLAG);
    for (size_t i = 0; i < size + text_size; i++) {
        uint8_t byte = i < size ? bytes[i] : (uint8_t)text[i - size];
        send_escaped(byte);
        crc = crc32_step(crc, byte);
    }
    for (size_t i = 0; i < FRAME_CRC_BYTES; i++, crc >>= 8) {
        send_escaped((uint8_t)~crc);
    }
    board_send(PROTOCOL_FLAG);
}

void frame_put_number(uint8_t to[FRAME_NUMBER_BYTES], uint32_t value) {
    for (size_t i = FRAME_NUMBER_BYTES; i > 0; i--, value >>= 8) {
        to[i - 1] = (uint8_t)value;
    }
}

uint32_t frame_number(const uint8_t from[FRAME_NUMBER_BYTES]) {
    uint32_t value = 0;
    for (size_t i = 0; i < FRAME_NUMBER_BYTES; i++) {
        value = value << 8 | from[i];
    }
    return value;
}
