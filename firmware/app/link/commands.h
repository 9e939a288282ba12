/* The commands that work on curves and keys. Each returns a litecurve_status, or one of the link's own. */
#ifndef COMMANDS_H
#define COMMANDS_H

#include "keys/slots.h"
#include "link/call.h"
#include "protocol.h"

#define COMMAND_HANDLE_BYTES (1u + PROTOCOL_ID_BYTES)
#define COMMAND_KEY_REPLY_BYTES (COMMAND_HANDLE_BYTES + LITECURVE_MAX_CURVE_BYTES)

/* Runs a command that computes or makes a key. The self-test calls this too, so it does not ask for a pass.
 */
int command_compute(command_call *call, uint8_t code);
int command_describe_key(command_call *call);
/* For the self-test alone: the public key of the curve and the private key in the body. */
int command_public_once(command_call *call);
int command_usage(command_call *call);
int command_erase(command_call *call);

/* Parts of commands. */
int command_take_curve(command_call *call, litecurve_curve *curve);
int command_take_key(command_call *call, key_slot **slot);
/* Replies with the handle. Without a `slot`, the request begins with the number of one. */
int command_new_key(command_call *call, bool generate, key_slot *slot);
int command_publish(command_call *call, const litecurve_curve *curve, const uint8_t *private_key);
/* `count` random words, or NULL if the noise source has failed. */
const uint32_t *command_blinders(const command_call *call, size_t count);
/* Gives zeros on a curve that does not sign. */
int command_prepare_signing(command_call *call, litecurve_signing_key *key, const litecurve_curve *curve,
                            const uint8_t *private_key);

#endif
