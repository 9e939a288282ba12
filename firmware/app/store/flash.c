#include "flash.h"

#include "board/board.h"
#include "protocol.h"

/* None of these can change the chip's status for longer than the power lasts. */
enum {
    WRITE_STATUS = 0x01,
    PROGRAM = 0x02,
    READ = 0x03,
    READ_STATUS = 0x05,
    ENABLE_WRITE = 0x06,
    ERASE_SECTOR = 0x20,
    ENABLE_VOLATILE_STATUS = 0x50,
    READ_ID = 0x9f,
    WAKE = 0xab,
};

#define BUSY 0x01u
#define BLOCKS_PROTECTED 0x1cu
#define ANY_PROTECTION 0x3cu /* ISSI's chips have a fourth bit */
#define UNDRIVEN 0xffu
#define BLANK 0xffu
#define PAGE_BYTES 256u
#define ADDRESS_BITS 24u
#define LARGEST_SIZE_CODE 0x22u /* 256 MiB: after 0x19, some makers go on with 0x20 */
#define MOST_READINGS 3u
#define WAKING_TRIES 32u            /* each takes over 2 us, and a chip needs up to 30 */
#define MOST_BUSY_CYCLES (1u << 27) /* over a second; an erase takes up to 0.4 */

static int fault;

int flash_fault(void) { return fault; }

static void fail(int status) { fault = fault != LITECURVE_OK ? fault : status; }

static void begin(uint8_t command) {
    board_keep_alive();
    board_select_flash(true);
    (void)board_exchange_with_flash(command);
}

static void begin_at(uint8_t command, uint32_t offset) {
    uint32_t address = board_store_offset() + offset;
    begin(command);
    for (int shift = 16; shift >= 0; shift -= 8) {
        (void)board_exchange_with_flash((uint8_t)(address >> shift));
    }
}

static uint8_t next(void) { return board_exchange_with_flash(0); }

static void end(void) { board_select_flash(false); }

static void give(uint8_t command) {
    begin(command);
    end();
}

static uint8_t ask_status(void) {
    begin(READ_STATUS);
    (void)next();
    uint8_t status = next();
    end();
    return status;
}

static uint8_t read_status(void) {
    uint8_t status = ask_status();
    return status == ask_status() ? status : ask_status();
}

static uint8_t await_chip(void) {
    uint32_t start = board_request_cycles();
    uint8_t status;
    while (((status = read_status()) & BUSY) && status != UNDRIVEN) {
        if (board_request_cycles() - start > MOST_BUSY_CYCLES) {
            fail(STATUS_FLASH_FAILED);
            break;
        }
    }
    return status;
}

/* The id's third byte is the logarithm of the chip's size. In a smaller chip, addresses would wrap around.
 * Of a larger one than they reach, the lowest 16 MiB serve. */
static bool holds_region(void) {
    uint8_t size_bits = 0;
    begin(READ_ID);
    for (unsigned i = 0; i < 4; i++) {
        size_bits = next();
    }
    end();
    return size_bits < ADDRESS_BITS ? 1u << size_bits >= board_store_offset() + PROTOCOL_STORE_BYTES
                                    : size_bits <= LARGEST_SIZE_CODE;
}

void flash_open(void) {
    fault = LITECURVE_OK;
    (void)next(); /* with no chip selected, as an ECP5 loses the first pulses of this clock */
    end();
    give(WAKE);
    for (unsigned tries = 0; tries < WAKING_TRIES && fault == LITECURVE_OK; tries++) {
        (void)await_chip(); /* a reset of the SoC does not stop an erase */
        if (holds_region()) {
            return;
        }
    }
    fail(STATUS_NO_FLASH);
}

static void begin_reading(uint32_t offset) {
    begin_at(READ, offset);
    (void)next();
}

/* Compares with `bytes`, or else with `fill`. */
static bool matches(uint32_t offset, const uint8_t *bytes, uint8_t fill, size_t size) {
    begin_reading(offset);
    while (size > 0 && board_exchange_with_flash(0) == (bytes != NULL ? *bytes++ : fill)) {
        if (--size % PAGE_BYTES == 0) {
            board_keep_alive();
        }
    }
    end();
    return size == 0;
}

static bool holds(uint32_t offset, const uint8_t *bytes, uint8_t fill, size_t size) {
    for (unsigned readings = 0; readings < MOST_READINGS; readings++) {
        if (matches(offset, bytes, fill, size)) {
            return true;
        }
    }
    return false;
}

void flash_read(uint32_t offset, void *bytes, size_t size) {
    unsigned readings = 0;
    do {
        begin_reading(offset);
        for (size_t i = 0; i < size; i++) {
            ((uint8_t *)bytes)[i] = board_exchange_with_flash(0);
        }
        end();
    } while (++readings < MOST_READINGS && !matches(offset, bytes, 0, size));
}

void flash_confirm(uint32_t offset, const void *bytes, size_t size) {
    if (!holds(offset, bytes, 0, size)) {
        fail(STATUS_FLASH_FAILED);
    }
}

bool flash_is_blank(uint32_t offset, size_t size) { return holds(offset, NULL, BLANK, size); }

static void set_protection(uint8_t status) {
    give(ENABLE_VOLATILE_STATUS);
    begin(WRITE_STATUS);
    (void)board_exchange_with_flash(status);
    end();
}

/* Within one page. A protected chip ignores a write. */
static void write(uint8_t command, uint32_t offset, const uint8_t *bytes, size_t size) {
    if (offset >= PROTOCOL_STORE_BYTES) {
        fail(STATUS_FLASH_FAILED);
    }
    if (fault != LITECURVE_OK) {
        return;
    }
    uint8_t status = read_status();
    bool lifts = board_lifts_protection() && (status & BLOCKS_PROTECTED) != 0;
    if (lifts) {
        set_protection(status & (uint8_t)~BLOCKS_PROTECTED);
    }
    give(ENABLE_WRITE);
    begin_at(command, offset);
    for (size_t i = 0; i < size; i++) {
        (void)board_exchange_with_flash(bytes != NULL ? bytes[i] : 0);
    }
    end();
    uint8_t after = await_chip();
    if (after == UNDRIVEN) {
        fail(STATUS_NO_FLASH);
    } else if (command == PROGRAM ? !holds(offset, bytes, 0, size) : !flash_is_blank(offset, 1)) {
        fail(after & ANY_PROTECTION ? STATUS_FLASH_PROTECTED : STATUS_FLASH_FAILED);
    }
    if (lifts) {
        set_protection(status);
    }
}

void flash_program(uint32_t offset, const void *bytes, size_t size) {
    for (size_t done = 0, part; done < size; done += part) {
        part = PAGE_BYTES - (offset + done) % PAGE_BYTES;
        part = part < size - done ? part : size - done;
        write(PROGRAM, (uint32_t)(offset + done), bytes != NULL ? (const uint8_t *)bytes + done : NULL, part);
    }
}

/* The zero shows afterwards whether the erase reached this sector, even if that was blank. */
void flash_erase_sector(uint32_t offset) {
    flash_program(offset, NULL, 1);
    write(ERASE_SECTOR, offset, NULL, 0);
}
