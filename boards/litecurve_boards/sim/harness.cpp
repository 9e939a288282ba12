// Runs the simulated SoC, with its UART and its flash on file descriptors and its noise input on a file.
//
//     soc UART_DESCRIPTOR FLASH_DESCRIPTOR NOISE_FILE [RECORDING SAMPLES]
//     soc --power-on
//
// The second form runs from reset, through the self-test, until the firmware first asks for noise. Nothing
// has come from outside by then, so it saves that state. The first form goes on from it, if it is there.
//
// A FLASH_DESCRIPTOR of -1 gives a blank flash that is kept nowhere.
//
// RECORDING gets a line for each bus transfer to the core: its first cycle, 1 for a write, the word
// address and the data. SAMPLES gets a 32-bit word for each cycle in which the CPU works and the core does
// not: the address of the instruction that executes.
//
// It sleeps while the firmware waits for a byte, and ends when its standard input closes. While it sleeps it
// takes these lines there, and answers each with one:
//
//     dump NAME                        the bytes of a memory, in hexadecimal
//     flip NAME WORD BIT AFTER LIMIT   flips a bit AFTER cycles from the next transfer to the core,
//                                      and from then on restarts the SoC if the firmware crashes, or
//                                      is not idle for LIMIT cycles
//     flip-busy NAME WORD BIT ...      the same, but AFTER counts only the cycles in which the core runs
//     watch LIMIT                      the same, but flips nothing
//     restarts                         their number after a hang, and after a crash
//     flash FITTED STATUS              fits or removes the flash chip, and sets its status register
//     cut WRITES                       ends the program inside a write to the flash, after that many more
#include <poll.h>
#include <unistd.h>

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#include "Vlitecurve.h"
#include "flash_pins.h"
#include "line.h"
#include "verilated_save.h"
#include "verilated_syms.h"

namespace {

constexpr int CYCLES_BETWEEN_POLLS = 2048;
constexpr int RESET_CYCLES = 8;
constexpr int MOST_POWER_ON_CYCLES = 20000000;
// Far less than a real chip takes, but enough that the firmware must wait.
constexpr int PROGRAM_CYCLES = 500, ERASE_CYCLES = 5000;
constexpr char POWERED_ON[] = "powered-on.state";

class Recorder {
  public:
    Recorder(FILE *transfers, FILE *samples) : transfers_(transfers), samples_(samples) {}

    void sample(const Vlitecurve &soc) {
        cycle_++;
        if (!soc.core_request) {
            began_ = cycle_;
        } else if (soc.core_ack) {
            fprintf(transfers_, "%" PRIu64 " %u %u %u\n", began_, soc.core_we, soc.core_adr, soc.core_data);
            began_ = cycle_;
        }
        if (!soc.idle && !soc.core_busy) {
            fwrite(&soc.cpu_pc, sizeof soc.cpu_pc, 1, samples_);
        }
        if (soc.tx_valid) { // whoever has the reply may read the files
            fflush(nullptr);
        }
    }

  private:
    FILE *transfers_, *samples_;
    uint64_t cycle_ = 0, began_ = 0;
};

// Reaches the signals that litecurve.vlt makes public.
class Probe {
  public:
    // Returns false once the owner has gone.
    bool serve(FlashChip &flash) {
        char line[256], name[128];
        if (fgets(line, sizeof line, stdin) == nullptr) {
            return false;
        }
        unsigned word, bit, is_fitted;
        if (sscanf(line, "dump %127s", name) == 1) {
            const VerilatedVar &memory = find(name);
            for (size_t i = 0; i < memory.totalSize(); i++) {
                printf("%02x", static_cast<uint8_t *>(memory.datap())[i]);
            }
        } else if (strncmp(line, "flip", 4) == 0 &&
                   sscanf(line, "%*s %127s %u %u %ld %ld", name, &word, &bit, &after_, &limit_) == 5) {
            counts_busy_ = line[4] == '-';
            const VerilatedVar &target = find(name);
            byte_ = static_cast<uint8_t *>(target.datap()) + word * target.entSize() + bit / 8;
            mask_ = 1 << bit % 8;
            elapsed_ = awake_ = -1;
        } else if (sscanf(line, "watch %ld", &limit_) == 1) {
            byte_ = &unused_;
            counts_busy_ = false;
            after_ = 0;
            elapsed_ = awake_ = -1;
        } else if (sscanf(line, "flash %u %hhu", &is_fitted, &flash.status) == 2) {
            flash.is_fitted = is_fitted;
        } else if (sscanf(line, "cut %ld", &flash.writes_until_cut) != 1) {
            printf("%u %u", hangs_, crashes_);
        }
        puts("");
        fflush(stdout);
        return true;
    }

