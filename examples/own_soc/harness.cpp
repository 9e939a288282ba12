// Clocks the SoC and prints what its UART sends. A byte with its top bit set carries the exit status.
//
// Any arguments are a dialogue: a text to wait for, the keys to type then, the next text, and so on.
// The last text ends the run with success.
#include <cstdio>
#include <string>

#include "Vtop.h"

int main(int, char **argv) {
    char **dialogue = argv + 1;
    std::string heard, keys;
    Vtop soc;
    soc.serial_source_ready = 1;
    for (int cycle = 0; cycle < 6'000'000; cycle++) {
        soc.serial_sink_valid = !keys.empty();
        soc.serial_sink_data = keys[0];
        soc.clk = 0;
        soc.eval();
        if (soc.serial_sink_valid && soc.serial_sink_ready) {
            keys.erase(0, 1);
        }
        soc.clk = 1;
        soc.eval();
        if (!soc.serial_source_valid) {
            continue;
        }
        if (soc.serial_source_data >= 0x80) {
            return soc.serial_source_data - 0x80;
        }
        putchar(soc.serial_source_data);
        heard += soc.serial_source_data;
        if (dialogue[0] && heard.find(dialogue[0]) != std::string::npos) {
            if (!dialogue[1]) {
                return 0;
            }
            heard.clear();
            keys += dialogue[1];
            dialogue += 2;
        }
    }
    fputs("error: the firmware did not finish as expected\n", stderr);
    return 1;
}
