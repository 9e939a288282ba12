/* The commands that make, use and erase keys, but for signing. */
#include "link/commands.h"
#include "random/random.h"

int take_curve(command_call *call) {
    int status = kept_curves_find(&call->kept, call->body, call->left);
    if (status == LITECURVE_OK) {
        call->curve = kept_curves_use(call->kept);
        take(call, call->curve->description_bytes);
    }
    return status;
}

int take_key(command_call *call, key_slot **slot) {
    const uint8_t *handle = take(call, PROTOCOL_HANDLE_BYTES);
    *slot = slots_spare();
    int status = is_stored(handle) ? unseal(handle) : slots_find(slot, handle[0]);
    if (status != LITECURVE_OK) {
        return status;
    }
    call->curve = slots_curve(*slot);
    return memcmp((*slot)->id, handle + 1, PROTOCOL_ID_BYTES) == 0 ? LITECURVE_OK : STATUS_STALE_KEY;
}

static void reply_with_handle(command_call *call, const key_slot *slot) {
    *extend_reply(call, 1) = slots_number(slot);
    reply_with(call, slot->id, PROTOCOL_ID_BYTES);
}

int command_scalar_mult(command_call *call) {
    const uint8_t *options = take(call, 3);
    int status = take_curve(call);
    if (status != LITECURVE_OK) {
        return status;
    }
    const litecurve_curve *curve = call->curve;
    unsigned bits = (unsigned)options[1] << 8 | options[2];
    const uint8_t *scalar = take(call, (bits + 7) / 8), *element = take_rest(call, curve->element_bytes);
    if (scalar == NULL || element == NULL) {
        return STATUS_BAD_REQUEST;
    }
    return litecurve_scalar_mult(call->core, extend_reply(call, curve->element_bytes), curve, scalar, bits,
                                 element, (litecurve_method)options[0]);
}

const uint32_t *take_blinders(const command_call *call, size_t count) {
    return call->known_blinders != NULL ? call->known_blinders : random_take(count);
}

static bool blind(const command_call *call) {
    if (!LC_COUNTERMEASURES) {
        return true;
    }
    const uint32_t *random = take_blinders(call, litecurve_random_words(call->curve));
    litecurve_blind_next(call->core, random);
    return random != NULL;
}

/* The end of both kinds of exchange. */
static int agree(command_call *call, const uint8_t *private_key, const uint8_t *cofactor) {
    const litecurve_curve *curve = call->curve;
    const uint8_t *peer = take_rest(call, curve->element_bytes);
    if (private_key == NULL || *cofactor > 1 || peer == NULL) {
        return STATUS_BAD_REQUEST;
    }
    if (!blind(call)) {
        return STATUS_NOISE_FAILED;
    }
    return litecurve_raw_shared_secret(call->core, extend_reply(call, curve->secret_bytes), curve,
                                       private_key, peer, *cofactor);
}

int command_exchange_once(command_call *call) {
    const uint8_t *cofactor = take(call, 1);
    int status = take_curve(call);
    return status == LITECURVE_OK ? agree(call, take(call, call->curve->private_bytes), cofactor) : status;
}

int command_exchange(command_call *call) {
    key_slot *slot;
    int status = take_key(call, &slot);
    if (status != LITECURVE_OK) {
        return status;
    }
    return slot->usage & PROTOCOL_ONLY_SIGNS ? STATUS_WRONG_USAGE
                                             : agree(call, slot->private_key, take(call, 1));
}

int prepare_signing(command_call *call, litecurve_signing_key *key, const uint8_t *private_key) {
    const litecurve_curve *curve = call->curve;
    if (!LC_SIGNS || curve->signature_bytes == 0) {
        litecurve_wipe(key, sizeof *key);
        return LITECURVE_OK;
    }
    bool multiplies = curve->public_bytes != curve->element_bytes; /* as Ed25519 does */
    if (multiplies && !blind(call)) {
        return STATUS_NOISE_FAILED;
    }
    litecurve_status status = litecurve_prepare_signing_key(call->core, key, curve, private_key);
    call->preparing_cycles = call->core->cycles;
    call->core->cycles = 0;
    return status;
}