    // Returns whether the SoC needs a restart.
    bool step(const Vlitecurve &soc) {
        bool counts = elapsed_ < 0 ? soc.core_request : !counts_busy_ || soc.core_busy;
        if (byte_ != nullptr && counts && ++elapsed_ == after_) {
            *byte_ ^= mask_;
            byte_ = nullptr;
            awake_ = 0;
        }
        if (awake_ < 0) {
            return false;
        }
        awake_ = soc.idle ? 0 : awake_ + 1;
        bool hangs = awake_ > limit_, crashes = soc.cpu_pc == 0; // a trap leads to the start
        hangs_ += hangs;
        crashes_ += crashes;
        awake_ = hangs || crashes ? -1 : awake_;
        return hangs || crashes;
    }

  private:
    // A signal inside an instance is named INSTANCE.SIGNAL.
    static const VerilatedVar &find(const char *name) {
        std::string path = std::string("TOP.litecurve.") + name;
        size_t dot = path.rfind('.');
        const VerilatedScope *scope = Verilated::scopeFind(path.substr(0, dot).c_str());
        const VerilatedVar *found = scope != nullptr ? scope->varFind(path.c_str() + dot + 1) : nullptr;
        if (found == nullptr) {
            fprintf(stderr, "the simulated SoC has no public signal %s\n", name);
            exit(1);
        }
        return *found;
    }

    uint8_t *byte_ = nullptr, mask_ = 0, unused_ = 0;
    long after_ = 0, limit_ = 0, elapsed_ = 0;
    long awake_ = -1; // cycles since the firmware was idle, or -1 if it is not watched
    bool counts_busy_ = false;
    unsigned hangs_ = 0, crashes_ = 0;
};

void tick(Vlitecurve &soc) {
    soc.tick ^= 1;
    soc.eval();
}

void reset(Vlitecurve &soc) {
    soc.reset = 1;
    soc.eval();
    for (int cycle = 0; cycle < RESET_CYCLES; cycle++) {
        tick(soc);
    }
    soc.reset = 0;
}

void save_power_on() {
    Vlitecurve soc;
    reset(soc);
    for (int cycle = 0; cycle < MOST_POWER_ON_CYCLES && !soc.noise_taken && !soc.idle; cycle++) {
        tick(soc);
    }
    VerilatedSave state;
    state.open(POWERED_ON);
    state << soc;
}

void power_on(Vlitecurve &soc) {
    if (access(POWERED_ON, F_OK) == 0) {
        VerilatedRestore state;
        state.open(POWERED_ON);
        state >> soc;
    } else {
        reset(soc);
    }
}

} // namespace

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "--power-on") == 0) {
        save_power_on();
        return 0;
    }
    FILE *noise = argc == 4 || argc == 6 ? fopen(argv[3], "rb") : nullptr;
    FILE *recording = argc == 6 ? fopen(argv[4], "w") : nullptr;
    FILE *samples = argc == 6 ? fopen(argv[5], "w") : nullptr;
    if (noise == nullptr || (argc == 6 && (recording == nullptr || samples == nullptr))) {
        fputs("usage: soc UART_DESCRIPTOR FLASH_DESCRIPTOR NOISE_FILE [RECORDING SAMPLES]\n", stderr);
        return 2;
    }
    Recorder recorder(recording, samples);
    Line line(atoi(argv[1]));
    FlashPins flash(atoi(argv[2]));
    flash.chip.program_time = PROGRAM_CYCLES;
    flash.chip.erase_time = ERASE_CYCLES;
    Probe probe;
    Vlitecurve soc;
    power_on(soc);

    // A byte takes a few cycles to wake the firmware, so `idle` counts only at the end of a quiet stretch.
    bool quiet = false;
    double now = 0;
    for (;;) {
        short events = line.transfer(quiet);
        if (events & ~POLLIN || (events && quiet && !probe.serve(flash.chip))) {
            break;
        }
        quiet = true;
        for (int cycle = 0; cycle < CYCLES_BETWEEN_POLLS; cycle++) {
            soc.rx_valid = soc.rx_ready && !line.received.empty();
            if (soc.rx_valid) {
                soc.rx_data = line.received.front();
                line.received.pop_front();
            }
            if (soc.tx_valid) {
                line.unsent.push_back(soc.tx_data);
            }
            if (soc.noise_taken) {
                soc.noise = fgetc(noise) & 1;
            }
            soc.flash_miso = flash.follow(++now, !soc.flash_cs_n, soc.flash_clk, soc.flash_mosi);
            if (recording != nullptr) {
                recorder.sample(soc);
            }
            if (probe.step(soc)) {
                power_on(soc);
            }
            quiet = quiet && soc.idle;
            tick(soc);
        }
    }
    soc.final();
    return 0;
}
