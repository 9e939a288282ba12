/* The commands about the device itself, and about the connection. */
#include "board/board.h"
#include "keys/logins.h"
#include "link/commands.h"
#include "link/frame.h"
#include "link/selftest.h"
#include "random/noise.h"
#include "random/random.h"

_Static_assert(NOISE_BYTES <= COMMAND_MAX_REPLY_BYTES, "a window of samples must fit a reply");

static enum { NO_CONNECTION_YET, FIRST_CONNECTION, LATER } since_power_on;

bool is_just_after_power_on(void) { return since_power_on == FIRST_CONNECTION && board_has_just_started(); }

int command_hello(command_call *call) {
    since_power_on = since_power_on == NO_CONNECTION_YET ? FIRST_CONNECTION : LATER;
    slots_drop_tentative();
    random_add_host_entropy(call->body);
    call->describes_device = true;
    return LITECURVE_OK;
}

/* Like any request, it also takes the place of the last reply, which may have held a secret. */
int command_goodbye(command_call *call) {
    since_power_on = LATER;
    if (call->is_logged_in) {
        logins_end_latest();
    }
    return LITECURVE_OK;
}

int command_state(command_call *call) {
    *extend_reply(call, 1) = selftest_passed();
    for (uint8_t number = 0; number < SLOT_COUNT; number++) {
        key_slot *slot;
        *extend_reply(call, 1) = slots_find(&slot, number) == LITECURVE_OK;
    }
    return LITECURVE_OK;
}

int command_selftest(command_call *call) {
    selftest_run(call->core, extend_reply(call, SELFTEST_COUNT));
    return LITECURVE_OK;
}

/* These samples go to the host and nowhere else: not to a generator, and not to the health tests. */
int command_noise(command_call *call) {
    board_sample_noise(extend_reply(call, NOISE_BYTES), NOISE_BYTES);
    return LITECURVE_OK;
}

/* The rate changes only after the reply, so link.c does that. */
int command_rate(command_call *call) {
    frame_put_number(extend_reply(call, FRAME_NUMBER_BYTES), board_high_baudrate());
    *extend_reply(call, 1) = board_rate_is_high();
    return *call->body > 1 ? STATUS_BAD_REQUEST : LITECURVE_OK;
}
