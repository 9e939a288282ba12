/* All that the application asks of the hardware. Tests replace it on the host. */
#ifndef BOARD_H
#define BOARD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

volatile void *board_core_address(void);
/* Sleeps until the core is done, or for a while. */
void board_await_core(void *unused);

/* True for PROTOCOL_RESET_SECONDS after a reset. */
bool board_has_just_started(void);

/* Sleeps until a byte comes. */
uint8_t board_receive(void);
/* Drops what has arrived, and says whether there was anything. */
bool board_drop_received(void);
/* Queues a byte. Most replies fit the queue, and leave while the CPU does other work. */
void board_send(uint8_t byte);

/* 0 if the board has only its boot rate. */
uint32_t board_high_baudrate(void);
bool board_rate_is_high(void);
/* Once the queued bytes have left. The UART lowers the rate again by itself, at the first framing error. */
void board_raise_rate(void);

/* From here on, every 2^16 cycles or so, the board tells the host that it is still at work. */
void board_begin_request(void);
/* In cycles of the core's clock, which may be faster than the CPU's. */
uint32_t board_request_cycles(void);
/* For long work on the CPU, so that this can happen. */
void board_keep_alive(void);

/* Clears the stack below the caller, where the compiler may have left copies of a key. */
void board_wipe_stack(void);

/* Raw samples that follow each other without a gap: eight to a byte, the oldest in bit 0. */
void board_sample_noise(uint8_t *samples, size_t size);
void board_show_selftest(bool passed);

/* Where the key store begins in the SPI flash, and whether the firmware may write there despite its
 * protection. */
uint32_t board_store_offset(void);
bool board_lifts_protection(void);
/* Once the last byte has left. */
void board_select_flash(bool is_selected);
/* Starts to send a byte, and returns the one that came in during the byte before. So the CPU works meanwhile.
 * Without a flash, that is always 0xff. */
uint8_t board_exchange_with_flash(uint8_t byte);

#endif
