#include "board.h"

#include "soc.h"

#ifdef SOC_STORE_OFFSET

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define EXCHANGING 0x100u

uint32_t board_store_offset(void) { return SOC_STORE_OFFSET; }

bool board_lifts_protection(void) { return SOC_LIFTS_PROTECTION; }

static inline uint8_t last_received(void) {
    uint32_t data;
    while ((data = REGISTER(SOC_FLASH_DATA)) & EXCHANGING) {
    }
    return (uint8_t)data;
}

void board_select_flash(bool is_selected) {
    (void)last_received();
    REGISTER(SOC_FLASH_DESELECTED) = !is_selected;
}

uint8_t board_exchange_with_flash(uint8_t byte) {
    uint8_t received = last_received();
    REGISTER(SOC_FLASH_DATA) = byte;
    return received;
}

#else

uint32_t board_store_offset(void) { return 0; }

bool board_lifts_protection(void) { return false; }

void board_select_flash(bool is_selected) { (void)is_selected; }

uint8_t board_exchange_with_flash(uint8_t byte) {
    (void)byte;
    return 0xff;
}

#endif
