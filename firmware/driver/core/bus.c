#include "core/bus.h"

#include "core/number.h"

static uint32_t get(const litecurve_core *core, unsigned offset) {
    return LC_READ(lc_register(core, offset));
}

static void set(litecurve_core *core, unsigned offset, uint32_t value) {
    LC_WRITE(lc_register(core, offset), value);
}

/* A port's words come between these two. A serial unit takes each at once, and the operand RAM all together.
 */
static inline void open_port(litecurve_core *core, unsigned port) {
    if (LC_HAS_SERIAL_UNIT) {
        set(core, LC_REGISTER_SELECT, port);
    }
}

static inline void close_port(litecurve_core *core, unsigned port) {
    if (LC_STAGES_OPERANDS) {
        set(core, LC_REGISTER_STORE, port);
    }
}

/* Returns the end of `words`. */
static inline const uint32_t *write_words(volatile uint32_t *to, const uint32_t *words, size_t count) {
    const uint32_t *end = words + count;
    do {
        LC_WRITE(to++, *words++);
    } while (words != end);
    return end;
}

static inline void write_shifted(volatile uint32_t *to, const uint32_t *words, const uint32_t *end,
                                 unsigned places) {
    uint32_t carry = 0;
    if (places <= 8) {
        do {
            LC_WRITE(to++, *words << places | carry);
            carry = (uint32_t)LC_TOP_BYTE(words) >> (8 - places);
        } while (++words != end);
    } else {
        do {
            uint32_t word = *words;
            LC_WRITE(to++, word << places | carry);
            carry = word >> (32 - places);
        } while (++words != end);
    }
    LC_WRITE(to, carry); /* past the operand's end, the core ignores a write and reads as zero */
}

/* For a `size` that is a constant. */
static inline void write_whole(litecurve_core *core, unsigned port, const uint32_t *words, unsigned count,
                               size_t size) {
    volatile uint32_t *to = lc_register(core, LC_REGISTER_OPERAND);
    do {
        open_port(core, port);
#pragma GCC unroll 8
        for (size_t i = 0; i < size; i++) {
            LC_WRITE(to + i, words[i]);
        }
        words += size;
        close_port(core, port++);
    } while (--count != 0);
}

void lc_write_ports(litecurve_core *core, const lc_field *field, unsigned port, const uint32_t *words,
                    unsigned count) {
    if (LC_ONLY_FIELD_BITS) {
        write_whole(core, port, words, count, lc_words_of(field));
        return;
    }
    volatile uint32_t *to = lc_register(core, LC_REGISTER_OPERAND) + field->operand_shift / 32;
    unsigned places = field->operand_shift % 32;
    size_t size = field->words;
    do {
        open_port(core, port);
        if (places == 0) {
            write_words(to, words, size);
        } else {
            write_shifted(to, words, words + size, places);
        }
        words += size;
        close_port(core, port++);
    } while (--count != 0);
}

void lc_write_padded(litecurve_core *core, unsigned port, const uint32_t *words, unsigned count) {
    write_whole(core, port, words, count, LC_PRIME_WORDS);
}

static inline void read_shifted(volatile uint32_t *from, uint32_t *words, const uint32_t *end,
                                unsigned places) {
    uint32_t word = LC_READ(from);
    if (places <= 8) {
        do {
            *words = word >> places;
            word = LC_READ(++from);
            LC_TOP_BYTE(words) |= (uint8_t)(word << (8 - places));
        } while (++words != end);
    } else {
        do {
            uint32_t low = word >> places;
            word = LC_READ(++from);
            *words = low | word << (32 - places);
        } while (++words != end);
    }
}

/* The ports are as wide as the field, so there is nothing to shift or to mask. */
static inline void read_whole(litecurve_core *core, unsigned port, uint32_t *words, unsigned count,
                              size_t size) {
    volatile uint32_t *from = lc_register(core, LC_REGISTER_OPERAND);
    do {
        set(core, LC_REGISTER_SELECT, port++);
#pragma GCC unroll 8
        for (size_t i = 0; i < size; i++) {
            words[i] = LC_READ(from + i);
        }
        words += size;
    } while (--count != 0);
}

void lc_read_ports(litecurve_core *core, const lc_field *field, unsigned port, uint32_t *words,
                   unsigned count) {
    if (LC_ONLY_FIELD_BITS) {
        read_whole(core, port, words, count, lc_words_of(field));
        return;
    }
    volatile uint32_t *from = lc_register(core, LC_REGISTER_OPERAND) + field->result_shift / 32;
    unsigned places = field->result_shift % 32;
    size_t size = field->words;
    do {
        set(core, LC_REGISTER_SELECT, port++);
        read_shifted(from, words, words + size, places);
        words += size;
        words[-1] &= field->top_mask;
    } while (--count != 0);
}

void lc_write_small(litecurve_core *core, unsigned port, uint32_t value) {
    open_port(core, port);
    set(core, LC_REGISTER_OPERAND, value);
    close_port(core, port);
}

