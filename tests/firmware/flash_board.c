/* The board's flash, on the host. The power can fail inside any write, and leave bits that read either way.
 * Any byte can be garbled on its way from the chip or to it. */
#include <assert.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "board/board.h"
#include "protocol.h"

enum { OFFSET = 0x1e0000, SECTOR = 4096, PAGE = 256, HEADER = 4 };
enum { NOTHING, ALL, FIRST_HALF, LAST_HALF, SOME_BITS, ALL_WEAK, SOME_WEAK, ONE_WEAK, SCRAMBLED };
enum { AS_ZEROS, AS_ONES, AT_RANDOM };

uint8_t chip_bytes[PROTOCOL_STORE_BYTES], chip_weak_bits[PROTOCOL_STORE_BYTES];
int chip_writes, chip_cut_at = -1, chip_tear, chip_weak_reading;
int chip_is_on = 1, chip_size_bits = 21, chip_status, chip_may_be_lifted, chip_busy_polls = 2, chip_is_worn;

/* Bytes on the line are counted. From one of them on, every `period`th has the bits of a mask flipped. */
int chip_exchanges, chip_garbled_at = -1, chip_garbling_period = INT_MAX, chip_miso_mask, chip_mosi_mask;
/* Whether an address that the chip got for a write was not the one that was sent. */
int chip_was_misdirected;

static bool was_garbled; /* the command in hand */
static uint8_t heard[HEADER + PAGE], last_command, answer, next_answer;
static size_t count;
static bool is_selected, is_writable;
static int busy_polls;

uint32_t board_store_offset(void) { return OFFSET; }

bool board_lifts_protection(void) { return chip_may_be_lifted; }

static size_t offset_of(size_t byte) {
    return (size_t)(heard[1] << 16 | heard[2] << 8 | heard[3]) - OFFSET + byte;
}

static uint8_t read_byte(size_t offset) {
    uint8_t weak = chip_weak_bits[offset];
    int reading = chip_weak_reading == AS_ZEROS ? 0 : chip_weak_reading == AS_ONES || !weak ? 0xff : rand();
    return (uint8_t)((chip_bytes[offset] & ~weak) | (reading & weak));
}

/* Which of a byte's bits a write that is cut short completes, and which it leaves weak. */
static void tear(uint8_t *done, uint8_t *weakened, size_t byte, size_t size) {
    bool is_early = 2 * byte < size;
    const int completed[] = {0, 0xff, -is_early, -!is_early, rand(), 0, rand(), 0xff, rand()};
    *weakened = chip_tear == ALL_WEAK    ? 0xff
                : chip_tear == SOME_WEAK ? rand()
                                         : chip_tear == ONE_WEAK && !byte;
    *done = (uint8_t)(completed[chip_tear] & ~*weakened);
}

static void write(bool erases, size_t size) {
    size_t block = erases ? SECTOR : PAGE, first = offset_of(0) % block, base = offset_of(0) - first;
    bool is_sound = is_writable && base < PROTOCOL_STORE_BYTES;
    assert(chip_mosi_mask != 0 || (is_sound && first + size <= block));
    is_writable = false;
    if (!is_sound || chip_status & 0x1c) {
        return;
    }
    bool is_cut = chip_writes++ == chip_cut_at;
    for (size_t i = 0; i < size && !chip_is_worn; i++) {
        size_t offset = base + (first + i) % block;
        uint8_t *byte = &chip_bytes[offset], *weak = &chip_weak_bits[offset];
        uint8_t done = 0xff, weakened = 0;
        if (is_cut) {
            tear(&done, &weakened, i, size);
            *byte =
                erases && chip_tear == SCRAMBLED ? 0 : *byte; /* a chip programs all bits before it erases */
        }
        uint8_t changing = erases ? ~*byte | *weak : ~heard[HEADER + i] & (*byte | *weak);
        *byte = erases ? *byte | (changing & done) : *byte & ~(changing & done);
        *weak = (*weak & ~(changing & done)) | (changing & weakened);
    }
    chip_is_on = !is_cut;
    busy_polls = is_cut ? 0 : chip_busy_polls;
}

static void obey(void) {
    assert(busy_polls == 0 || was_garbled || memchr("\x03\x05\x9f\xab", heard[0], 4) != NULL);
    if (heard[0] == 0x06) {
        is_writable = true;
    } else if (heard[0] == 0x01 && last_command == 0x50 && count == 2) { /* only until the power ends */
        chip_status = heard[1];
    } else if ((heard[0] == 0x02 && count > HEADER) || (heard[0] == 0x20 && count == HEADER)) {
        write(heard[0] == 0x20, heard[0] == 0x20 ? SECTOR : count - HEADER);
    } else {
        assert(was_garbled || memchr("\x03\x05\x50\x9f\xab", heard[0], 5) != NULL);
    }
    last_command = heard[0];
}

void board_select_flash(bool selects) {
    if (is_selected && chip_is_on) {
        obey();
    }
    is_selected = selects;
    was_garbled = false;
    count = 0;
    next_answer = 0xff;
}

static uint8_t answer_to(void) {
    switch (heard[0]) {
    case 0x05:
        busy_polls -= count == 2 && busy_polls > 0;
        return (uint8_t)(chip_status | (busy_polls > 0));
    case 0x9f:
        return (uint8_t)(busy_polls > 0 ? 0xff : count == 3 ? chip_size_bits : 0x40);
    case 0x03: /* the controller runs two bytes ahead */
        return count < HEADER || offset_of(count - HEADER) >= PROTOCOL_STORE_BYTES
                   ? 0xff
                   : read_byte(offset_of(count - HEADER));
    default:
        return 0xff;
    }
}

uint8_t board_exchange_with_flash(uint8_t byte) {
    uint8_t earlier = answer;
    int since = chip_exchanges++ - chip_garbled_at;
    if (chip_garbled_at >= 0 && since >= 0 && since % chip_garbling_period == 0) {
        earlier ^= (uint8_t)chip_miso_mask;
        byte ^= (uint8_t)chip_mosi_mask;
        was_garbled = true;
        chip_was_misdirected |=
            chip_mosi_mask && count > 0 && count < HEADER && (heard[0] == 0x02 || heard[0] == 0x20);
    }
    answer = next_answer;
    if (is_selected && chip_is_on) {
        heard[count < sizeof heard ? count : HEADER] = byte;
        count++;
        next_answer = answer_to();
    }
    return earlier;
}
