/* What a curve gives the core: noted once, when it is parsed, and written in every call. */
#ifndef LITECURVE_PRESETS_H
#define LITECURVE_PRESETS_H

#include "litecurve.h"

/* Each notes a write of public values. `first` is the word at which they begin. */
void lc_preset_port(lc_presets *presets, unsigned port, unsigned first, const uint32_t *words, size_t count);
void lc_preset_bit(lc_presets *presets, unsigned port, unsigned position);
void lc_preset_scalar(lc_presets *presets, unsigned first, const uint32_t *words, size_t count);
void lc_preset_parameter(lc_presets *presets, unsigned parameter, uint32_t value);

static inline void lc_clear_presets(lc_presets *presets) { presets->run_count = presets->word_count = 0; }

/* False if a write found no room. The profile's header sets how much there is. */
static inline bool lc_presets_fit(const lc_presets *presets) {
    return presets->run_count <= LC_PRESET_RUNS && presets->word_count <= LC_PRESET_WORDS;
}

#endif
