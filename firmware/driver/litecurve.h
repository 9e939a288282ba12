/* Key agreement and signatures on the LiteCurve coprocessor. It needs no libc, heap or globals.
 *
 * Numbers are big-endian and of fixed length. An element is a public key: `04 x y`, `04 u1 u0 v1 v0`,
 * `05 0 u0 0 v0`, or the 32 bytes of RFC 7748. On Ed25519 it is `04 x y`, and a public key has the 32 bytes
 * of RFC 8032. The identity, which only litecurve_scalar_mult takes and gives, is all zeros. Every call
 * validates its inputs, and leaves the core wiped. Outputs are valid only with LITECURVE_OK. A core takes one
 * call at a time. */
#ifndef LITECURVE_H
#define LITECURVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "litecurve_private.h"
#include "litecurve_profile.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    LITECURVE_OK = 0,
    LITECURVE_BAD_CURVE = 1,
    LITECURVE_UNSUPPORTED = 2,
    LITECURVE_NO_ORDER = 3,
    LITECURVE_BAD_SCALAR = 4,
    LITECURVE_BAD_ENCODING = 5,
    LITECURVE_OUT_OF_RANGE = 6,
    LITECURVE_NOT_ON_CURVE = 7,
    LITECURVE_NOT_IN_SUBGROUP = 8,
    LITECURVE_IDENTITY = 9,
    LITECURVE_CORE_FAULT = 10,
    LITECURVE_WRONG_CORE = 11, /* the core is of another profile or version than this driver */
    LITECURVE_NO_RANDOM = 12,  /* litecurve_blind_next gave no numbers, or the random function failed */
    LITECURVE_PENDING = 13,    /* the call has not ended yet */
    LITECURVE_CORE_TAKEN = 14, /* another call has not ended yet */
    LITECURVE_BAD_SIGNATURE = 15,
    LITECURVE_WANTS_MESSAGE = 16,
    LITECURVE_MESSAGE_CHANGED = 17,
} litecurve_status;

typedef enum {
    LITECURVE_PRIME = 1,
    LITECURVE_BINARY = 2,
    LITECURVE_PRIME_GENUS2 = 3,
    LITECURVE_BINARY_GENUS2 = 4,
    LITECURVE_MONTGOMERY = 5,
    LITECURVE_EDWARDS = 6,
    LITECURVE_QDSA = 7,
    LITECURVE_GENERAL_BINARY_GENUS2 = 8,
} litecurve_family;

/* litecurve_profile.h names a profile's further methods, which exist for comparison. */
typedef enum {
    /* Constant time, and then a complete one if that meets a special case. */
    LITECURVE_METHOD_DEFAULT = LC_METHOD_DEFAULT,
    /* The complete one at once, where the family has it. */
    LITECURVE_METHOD_COMPLETE = LC_METHOD_COMPLETE,
} litecurve_method;

typedef struct {
    uint32_t cycles; /* what the core spent on the last call */
    /* The rest is private. */
    volatile uint32_t *registers;
    void (*sleep)(void *context);
    void *context;
    const uint32_t *random;
#if LC_TAKES_CHALLENGES
    uint32_t commitments; /* since litecurve_init */
#endif
    uint8_t tabulated[LC_TABULATED_BYTES]; /* the descriptions of the curves whose tables the core keeps */
    bool is_taken;
} litecurve_core;

/* A curve, prepared for the core. Its description must outlive it; reference.md has the format. */
typedef struct {
    size_t description_bytes;
    size_t element_bytes;
    size_t secret_bytes;
    size_t private_bytes; /* 0 if the order is unknown */
    unsigned private_bits;
    litecurve_family family;
    size_t public_bytes;    /* element_bytes, but 32 on Ed25519 */
    size_t signature_bytes; /* 0 if the curve does not sign on this core */
    /* The rest is private. */
    const struct lc_family *traits;
    unsigned blinding_bits;
    bool is_binary;
    uint8_t spare_bits;    /* at the top of a private key's first byte, and zero in every key */
    uint16_t change_bytes; /* at the description's end */
    size_t field_bytes, key_words, order_bytes, cofactor_bytes;
    const uint32_t *surface;
    const uint8_t *description, *modulus, *coefficients, *generator, *order, *cofactor;
    uint32_t p[LC_PRIME_WORDS], n[LC_KEY_WORDS];
    lc_field field;
#if LC_SIGNS
    lc_field order_field; /* the integers modulo n */
#endif
} litecurve_curve;

