// Plays a recording of bus transfers to the core alone, and saves its probe in each cycle.
//
//     model TRANSFERS ROWS MOST_CYCLES
//
// TRANSFERS has a line for each, as harness.cpp records them. ROWS gets the probe's words, until a program
// has run for MOST_CYCLES. Every read must give what it gave in the SoC, so this is the run that the SoC
// made.
#include <cstdio>
#include <cstdlib>

#include "Vcore.h"

int main(int argc, char **argv) {
    FILE *transfers = argc == 4 ? fopen(argv[1], "r") : nullptr;
    FILE *rows = argc == 4 ? fopen(argv[2], "wb") : nullptr;
    if (transfers == nullptr || rows == nullptr) {
        fputs("usage: model TRANSFERS ROWS MOST_CYCLES\n", stderr);
        return 2;
    }
    Vcore core;
    unsigned long now = 0, busy = 0, most = 0;
    auto tick = [&] {
        core.clk = 0;
        core.eval();
        if (busy < most) {
            fwrite(core.probe.data(), sizeof core.probe, 1, rows);
            busy += core.busy;
        }
        core.clk = 1;
        core.eval();
        now++;
    };

    // After a reset the core wipes itself, and time starts when it has finished.
    core.rst = 1;
    tick();
    core.rst = 0;
    core.wb_sel = 15;
    do {
        tick();
    } while (core.busy);
    now = 0;
    most = strtoul(argv[3], nullptr, 10);

    unsigned long after;
    unsigned writes, address, data;
    while (busy < most && fscanf(transfers, "%lu %u %u %u", &after, &writes, &address, &data) == 4) {
        while (now < after && busy < most) {
            tick();
        }
        core.wb_cyc = core.wb_stb = 1;
        core.wb_we = writes, core.wb_adr = address, core.wb_dat_w = writes ? data : 0;
        while (!core.wb_ack) {
            tick();
        }
        if (!writes && busy < most && core.wb_dat_r != data) {
            fprintf(stderr, "in cycle %lu the core gave %#x at word %#x, and the SoC %#x\n", now,
                    core.wb_dat_r, address, data);
            return 1;
        }
        tick();
        core.wb_cyc = core.wb_stb = 0;
    }
    return fclose(rows) != 0;
}
