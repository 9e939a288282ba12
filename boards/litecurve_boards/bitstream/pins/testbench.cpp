// Runs a board from power-on: its crystal, its flash, its button and the host's end of its serial line.
//
//     testbench FLASH_FILE FLASH_MAKER FLASH_STATUS FLASH_WAKE_SECONDS CRYSTAL_HZ +lock_microseconds=N
//
// Each line of input is `send_baud RATE`, `receive_baud RATE`, `send BYTE`, `button 0|1`,
// `erase_seconds SECONDS` or `run SECONDS`.
// Time passes only in `run`, which ends early when something shows at the pins. It answers with one line: the
// time, the PLL's frequency, the LEDs, the trigger, the byte received or -1, and 1 if that byte was badly
// framed.
#include <fcntl.h>

#include <algorithm>
#include <cstdio>
#include <iostream>
#include <limits>

#include "Vboard.h"
#include "flash_pins.h"
#include "host_uart.h"

namespace {

constexpr double NEVER = std::numeric_limits<double>::infinity();
constexpr int RANDOM_START = 2, SEED = 1;
constexpr double PROGRAM_SECONDS = 0.0007, ERASE_SECONDS = 0.045; // the data sheets' usual times

class Testbench {
  public:
    Vboard board;
    UartSender sender;
    FlashPins flash;
    double send_bit_time = NEVER, receive_bit_time = NEVER;

    Testbench(int flash_file, double crystal_hz) : flash(flash_file), crystal_hz_(crystal_hz) {
        board.crystal = board.pll_clock = board.button = board.picoseconds = 0;
        board.serial_rx = board.flash_miso = 1;
        board.eval();
    }

    void run(double seconds) {
        double end = now_ + seconds;
        unsigned leds = board.leds, trigger = board.trigger;
        std::optional<UartReceiver::Character> received;
        while (now_ < end && board.leds == leds && board.trigger == trigger && !received) {
            next_edge();
            board.serial_rx = sender.level(now_, send_bit_time);
            board.eval();
            board.flash_miso = flash.follow(now_, !board.flash_cs_n, board.flash_clk, board.flash_mosi);
            received = receiver_.watch(now_, receive_bit_time, board.serial_tx);
        }
        printf("%.12f %u %u %u %d %d\n", now_, board.pll_hz, board.leds, board.trigger,
               received ? received->byte : -1, received && !received->is_framed);
        fflush(stdout);
    }

  private:
    // The PLL's model says how fast its output runs, and the edges are made here.
    void next_edge() {
        if (board.pll_hz == 0) {
            pll_edge_ = NEVER;
        } else if (pll_edge_ == NEVER) {
            pll_edge_ = now_ + 0.5 / board.pll_hz;
        }
        now_ = std::min(crystal_edge_, pll_edge_);
        board.picoseconds = static_cast<uint64_t>(now_ * 1e12);
        if (now_ == crystal_edge_) {
            board.crystal ^= 1;
            crystal_edge_ += 0.5 / crystal_hz_;
        } else {
            board.pll_clock ^= 1;
            pll_edge_ = NEVER;
        }
    }

    UartReceiver receiver_;
    double crystal_hz_, now_ = 0, crystal_edge_ = 0, pll_edge_ = NEVER;
};

void obey(Testbench &testbench, const std::string &command, double value) {
    if (command == "send_baud") {
        testbench.send_bit_time = 1 / value;
    } else if (command == "receive_baud") {
        testbench.receive_bit_time = 1 / value;
    } else if (command == "send") {
        testbench.sender.unsent.push_back(static_cast<uint8_t>(value));
    } else if (command == "button") {
        testbench.board.button = value != 0;
    } else if (command == "erase_seconds") {
        testbench.flash.chip.erase_time = value;
    } else if (command == "run") {
        testbench.run(value);
    } else {
        throw std::runtime_error("there is no command " + command);
    }
}

} // namespace

int main(int argc, char **argv) try {
    if (argc != 7) {
        throw std::runtime_error("testbench.cpp begins with the arguments that this needs");
    }
    Verilated::commandArgs(argc, argv);
    Verilated::randReset(RANDOM_START); // for whatever has no initial value
    Verilated::randSeed(SEED);
    Testbench testbench(open(argv[1], O_RDWR), std::stod(argv[5]));
    FlashChip &chip = testbench.flash.chip;
    chip.is_strict = true;
    chip.maker_and_kind = std::stoi(argv[2]);
    chip.status = std::stoi(argv[3]);
    chip.wake_time = std::stod(argv[4]);
    chip.program_time = PROGRAM_SECONDS;
    chip.erase_time = ERASE_SECONDS;
    std::string command;
    for (double value; std::cin >> command >> value;) {
        obey(testbench, command, value);
    }
    return 0;
} catch (const std::exception &error) {
    printf("%s\n", error.what());
    return 1;
}