/* A call that does not block. It is all private, and holds secrets until it has ended. */
typedef struct litecurve_call {
    litecurve_status (*algorithm)(struct litecurve_call *call);
    void (*forget)(struct litecurve_call *call); /* wipes further secrets at the end, or NULL */
    litecurve_core *core;                        /* NULL once the call has ended */
    const litecurve_curve *curve;
    const uint32_t *random;
    const uint8_t *input;
    uint8_t *output;
    size_t output_bytes; /* that a failure wipes */
    litecurve_status status;
    litecurve_status if_rejected; /* what it means if the last program rejects its input */
    uint32_t flags;               /* of that program, once it has ended */
    bool is_running, is_closing, times_cofactor, is_odd;
    bool is_repeat;    /* of a multiplication that has no fallback, and so takes the fallback's blinder */
    uint32_t awaiting; /* where each suspended function waits, the outermost in the lowest byte */
    const struct lc_method *method;
    lc_scalar scalar;
    size_t key_words;
    uint32_t key[LC_MAX_SCALAR_WORDS], factor[LC_KEY_WORDS + 1];
    lc_recoded recoded;
    lc_element element, other;
} litecurve_call;

/* A private key, prepared for signing. It is all private and secret: wipe it after use. */
typedef struct {
    uint32_t scalar[LC_SIGNS ? LC_PRIME_WORDS : 1];
    uint8_t prefix[LC_ED25519_BYTES], public_key[LC_ED25519_BYTES];
    uint32_t checksum; /* of the three, against a fault while the key is kept */
} litecurve_signing_key;

/* A signature or a verification that does not block. Poll its `call`; the rest is private. */
typedef struct {
    litecurve_call call;
    const uint8_t *message, *signature;
    size_t size, unread;
    bool is_cancelled, lacks_table, is_negated;
    uint8_t attempt, hash_count;
    uint32_t checksum;
    uint32_t numbers[LC_NUMBERS][LC_PRIME_WORDS];
    uint8_t prefix[LC_ED25519_BYTES], public_key[LC_ED25519_BYTES], commitment[LC_ED25519_BYTES];
    uint32_t random[LC_SIGNING_WORDS]; /* for the nonce, the blinder modulo n, and each multiplication */
    lc_sha512 hashes[LC_HASHES];
    const lc_field *order; /* the curve's order_field, or `order_again` */
    lc_field order_again;
} litecurve_signature_call;

/* On qDSA this driver works with whole divisors, and leaves the hashes and the 32-byte encoding to you:
 *
 * - A private key is the second half of SHAKE128(seed, 64). A public key and a secret are elements.
 * - A signature is an element R and a number s. The challenge e is the hash of R, the public key and the
 *   message, from 1 to n - 1. litecurve_verify takes it as its `message`.
 * - Sign with litecurve_start_sign, and a digest of the message, which only goes into the nonce. When
 *   the poll gives LITECURVE_WANTS_MESSAGE, `signature` has R. Give e with one litecurve_give. */
#define LITECURVE_CHALLENGE_BYTES 32u

/* Fills `bytes` with secret random ones, and returns 0. Anything else is a failure. */
typedef int litecurve_random(void *context, uint8_t *bytes, size_t size);

/* Finds and wipes the core at `base`, and checks that it is the one that this driver was made for. While a
 * program runs, the driver calls `sleep`, which should return once the core's interrupt line is high, or
 * sooner. If it is NULL the driver polls; keep the line masked.
 *
 * A reset of the core alone, as after a fault, fails the call in progress with LITECURVE_CORE_FAULT, and the
 * next call works. It raises no interrupt, so `sleep` must also return after a while. */
litecurve_status litecurve_init(litecurve_core *core, volatile void *base, void (*sleep)(void *context),
                                void *context);

/* Reads the description at the start of `size` bytes. It checks form and ranges, not that the curve is sound.
 * It also works out all that the core needs of the curve, so keep the result for further calls. */
litecurve_status litecurve_parse_curve(litecurve_curve *curve, const uint8_t *description, size_t size);

/* Whether `private_key` lies from 1 to n - 1, in constant time. On X25519, Ed25519 and qDSA any 32 bytes do.
 */
litecurve_status litecurve_check_private(const litecurve_curve *curve, const uint8_t *private_key);

/* Draws a key of private_bytes, each as likely as any other. It needs no core. */
litecurve_status litecurve_generate_private(uint8_t *private_key, const litecurve_curve *curve,
                                            litecurve_random *random, void *context);

/* Gives the next call its random numbers: litecurve_random_words of them, fresh and secret, which must
 * outlive it. A call on a private key blinds the key and the coordinates with them. Without them it fails
 * with LITECURVE_NO_RANDOM, unless the profile was built with countermeasures=off. A call that is running
 * keeps its own, and one that fails with LITECURVE_CORE_TAKEN takes none. */
void litecurve_blind_next(litecurve_core *core, const uint32_t *random);
/* At most LITECURVE_MAX_RANDOM_WORDS, and 0 if the order is unknown. */
size_t litecurve_random_words(const litecurve_curve *curve);

/* `public_key` gets public_bytes. The first call on a curve may take longer: some profiles then make a
 * table, and keep it until another curve of the same family needs one. The table holds no secret. */