void lc_write_scalar(litecurve_core *core, unsigned first, const uint32_t *words, size_t count) {
    write_words(lc_register(core, LC_REGISTER_SCALAR) + first, words, count);
}

void lc_write_presets(litecurve_core *core, const lc_presets *presets) {
    volatile uint32_t *registers = core->registers;
    const uint32_t *words = presets->words;
    const struct lc_preset_run *run = presets->runs, *end = run + presets->run_count;
    do {
        unsigned port = run->port;
        open_port(core, port);
        words = write_words(registers + run->address, words, run->count);
        if (LC_STAGES_OPERANDS && port != LC_NO_PORT) {
            LC_WRITE(registers + LC_REGISTER_STORE / 4, port);
        }
    } while (++run != end);
}

/* The core is never both busy and done, so a bus that has timed out, and reads as ones, ends a wait. */
static bool is_running(uint32_t status) {
    return (status & (LC_STATUS_BUSY | LC_STATUS_DONE)) == LC_STATUS_BUSY;
}

/* The driver never clears IRQ_ENABLE, and a reset does. */
static bool was_reset(const litecurve_core *core) { return get(core, LC_REGISTER_IRQ_ENABLE) != 1; }

void lc_forget_tables(litecurve_core *core) { litecurve_wipe(core->tabulated, sizeof core->tabulated); }

static void take_over(litecurve_core *core) {
    /* The core ignores writes while it runs, as it does after a reset. */
    while (is_running(get(core, LC_REGISTER_STATUS))) {
    }
    set(core, LC_REGISTER_STATUS, 0);
    set(core, LC_REGISTER_CYCLES, 0);
    set(core, LC_REGISTER_IRQ_ENABLE, 1);
    lc_forget_tables(core);
}

void lc_begin(litecurve_core *core) {
    if (was_reset(core)) {
        take_over(core);
    }
}

bool lc_start_program(litecurve_core *core, unsigned program) {
    if (was_reset(core)) {
        return false; /* the operands are gone, and no interrupt would come */
    }
    set(core, LC_REGISTER_START, program);
    return true;
}

bool lc_has_ended(litecurve_core *core, uint32_t *flags) {
    uint32_t status = get(core, LC_REGISTER_STATUS);
    if (is_running(status)) {
        return false;
    }
    set(core, LC_REGISTER_STATUS, 0);
    *flags = status & LC_STATUS_REFUSED ? LC_REFUSED : status >> LC_FLAGS_SHIFT;
    return true;
}

litecurve_status lc_start_wipe(litecurve_core *core, litecurve_status status) {
    if (was_reset(core)) {
        status = LITECURVE_CORE_FAULT;
        take_over(core); /* a key may have been written since */
    }
    lc_leave_field(core);
    set(core, LC_REGISTER_START, LC_PROGRAM_WIPE);
    return status;
}

litecurve_status lc_finish_wipe(litecurve_core *core, uint32_t flags, litecurve_status status) {
    core->cycles = get(core, LC_REGISTER_CYCLES);
    set(core, LC_REGISTER_CYCLES, 0);
    return flags == 0 && !was_reset(core) ? status : LITECURVE_CORE_FAULT;
}

static uint32_t await(litecurve_core *core) {
    uint32_t flags;
    while (!lc_has_ended(core, &flags)) {
        lc_sleep(core);
    }
    return flags;
}

static litecurve_status wipe(litecurve_core *core, litecurve_status status) {
    status = lc_start_wipe(core, status);
    return lc_finish_wipe(core, await(core), status);
}

/* A program in the ROM compares the scalar with the ROM's own fingerprint. */
static litecurve_status identify(litecurve_core *core) {
    lc_write_small(core, LC_PORT_UNIT, 1);
    set(core, LC_REGISTER_SCALAR, LC_FINGERPRINT);
    lc_set_parameter(core, LC_PARAMETER_SCALAR_TOP, LC_FINGERPRINT_BITS - 1);
    bool is_ours = lc_start_program(core, LC_PROGRAM_IDENTIFY) && await(core) == LC_FLAG_IDENTITY;
    return wipe(core, is_ours ? LITECURVE_OK : LITECURVE_WRONG_CORE);
}

litecurve_status litecurve_init(litecurve_core *core, volatile void *base, void (*sleep)(void *context),
                                void *context) {
    core->cycles = 0;
    core->registers = base;
    core->sleep = sleep;
    core->context = context;
    core->random = NULL;
    core->is_taken = false;
#if LC_TAKES_CHALLENGES
    core->commitments = 0;
#endif
    if (get(core, LC_REGISTER_MAGIC) != LC_MAGIC) {
        return LITECURVE_CORE_FAULT;
    }
    take_over(core);
    litecurve_status status = wipe(core, LITECURVE_OK);
    return status == LITECURVE_OK ? identify(core) : status;
}
