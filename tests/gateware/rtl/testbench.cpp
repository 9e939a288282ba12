// A Wishbone master for the core alone. Each line of input is a letter and three hexadecimal numbers:
//     b ADDRESS DATA SELECT   a bus cycle, which writes unless SELECT is 0; prints the data read
//     i LIMIT 0 0             waits for the interrupt; prints whether it came
//     x 0 0 0                 resets the core
//     c ADDRESS DATA LINES    one clock with these inputs; prints the data and, above it, the acknowledge
// LINES holds, from bit 0 up: four byte selects, we, stb, cyc and the reset.
#include <cstdio>

#include "Vcore.h"

int main() {
    Vcore core;
    auto tick = [&core] {
        core.clk = 0;
        core.eval();
        core.clk = 1;
        core.eval();
    };
    char command;
    unsigned first, data, select;
    while (scanf(" %c %x %x %x", &command, &first, &data, &select) == 4) {
        unsigned long long answer = 0;
        if (command == 'b') {
            core.wb_cyc = core.wb_stb = 1;
            core.wb_adr = first / 4, core.wb_dat_w = data, core.wb_we = select != 0,
            core.wb_sel = select ? select : 15;
            for (int wait = 0; !core.wb_ack; wait++) {
                if (wait == 3) {
                    return 1;
                }
                tick();
            }
            answer = core.wb_dat_r;
            tick();
            core.wb_cyc = core.wb_stb = 0;
        } else if (command == 'i') {
            while (!core.irq && first-- > 0) {
                tick();
            }
            answer = core.irq;
        } else if (command == 'c') {
            core.wb_adr = first / 4, core.wb_dat_w = data, core.wb_sel = select & 15,
            core.wb_we = select >> 4 & 1;
            core.wb_stb = select >> 5 & 1, core.wb_cyc = select >> 6 & 1, core.rst = select >> 7 & 1;
            tick();
            answer = core.wb_dat_r | static_cast<unsigned long long>(core.wb_ack) << 32;
            core.wb_cyc = core.wb_stb = core.rst = 0;
        } else {
            core.rst = 1;
            tick();
            core.rst = 0;
        }
        printf("%llx\n", answer);
        fflush(stdout);
    }
}
