#include "fields/presets.h"

#include "core/bus.h"
#include "core/number.h"

static void note(lc_presets *presets, unsigned offset, const uint32_t *words, size_t count, unsigned port) {
    unsigned run = presets->run_count++, used = presets->word_count;
    presets->word_count += (unsigned)count;
    if (lc_presets_fit(presets)) {
        presets->runs[run].address = (uint8_t)(offset / 4);
        presets->runs[run].count = (uint8_t)count;
        presets->runs[run].port = (uint8_t)port;
        lc_copy_words(presets->words + used, words, count);
    }
}

/* Words that are not written are zero, so those at either end are left out. */
void lc_preset_port(lc_presets *presets, unsigned port, unsigned first, const uint32_t *words, size_t count) {
    while (count > 1 && words[count - 1] == 0) {
        count--;
    }
    for (; count > 1 && words[0] == 0; count--) {
        words++;
        first++;
    }
    note(presets, LC_REGISTER_OPERAND + 4 * first, words, count, port);
}

void lc_preset_bit(lc_presets *presets, unsigned port, unsigned position) {
    uint32_t word = 1u << position % 32;
    lc_preset_port(presets, port, position / 32, &word, 1);
}

void lc_preset_scalar(lc_presets *presets, unsigned first, const uint32_t *words, size_t count) {
    note(presets, LC_REGISTER_SCALAR + 4 * first, words, count, LC_NO_PORT);
}

void lc_preset_parameter(lc_presets *presets, unsigned parameter, uint32_t value) {
    note(presets, LC_REGISTER_PARAMETER + 4 * parameter, &value, 1, LC_NO_PORT);
}
