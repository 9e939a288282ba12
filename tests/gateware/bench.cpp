// A Wishbone master for the core alone. Each line of input is a letter and three hexadecimal numbers:
//     b ADDRESS DATA SELECT   a bus cycle, which writes unless SELECT is 0; prints the data read
//     i LIMIT 0 0             waits for the interrupt; prints whether it came
//     x 0 0 0                 resets the core
#include <cstdio>

#include "Vcore.h"

int main() {
    Vcore core;
    auto tick = [&core] {
        core.sys_clk = 0;
        core.eval();
        core.sys_clk = 1;
        core.eval();
    };
    char command;
    unsigned first, data, select;
    while (scanf(" %c %x %x %x", &command, &first, &data, &select) == 4) {
        unsigned answer = 0;
        if (command == 'b') {
            core.cyc = core.stb = 1;
            core.adr = first / 4, core.dat_w = data, core.we = select != 0, core.sel = select ? select : 15;
            for (int wait = 0; !core.ack; wait++) {
                if (wait == 3) {
                    return 1;
                }
                tick();
            }
            answer = core.dat_r;
            tick();
            core.cyc = core.stb = 0;
        } else if (command == 'i') {
            while (!core.irq && first-- > 0) {
                tick();
            }
            answer = core.irq;
        } else {
            core.sys_rst = 1;
            tick();
            core.sys_rst = 0;
        }
        printf("%x\n", answer);
        fflush(stdout);
    }
}