static bool are_options(uint8_t options) {
    uint8_t usage = options & (uint8_t)~PROTOCOL_OVERWRITE;
    return usage == 0 || usage == PROTOCOL_ONLY_SIGNS || usage == PROTOCOL_ONLY_DERIVES;
}

/* A slot's old key stays until the new one is known to be good. */
int make_key(command_call *call, bool generates, key_slot *slot) {
    const uint8_t *number = take(call, slot == NULL), *options = take(call, 1);
    int status = are_options(*options) ? take_curve(call) : STATUS_BAD_REQUEST;
    const litecurve_curve *curve = call->curve;
    if (status != LITECURVE_OK || curve->private_bytes == 0) {
        return status != LITECURVE_OK ? status : LITECURVE_NO_ORDER;
    }
    const uint8_t *given = take_rest(call, generates ? 0 : curve->private_bytes);
    if (given == NULL) {
        return STATUS_BAD_REQUEST;
    }
    status = slot == NULL ? slots_choose(&slot, *number, *options & PROTOCOL_OVERWRITE) : LITECURVE_OK;
    if (status != LITECURVE_OK) {
        return status;
    }
    uint8_t drawn[LITECURVE_MAX_PRIVATE_BYTES];
    const uint8_t *private_key = generates ? drawn : given;
    litecurve_signing_key signing_key;
    status = generates ? random_private_key(drawn, curve) : (int)litecurve_check_private(curve, given);
    if (status == LITECURVE_OK) {
        status = prepare_signing(call, &signing_key, private_key);
    }
    if (status == LITECURVE_OK) {
        slots_fill(slot, call->id, call->kept, private_key);
        slot->signing_key = signing_key;
        slot->has_signing_key = true;
        slot->usage = *options & (uint8_t)~PROTOCOL_OVERWRITE;
        reply_with_handle(call, slot);
    }
    litecurve_wipe(drawn, sizeof drawn);
    litecurve_wipe(&signing_key, sizeof signing_key);
    return status;
}

int command_import(command_call *call) { return make_key(call, false, NULL); }

int command_generate(command_call *call) { return make_key(call, true, NULL); }

int command_key(command_call *call) {
    key_slot *slot;
    int status = slots_find(&slot, *call->body);
    if (status == LITECURVE_OK) {
        reply_with_handle(call, slot);
        reply_with(call, slot->description, slot->description_bytes);
    }
    return status;
}

int reply_with_public_key(command_call *call, const uint8_t *private_key) {
    if (!blind(call)) {
        return STATUS_NOISE_FAILED;
    }
    uint8_t *public_key = extend_reply(call, call->curve->public_bytes);
    return litecurve_public_key(call->core, public_key, call->curve, private_key);
}

int command_public(command_call *call) {
    key_slot *slot;
    int status = take_key(call, &slot);
    return status == LITECURVE_OK ? reply_with_public_key(call, slot->private_key) : status;
}

int command_public_once(command_call *call) {
    int status = take_curve(call);
    if (status != LITECURVE_OK) {
        return status;
    }
    return call->left == call->curve->private_bytes ? reply_with_public_key(call, call->body)
                                                    : STATUS_BAD_REQUEST;
}

int command_usage(command_call *call) {
    key_slot *slot;
    int status = take_key(call, &slot);
    if (status == LITECURVE_OK) {
        *extend_reply(call, 1) = slot->usage;
    }
    return status;
}

/* A stored key is not unsealed, as it may be damaged. */
int command_erase(command_call *call) {
    if (is_stored(call->body)) {
        return erase_stored(call->body);
    }
    key_slot *slot;
    int status = take_key(call, &slot);
    return status == LITECURVE_OK ? slots_erase(slots_number(slot)) : status;
}

int command_erase_slot(command_call *call) { return slots_erase(*call->body); }

int command_tentative(command_call *call) {
    if (*call->body > 1) {
        return STATUS_BAD_REQUEST;
    }
    slots_set_tentative(*call->body);
    return LITECURVE_OK;
}
