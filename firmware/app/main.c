#include "board/board.h"
#include "link/link.h"
#include "link/selftest.h"
#include "random/random.h"

int main(void) {
    static litecurve_core core;
    uint8_t outcomes[SELFTEST_COUNT];
    /* A core that fails here fails the self-test too, and the host can then ask for details. */
    (void)litecurve_init(&core, board_core_address(), board_await_core, NULL);
    selftest_run(&core, outcomes);
    for (;;) {
        random_refill();
        board_wipe_stack();
        link_serve(&core);
    }
}
