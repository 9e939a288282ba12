/* The core's registers and ports. */
#ifndef LITECURVE_BUS_H
#define LITECURVE_BUS_H

#include "litecurve.h"
#include "litecurve_core.h"

#define LC_MAX_WORDS ((LC_OPERAND_BITS + 31) / 32 + 1) /* an operand, and a word to work in */

#define LC_NO_PORT LC_PORT_ZERO /* which is never written */

/* Tests put a simulated core behind these. */
#ifndef LC_READ
#define LC_READ(address) (*(address))
#define LC_WRITE(address, value) (*(address) = (value))
#endif

static inline volatile uint32_t *lc_register(const litecurve_core *core, unsigned offset) {
    return core->registers + offset / 4;
}

static inline void lc_set_parameter(litecurve_core *core, unsigned parameter, uint32_t value) {
    LC_WRITE(lc_register(core, LC_REGISTER_PARAMETER) + parameter, value);
}

/* LC_ONLY_FIELD_BITS is zero unless the core is built for one field, and needs to be told nothing of it. */
static inline size_t lc_words_of(const lc_field *field) {
    return LC_ONLY_FIELD_BITS ? (LC_ONLY_FIELD_BITS + 31u) / 32u : field->words;
}

/* Before the wipe, whose time then owes nothing to the field. */
static inline void lc_leave_field(litecurve_core *core) {
    if (!LC_ONLY_FIELD_BITS) {
        lc_set_parameter(core, LC_PARAMETER_FIELD_BITS, 0);
        lc_set_parameter(core, LC_PARAMETER_SPECIAL_FIELD, 0);
    }
}

/* `count` numbers of the field's words, and ports that follow each other. No count here may be zero. */
void lc_write_ports(litecurve_core *core, const lc_field *field, unsigned port, const uint32_t *words,
                    unsigned count);
/* The same for a prime field, and numbers that are padded to the widest. It is twice as quick. */
void lc_write_padded(litecurve_core *core, unsigned port, const uint32_t *words, unsigned count);
/* It keeps no bit that a number's bytes would lose. */
void lc_read_ports(litecurve_core *core, const lc_field *field, unsigned port, uint32_t *words,
                   unsigned count);
void lc_write_small(litecurve_core *core, unsigned port, uint32_t value);
void lc_write_scalar(litecurve_core *core, unsigned first, const uint32_t *words, size_t count);
void lc_write_presets(litecurve_core *core, const lc_presets *presets);

/* The combs' tables will be made again: after a fault, or if the core may hold others. */
void lc_forget_tables(litecurve_core *core);

/* Begins a call. A reset before this does no harm, and one after it fails the call. */
void lc_begin(litecurve_core *core);

/* False if the core was reset. */
bool lc_start_program(litecurve_core *core, unsigned program);
/* For a program that did start. Once it has ended, this gives its flags, or LC_REFUSED. */
bool lc_has_ended(litecurve_core *core, uint32_t *flags);
#define LC_REFUSED UINT32_MAX

static inline void lc_sleep(const litecurve_core *core) {
    if (core->sleep != NULL) {
        core->sleep(core->context);
    }
}

/* These two end a call: they wipe the core, and take its cycle count. Each returns `status` unless the core
 * has failed. */
litecurve_status lc_start_wipe(litecurve_core *core, litecurve_status status);
litecurve_status lc_finish_wipe(litecurve_core *core, uint32_t flags, litecurve_status status);

#endif
