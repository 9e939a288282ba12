// Data goes straight between the caller's memory and the socket, so no copy of a PIN or secret is left here.
#include "arguments.h"

#include <string.h>

#include "helper.h"

#define MAX_BYTES (1UL << 30)
#define MAX_ATTRIBUTES 1024

static bool bytes_are_sound(const void *data, CK_ULONG size) { return size <= (data ? MAX_BYTES : 0); }

// The only parameters whose pointers have to be followed.
static const CK_ECDH1_DERIVE_PARAMS *ecdh_parameters(const CK_MECHANISM *mechanism) {
    bool is_ecdh =
        mechanism->mechanism == CKM_ECDH1_DERIVE || mechanism->mechanism == CKM_ECDH1_COFACTOR_DERIVE;
    return is_ecdh && mechanism->ulParameterLen == sizeof(CK_ECDH1_DERIVE_PARAMS) ? mechanism->pParameter
                                                                                  : NULL;
}

static bool mechanism_is_sound(const CK_MECHANISM *mechanism) {
    if (!mechanism || !bytes_are_sound(mechanism->pParameter, mechanism->ulParameterLen))
        return false;
    const CK_ECDH1_DERIVE_PARAMS *ecdh = ecdh_parameters(mechanism);
    return !ecdh || (bytes_are_sound(ecdh->pSharedData, ecdh->ulSharedDataLen) &&
                     bytes_are_sound(ecdh->pPublicData, ecdh->ulPublicDataLen));
}

static bool attributes_are_sound(const struct argument *argument) {
    const CK_ATTRIBUTE *attributes = argument->data;
    if (argument->size > (attributes ? MAX_ATTRIBUTES : 0))
        return false;
    for (CK_ULONG i = 0; argument->kind == TEMPLATE && i < argument->size; i++)
        if (!bytes_are_sound(attributes[i].pValue, attributes[i].ulValueLen))
            return false;
    return true;
}

static bool is_sound(const struct argument *argument) {
    switch (argument->kind) {
    case BYTES:
        return bytes_are_sound(argument->data, argument->size);
    case MECHANISM:
        return mechanism_is_sound(argument->data);
    case TEMPLATE:
    case QUERY:
        return attributes_are_sound(argument);
    case OUTPUT:
        return argument->length != NULL;
    default:
        return true;
    }
}

bool arguments_are_sound(const struct argument *arguments, size_t total) {
    for (size_t i = 0; i < total; i++)
        if (!is_sound(&arguments[i]))
            return false;
    return true;
}

static bool send_number(CK_ULONG number) { return helper_send(&number, sizeof number); }

static bool send_bytes(const void *data, CK_ULONG size) {
    return send_number(size) && helper_send(data, size);
}

// Without a buffer, its length need not be initialised.
static bool send_room(const void *buffer, const CK_ULONG *length) {
    return send_number(buffer != NULL) && send_number(buffer ? *length : 0);
}

static bool send_mechanism(const CK_MECHANISM *mechanism) {
    const CK_ECDH1_DERIVE_PARAMS *ecdh = ecdh_parameters(mechanism);
    return send_number(mechanism->mechanism) && send_number(mechanism->ulParameterLen) &&
           send_number(ecdh != NULL) &&
           (!ecdh || (send_number(ecdh->kdf) && send_bytes(ecdh->pSharedData, ecdh->ulSharedDataLen) &&
                      send_bytes(ecdh->pPublicData, ecdh->ulPublicDataLen)));
}

static bool send_attributes(const struct argument *argument) {
    const CK_ATTRIBUTE *attributes = argument->data;
    bool sent = send_number(argument->size);
    for (CK_ULONG i = 0; sent && i < argument->size; i++) {
        const CK_ATTRIBUTE *each = &attributes[i];
        sent = send_number(each->type) &&
               (argument->kind == TEMPLATE ? send_bytes(each->pValue, each->ulValueLen)
                                           : send_room(each->pValue, &each->ulValueLen));
    }
    return sent;
}

static bool send_argument(const struct argument *argument) {
    switch (argument->kind) {
    case NUMBER:
        return send_number(argument->size);
    case BYTES:
        return send_bytes(argument->data, argument->size);
    case MECHANISM:
        return send_mechanism(argument->data);
    case OUTPUT:
        return send_room(argument->data, argument->length);
    default:
        return send_attributes(argument);
    }
}

static bool receive_output(void *buffer, size_t unit, CK_ULONG *length) {
    struct {
        CK_ULONG length, size;
    } output;
    if (!helper_receive(&output, sizeof output))
        return false;
    bool fits = !output.size || (buffer && output.size % unit == 0 && output.size / unit <= *length);
    if (!fits || !helper_receive(buffer, output.size))
        return false;
    *length = output.length;
    return true;
}

static bool receive_argument(const struct argument *argument) {
    if (argument->kind == OUTPUT)
        return receive_output(argument->data, argument->unit, argument->length);
    CK_ATTRIBUTE *attributes = argument->data;
    for (CK_ULONG i = 0; argument->kind == QUERY && i < argument->size; i++)
        if (!receive_output(attributes[i].pValue, 1, &attributes[i].ulValueLen))
            return false;
    return true;
}

bool arguments_exchange(const char *function, const struct argument *arguments, size_t total,
                        CK_RV *outcome) {
    bool well = send_bytes(function, strlen(function)) && send_number(total);
    for (size_t i = 0; well && i < total; i++)
        well = send_number(arguments[i].kind) && send_argument(&arguments[i]);
    well = well && helper_receive(outcome, sizeof *outcome);
    for (size_t i = 0; well && i < total; i++)
        well = receive_argument(&arguments[i]);
    return well;
}
