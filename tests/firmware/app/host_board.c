/* The board, on the host: the UART is standard input and output, and the core answers at random. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "board/board.h"
#include "link/dispatch.h"
#include "litecurve_core.h"

static uint32_t registers[256] = {[LC_REGISTER_MAGIC / 4] = LC_MAGIC};

static uint32_t read_register(volatile uint32_t *address) { return *address; }

static void write_register(volatile uint32_t *address, uint32_t value) {
    *address = value;
    if (address == registers + LC_REGISTER_START / 4) {
        registers[LC_REGISTER_STATUS / 4] = LC_STATUS_BUSY;
    }
}

__typeof__(read_hook) read_hook = read_register;
__typeof__(write_hook) write_hook = write_register;

static uint32_t random_word(void) { return (uint32_t)rand() << 16 ^ (uint32_t)rand(); }

volatile void *board_core_address(void) { return registers; }

/* For one request. Preparing an Ed25519 key needs the same result twice. */
static bool is_steady;

void board_await_core(void *unused) {
    (void)unused;
    if (is_steady) {
        registers[LC_REGISTER_STATUS / 4] = 0;
        return;
    }
    registers[LC_REGISTER_STATUS / 4] = rand() % 8 != 0 ? 0 : (1u << rand() % 12) & ~LC_STATUS_BUSY;
    if (rand() % 16 == 0) { /* often enough that each test of an element fails now and then */
        registers[LC_REGISTER_STATUS / 4] = LC_FLAG_REJECTED << LC_FLAGS_SHIFT;
    }
    registers[LC_REGISTER_OPERAND / 4] = random_word();
}

uint8_t board_receive(void) {
    int byte = getchar();
    if (byte == EOF) {
        exit(0);
    }
    return (uint8_t)byte;
}

bool board_drop_received(void) { return false; }

void board_send(uint8_t byte) {
    /* However a request has ended, the core's last program was the wipe. */
    assert(registers[LC_REGISTER_START / 4] == LC_PROGRAM_WIPE);
    putchar(byte);
}

uint32_t board_high_baudrate(void) { return 0; }
bool board_rate_is_high(void) { return false; }
void board_raise_rate(void) {}

bool board_has_just_started(void) { return true; }
void board_begin_request(void) { is_steady = rand() % 4 == 0; }
uint32_t board_request_cycles(void) { return 0; }
void board_keep_alive(void) {}
void board_wipe_stack(void) { fflush(stdout); } /* which follows each reply */

extern uint8_t chip_bytes[PROTOCOL_STORE_BYTES];

/* The store's region is blank, or comes from a file in the working folder. */
__attribute__((constructor)) static void fill_flash(void) {
    memset(chip_bytes, 0xff, sizeof chip_bytes);
    FILE *region = fopen("region", "rb");
    if (region != NULL) {
        assert(fread(chip_bytes, sizeof chip_bytes, 1, region) == 1);
        fclose(region);
    }
}

void board_sample_noise(uint8_t *samples, size_t size) {
    for (size_t i = 0; i < size; i++) {
        samples[i] = (uint8_t)rand();
    }
}

void board_show_selftest(bool passed) { (void)passed; }

/* A core like this one fails the self-test, which would bar most commands. */
bool __wrap_selftest_passed(void) { return true; }

/* A body in a block of exactly its size lets ASan see a read past its end. */
int __real_dispatch(command_call *call, uint8_t code);
int __wrap_dispatch(command_call *call, uint8_t code) {
    uint8_t *body = malloc(call->left);
    call->body = memcpy(body, call->body, call->left);
    int status = __real_dispatch(call, code);
    free(body);
    return status;
}
