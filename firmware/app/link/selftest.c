#include "selftest.h"

#include "board/board.h"
#include "board/memory.h"
#include "link/commands.h"
#include "random/random.h"

/* A request, and the status and reply that it must get. They are spelled as runs of KNOWN_BYTES, in which a
 * curve or a key that several tests use stands only once. */
typedef struct {
    command_function *compute;
    uint8_t status, body_runs, reply_runs;
} known_answer;

typedef struct {
    uint16_t start, size;
} known_run;

#include "known_answers.h"

static const known_answer known_answers[SELFTEST_COUNT] = {KNOWN_ANSWERS};
static const uint32_t blinders[RANDOM_POOL_WORDS] = {KNOWN_BLINDERS};
static const known_run runs[] = {KNOWN_RUNS};
static const uint8_t no_id[PROTOCOL_ID_BYTES];
static bool passed;

/* Returns how many bytes the next `count` runs have. */
static size_t spell(uint8_t *bytes, const known_run **next, unsigned count) {
    size_t size = 0;
    for (; count > 0; count--, ++*next) {
        memcpy(bytes + size, &KNOWN_BYTES[(*next)->start], (*next)->size);
        size += (*next)->size;
    }
    return size;
}

void selftest_run(litecurve_core *core, uint8_t outcomes[SELFTEST_COUNT]) {
    bool all = true;
    uint32_t cycles = 0;
    const known_run *next = runs;
#if LC_TAKES_CHALLENGES /* a nonce depends on this count, which must go on afterwards */
    uint32_t commitments = core->commitments;
    core->commitments = 0;
#endif
    for (size_t i = 0; i < SELFTEST_COUNT; i++) {
        const known_answer *test = &known_answers[i];
        uint8_t bytes[KNOWN_MOST_BYTES],
            reply[LARGER(LITECURVE_MAX_ELEMENT_BYTES, LITECURVE_MAX_SIGNATURE_BYTES)];
        command_call call = {
            .core = core, .known_blinders = blinders, .id = no_id, .body = bytes, .reply = reply};
        call.left = spell(bytes, &next, test->body_runs);
        core->cycles = 0;
        int status = test->compute(&call);
        size_t size = spell(bytes, &next, test->reply_runs);
        outcomes[i] = status == test->status && memcmp(reply, bytes, size) == 0;
        all = all && outcomes[i];
        cycles += call.preparing_cycles + core->cycles;
    }
#if LC_TAKES_CHALLENGES
    core->commitments = commitments;
#endif
    core->cycles = cycles;
    passed = all;
    board_show_selftest(passed);
}

bool selftest_passed(void) { return passed; }
