#include "bus.h"

static volatile uint32_t *at(const litecurve_core *core, unsigned offset) {
    return core->registers + offset / 4;
}

static void write_words(volatile uint32_t *to, const uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        to[i] = words[i];
    }
}

void lc_write_port(litecurve_core *core, unsigned port, unsigned first, const uint32_t *words, size_t count) {
    write_words(at(core, LC_REGISTER_OPERAND) + first, words, count);
    *at(core, LC_REGISTER_STORE) = port;
}

void lc_write_bit(litecurve_core *core, unsigned port, unsigned position) {
    uint32_t word = 1u << position % 32;
    lc_write_port(core, port, position / 32, &word, 1);
}

void lc_read_port(litecurve_core *core, uint32_t *words, size_t count, unsigned port, unsigned first) {
    *at(core, LC_REGISTER_SELECT) = port;
    for (size_t i = 0; i < count; i++) {
        words[i] = at(core, LC_REGISTER_OPERAND)[first + i];
    }
}

void lc_write_scalar(litecurve_core *core, unsigned first, const uint32_t *words, size_t count) {
    write_words(at(core, LC_REGISTER_SCALAR) + first, words, count);
}

void lc_set_parameter(litecurve_core *core, unsigned parameter, uint32_t value) {
    at(core, LC_REGISTER_PARAMETER)[parameter] = value;
}

uint32_t lc_run(litecurve_core *core, unsigned program) {
    uint32_t status;
    *at(core, LC_REGISTER_START) = program;
    do {
        if (core->sleep != NULL) {
            core->sleep(core->context);
        }
        status = *at(core, LC_REGISTER_STATUS);
    } while (status & LC_STATUS_BUSY);
    *at(core, LC_REGISTER_STATUS) = 0;
    return status & LC_STATUS_REFUSED ? LC_REFUSED : status >> LC_FLAGS_SHIFT;
}

litecurve_status lc_finish(litecurve_core *core, litecurve_status status) {
    lc_set_parameter(core, LC_PARAMETER_FIELD_BITS, 0);
    uint32_t flags = lc_run(core, LC_PROGRAM_WIPE);
    core->cycles = *at(core, LC_REGISTER_CYCLES);
    *at(core, LC_REGISTER_CYCLES) = 0;
    return flags == 0 ? status : LITECURVE_CORE_FAULT;
}

litecurve_status litecurve_init(litecurve_core *core, volatile void *base, void (*sleep)(void *context),
                                void *context) {
    core->cycles = 0;
    core->registers = base;
    core->sleep = sleep;
    core->context = context;
    if (*at(core, LC_REGISTER_MAGIC) != LC_MAGIC) {
        return LITECURVE_CORE_FAULT;
    }
    /* The core ignores writes while it runs, as it does after a reset. */
    while (*at(core, LC_REGISTER_STATUS) & LC_STATUS_BUSY) {
    }
    *at(core, LC_REGISTER_IRQ_ENABLE) = sleep != NULL;
    return lc_finish(core, LITECURVE_OK);
}
