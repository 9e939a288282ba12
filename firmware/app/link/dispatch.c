#include "dispatch.h"

#include "board/board.h"
#include "keys/slots.h"
#include "link/frame.h"
#include "link/lasting.h"
#include "link/selftest.h"
#include "link/signatures.h"
#include "random/blinders.h"
#include "random/noise.h"
#include "random/random.h"

_Static_assert(NOISE_BYTES <= COMMAND_MAX_REPLY_BYTES, "a window of samples must fit a reply");

static int hello(command_call *call) {
    const uint8_t *entropy = take_rest(call, PROTOCOL_ENTROPY_BYTES);
    if (entropy == NULL) {
        return STATUS_BAD_REQUEST;
    }
    slots_drop_tentative();
    random_add_host_entropy(entropy);
    blinders_add_host_entropy(entropy);
    call->describes_device = true;
    return LITECURVE_OK;
}

static int state(command_call *call) {
    *extend_reply(call, 1) = selftest_passed();
    for (uint8_t number = 0; number < SLOT_COUNT; number++) {
        key_slot *slot;
        *extend_reply(call, 1) = slots_find(&slot, number) == LITECURVE_OK;
    }
    return LITECURVE_OK;
}

static int selftest(command_call *call) {
    selftest_run(call->core, extend_reply(call, SELFTEST_COUNT));
    return LITECURVE_OK;
}

/* These samples go to the host and nowhere else: not to a generator, and not to the health tests. */
static int noise(command_call *call) {
    board_sample_noise(extend_reply(call, NOISE_BYTES), NOISE_BYTES);
    return LITECURVE_OK;
}

/* The rate changes only after the reply, so link.c does that. */
static int rate(command_call *call) {
    const uint8_t *raises = take_rest(call, 1);
    if (raises == NULL || *raises > 1) {
        return STATUS_BAD_REQUEST;
    }
    frame_put_number(extend_reply(call, FRAME_NUMBER_BYTES), board_high_baudrate());
    *extend_reply(call, 1) = board_rate_is_high();
    return LITECURVE_OK;
}

static int tentative(command_call *call) {
    const uint8_t *begins = take_rest(call, 1);
    if (begins == NULL || *begins > 1) {
        return STATUS_BAD_REQUEST;
    }
    slots_set_tentative(*begins);
    return LITECURVE_OK;
}

int dispatch(command_call *call, uint8_t code) {
    /* A host may try the high rate again between two parts of a message. */
    if (code != COMMAND_MORE && code != COMMAND_RATE) {
        signatures_abandon(call->core);
    }
    if (lasting_is_meant(call, code)) {
        return lasting_run(call, code);
    }
    if (code == COMMAND_EXCHANGE && selftest_passed()) { /* the shortest way, as its cycles count most */
        return command_compute(call, code);
    }
    switch (code) {
    case COMMAND_HELLO:
        return hello(call);
    case COMMAND_STATE:
        return call->left == 0 ? state(call) : STATUS_BAD_REQUEST;
    case COMMAND_SELFTEST:
        return call->left == 0 ? selftest(call) : STATUS_BAD_REQUEST;
    case COMMAND_NOISE:
        return call->left == 0 ? noise(call) : STATUS_BAD_REQUEST;
    case COMMAND_RATE:
        return rate(call);
    case COMMAND_KEY:
        return command_describe_key(call);
    case COMMAND_USAGE:
        return command_usage(call);
    case COMMAND_ERASE:
        return command_erase(call);
    case COMMAND_ERASE_SLOT:
        return call->left == 1 ? slots_erase(*call->body) : STATUS_BAD_REQUEST;
    case COMMAND_TENTATIVE:
        return tentative(call);
    default:
        return selftest_passed() ? command_sign_or_compute(call, code) : STATUS_SELFTEST_FAILED;
    }
}
