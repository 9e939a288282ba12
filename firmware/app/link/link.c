#include "link.h"

#include "board/board.h"
#include "board/memory.h"
#include "link/dispatch.h"
#include "link/frame.h"

enum { VERSION_AT, CODE_AT, ID_AT, REQUEST_BODY_AT = ID_AT + PROTOCOL_ID_BYTES };
enum {
    CORE_CYCLES_AT = REQUEST_BODY_AT,
    TOTAL_CYCLES_AT = CORE_CYCLES_AT + FRAME_NUMBER_BYTES,
    BODY_AT = TOTAL_CYCLES_AT + FRAME_NUMBER_BYTES,
    PADDING_BYTES = -BODY_AT & 3
};

_Static_assert(BODY_AT + LARGER(sizeof DEVICE_DESCRIPTION, COMMAND_MAX_REPLY_BYTES) + FRAME_CRC_BYTES <=
                   PROTOCOL_MAX_FRAME_BYTES,
               "reply too long");

static frame request;
/* Its body begins at a word, to be copied and wiped quickly. */
static _Alignas(4) uint8_t padded_reply[PADDING_BYTES + BODY_AT + COMMAND_MAX_REPLY_BYTES];
static uint8_t *const reply = padded_reply + PADDING_BYTES;
static size_t reply_size, description_size;
static uint8_t answered_crc[FRAME_CRC_BYTES];

static bool is_repeat(void) {
    return reply_size != 0 && memcmp(request.bytes + request.size, answered_crc, FRAME_CRC_BYTES) == 0 &&
           memcmp(request.bytes + ID_AT, reply + ID_AT, PROTOCOL_ID_BYTES) == 0;
}

static bool has_granted_high_rate(void) {
    return request.bytes[CODE_AT] == COMMAND_RATE && (reply[CODE_AT] ^ PROTOCOL_REPLY) == LITECURVE_OK &&
           request.bytes[REQUEST_BODY_AT];
}

static void prepare_reply(litecurve_core *core) {
    litecurve_wipe(padded_reply, PADDING_BYTES + reply_size); /* it may have been a secret */
    board_begin_request();
    core->cycles = 0;
    command_call call = {
        .core = core,
        .id = request.bytes + ID_AT,
        .body = request.bytes + REQUEST_BODY_AT,
        .left = request.size - REQUEST_BODY_AT,
        .reply = reply + BODY_AT,
    };
    int status = request.bytes[VERSION_AT] == PROTOCOL_VERSION ? dispatch(&call, request.bytes[CODE_AT])
                                                               : STATUS_BAD_VERSION;
    if (status != LITECURVE_OK) {
        litecurve_wipe(call.reply, call.reply_size);
        call.reply_size = 0;
    }
    reply[VERSION_AT] = PROTOCOL_VERSION;
    reply[CODE_AT] = (uint8_t)(PROTOCOL_REPLY | status);
    memcpy(reply + ID_AT, call.id, PROTOCOL_ID_BYTES);
    frame_put_number(reply + CORE_CYCLES_AT, call.preparing_cycles + core->cycles);
    frame_put_number(reply + TOTAL_CYCLES_AT, board_request_cycles());
    reply_size = BODY_AT + call.reply_size;
    description_size = call.describes_device ? sizeof DEVICE_DESCRIPTION - 1 : 0;
    memcpy(answered_crc, request.bytes + request.size, FRAME_CRC_BYTES);
}

void link_serve(litecurve_core *core) {
    static const uint8_t damaged[BODY_AT] = {PROTOCOL_VERSION, PROTOCOL_REPLY | STATUS_BAD_FRAME};
    static bool expects_remnant;

    bool intact = frame_receive(&request), long_enough = request.size >= REQUEST_BODY_AT;
    bool is_remnant = expects_remnant;
    expects_remnant = false;
    if (intact && long_enough && !(request.bytes[CODE_AT] & PROTOCOL_REPLY)) {
        if (!is_repeat()) {
            prepare_reply(core);
        }
        /* What came meanwhile is a repeat, perhaps with its end to come. Complaining would draw another. */
        expects_remnant = board_drop_received();
        frame_send(reply, reply_size, DEVICE_DESCRIPTION, description_size);
        if (has_granted_high_rate()) { /* after a repeat too, as that has lowered the rate again */
            board_raise_rate();
        }
    } else if (!intact && long_enough && !is_remnant) {
        frame_send(damaged, sizeof damaged, NULL, 0);
    }
    litecurve_wipe(request.bytes, request.size + FRAME_CRC_BYTES); /* it may have held a private key */
}