litecurve_status litecurve_public_key(litecurve_core *core, uint8_t *public_key, const litecurve_curve *curve,
                                      const uint8_t *private_key);

/* `secret` gets secret_bytes, which must pass through a KDF before use. The peer's range, curve equation and
 * subgroup are checked. `times_cofactor` gives NIST's ECC CDH; X25519 ignores it, as its keys are clamped. */
litecurve_status litecurve_raw_shared_secret(litecurve_core *core, uint8_t *secret,
                                             const litecurve_curve *curve, const uint8_t *private_key,
                                             const uint8_t *peer, bool times_cofactor);

/* `result` gets [scalar]element, for any element on the curve. `scalar` has (bits + 7) / 8 bytes. */
litecurve_status litecurve_scalar_mult(litecurve_core *core, uint8_t *result, const litecurve_curve *curve,
                                       const uint8_t *scalar, unsigned bits, const uint8_t *element,
                                       litecurve_method method);

/* `element` gets the `04 x y` of `02 x` or `03 x`, which has secret_bytes + 1 bytes. For prime Weierstrass
 * curves only. Its time depends on x. */
litecurve_status litecurve_decompress(litecurve_core *core, uint8_t *element, const litecurve_curve *curve,
                                      const uint8_t *compressed);

/* On Ed25519 it finds the public key, so call litecurve_blind_next first. On other curves it needs no core.
 */
litecurve_status litecurve_prepare_signing_key(litecurve_core *core, litecurve_signing_key *key,
                                               const litecurve_curve *curve, const uint8_t *private_key);

/* `signature` gets signature_bytes: ECDSA's r and its low s, below n / 2, or the 64 bytes of RFC 8032. For
 * ECDSA, `message` is the digest. Ed25519 reads the message several times, so it must not change meanwhile:
 * that could give the key away. `random` is called once, for the blinding and for ECDSA's nonce. */
litecurve_status litecurve_sign(litecurve_core *core, uint8_t *signature, const litecurve_curve *curve,
                                const litecurve_signing_key *key, const uint8_t *message, size_t size,
                                litecurve_random *random, void *context);

/* Only LITECURVE_OK means that the signature is valid. A bad public key gets the status that a peer's would.
 */
litecurve_status litecurve_verify(litecurve_core *core, const litecurve_curve *curve,
                                  const uint8_t *public_key, const uint8_t *signature, const uint8_t *message,
                                  size_t size);

/* The same calls without blocking. Start one, and poll it until that gives anything but LITECURVE_PENDING:
 * whenever you like, or when the interrupt line rises. Neither calls `sleep`. The inputs are read at the
 * start. The call, the core, the curve, the output and the random numbers must stay in place until the end.
 */
void litecurve_start_public_key(litecurve_call *call, litecurve_core *core, uint8_t *public_key,
                                const litecurve_curve *curve, const uint8_t *private_key);
void litecurve_start_raw_shared_secret(litecurve_call *call, litecurve_core *core, uint8_t *secret,
                                       const litecurve_curve *curve, const uint8_t *private_key,
                                       const uint8_t *peer, bool times_cofactor);
void litecurve_start_scalar_mult(litecurve_call *call, litecurve_core *core, uint8_t *result,
                                 const litecurve_curve *curve, const uint8_t *scalar, unsigned bits,
                                 const uint8_t *element, litecurve_method method);
void litecurve_start_decompress(litecurve_call *call, litecurve_core *core, uint8_t *element,
                                const litecurve_curve *curve, const uint8_t *compressed);
litecurve_status litecurve_poll(litecurve_call *call);

/* An Ed25519 message must stay in place too, unless `message` is NULL. The poll then gives
 * LITECURVE_WANTS_MESSAGE until litecurve_give has had all `size` bytes, in parts of any length. Signing
 * wants them twice, and ends with LITECURVE_MESSAGE_CHANGED unless they were the same. So does a call that
 * gets a part which is too long, or that is cancelled while it wants one. Poll it to its end all the same. */
void litecurve_start_sign(litecurve_signature_call *call, litecurve_core *core, uint8_t *signature,
                          const litecurve_curve *curve, const litecurve_signing_key *key,
                          const uint8_t *message, size_t size, litecurve_random *random, void *context);
void litecurve_start_verify(litecurve_signature_call *call, litecurve_core *core,
                            const litecurve_curve *curve, const uint8_t *public_key, const uint8_t *signature,
                            const uint8_t *message, size_t size);
void litecurve_give(litecurve_signature_call *call, const uint8_t *part, size_t size);
void litecurve_cancel(litecurve_signature_call *call);

/* Zeroes memory in a way that the compiler keeps. */
void litecurve_wipe(void *secret, size_t size);

#ifdef __cplusplus
}
#endif

#endif
