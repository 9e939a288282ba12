/* The key agreement as a whole firmware, with no BIOS and no libc. */
#include <generated/csr.h>
#include <stdint.h>

#include "agreement.h"

#define CSR(name) (*(volatile uint32_t *)CSR_##name##_ADDR)

void put(char character) {
    while (CSR(UART_TXFULL)) {
    }
    CSR(UART_RXTX) = (uint8_t)character;
}

int main(void) {
    put((char)(0x80 | !run_agreement())); /* ends the simulation */
    for (;;) {
        (void)CSR(UART_TXFULL); /* an empty loop's fetches would keep that write off the bus */
    }
}

/* Nothing has a variable outside the stack, so this is all the start-up. */
__attribute__((naked, section(".start"))) void _start(void) { __asm__("la sp, _stack_top; j main"); }
