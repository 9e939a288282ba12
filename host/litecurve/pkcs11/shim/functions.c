// PKCS#11's functions. Each says what its arguments are, and its namesake in Python does the work.
#include "library.h"

#define FORWARD(...)                                                                                         \
    library_call(__func__, (struct argument[]){__VA_ARGS__},                                                 \
                 sizeof(struct argument[]){__VA_ARGS__} / sizeof(struct argument))

CK_RV C_Initialize(void *options) { return library_initialize(options); }

CK_RV C_Finalize(void *reserved) { return reserved ? CKR_ARGUMENTS_BAD : library_finalize(); }

CK_RV C_GetInfo(CK_INFO *info) { return FORWARD(OUT_ONE(info)); }

CK_RV C_GetSlotList(CK_BBOOL with_token, CK_SLOT_ID *slots, CK_ULONG *total) {
    return FORWARD(IN_NUMBER(with_token), OUT_LIST(slots, total));
}

CK_RV C_GetSlotInfo(CK_SLOT_ID slot, CK_SLOT_INFO *info) { return FORWARD(IN_NUMBER(slot), OUT_ONE(info)); }

CK_RV C_GetTokenInfo(CK_SLOT_ID slot, CK_TOKEN_INFO *info) { return FORWARD(IN_NUMBER(slot), OUT_ONE(info)); }

CK_RV C_GetMechanismList(CK_SLOT_ID slot, CK_MECHANISM_TYPE *types, CK_ULONG *total) {
    return FORWARD(IN_NUMBER(slot), OUT_LIST(types, total));
}

CK_RV C_GetMechanismInfo(CK_SLOT_ID slot, CK_MECHANISM_TYPE type, CK_MECHANISM_INFO *info) {
    return FORWARD(IN_NUMBER(slot), IN_NUMBER(type), OUT_ONE(info));
}

CK_RV C_OpenSession(CK_SLOT_ID slot, CK_FLAGS flags, void *context, CK_NOTIFY notify,
                    CK_SESSION_HANDLE *session) {
    (void)context, (void)notify;
    return FORWARD(IN_NUMBER(slot), IN_NUMBER(flags), OUT_ONE(session));
}

CK_RV C_CloseSession(CK_SESSION_HANDLE session) { return FORWARD(IN_NUMBER(session)); }

CK_RV C_CloseAllSessions(CK_SLOT_ID slot) { return FORWARD(IN_NUMBER(slot)); }

CK_RV C_GetSessionInfo(CK_SESSION_HANDLE session, CK_SESSION_INFO *info) {
    return FORWARD(IN_NUMBER(session), OUT_ONE(info));
}

CK_RV C_Login(CK_SESSION_HANDLE session, CK_USER_TYPE user, CK_UTF8CHAR *pin, CK_ULONG size) {
    return FORWARD(IN_NUMBER(session), IN_NUMBER(user), IN_BYTES(pin, size));
}

CK_RV C_Logout(CK_SESSION_HANDLE session) { return FORWARD(IN_NUMBER(session)); }

CK_RV C_SetPIN(CK_SESSION_HANDLE session, CK_UTF8CHAR *old_pin, CK_ULONG old_size, CK_UTF8CHAR *new_pin,
               CK_ULONG new_size) {
    return FORWARD(IN_NUMBER(session), IN_BYTES(old_pin, old_size), IN_BYTES(new_pin, new_size));
}

CK_RV C_GetAttributeValue(CK_SESSION_HANDLE session, CK_OBJECT_HANDLE object, CK_ATTRIBUTE *attributes,
                          CK_ULONG total) {
    return FORWARD(IN_NUMBER(session), IN_NUMBER(object), OUT_TEMPLATE(attributes, total));
}

CK_RV C_FindObjectsInit(CK_SESSION_HANDLE session, CK_ATTRIBUTE *attributes, CK_ULONG total) {
    return FORWARD(IN_NUMBER(session), IN_TEMPLATE(attributes, total));
}

CK_RV C_FindObjects(CK_SESSION_HANDLE session, CK_OBJECT_HANDLE *objects, CK_ULONG room, CK_ULONG *found) {
    return FORWARD(IN_NUMBER(session), OUT_LIST(objects, objects ? &room : NULL), OUT_ONE(found));
}

CK_RV C_FindObjectsFinal(CK_SESSION_HANDLE session) { return FORWARD(IN_NUMBER(session)); }

CK_RV C_SetAttributeValue(CK_SESSION_HANDLE session, CK_OBJECT_HANDLE object, CK_ATTRIBUTE *attributes,
                          CK_ULONG total) {
    return FORWARD(IN_NUMBER(session), IN_NUMBER(object), IN_TEMPLATE(attributes, total));
}

CK_RV C_GetObjectSize(CK_SESSION_HANDLE session, CK_OBJECT_HANDLE object, CK_ULONG *size) {
    return FORWARD(IN_NUMBER(session), IN_NUMBER(object), OUT_ONE(size));
}

CK_RV C_CreateObject(CK_SESSION_HANDLE session, CK_ATTRIBUTE *attributes, CK_ULONG total,
                     CK_OBJECT_HANDLE *object) {
    return FORWARD(IN_NUMBER(session), IN_TEMPLATE(attributes, total), OUT_ONE(object));
}

CK_RV C_DestroyObject(CK_SESSION_HANDLE session, CK_OBJECT_HANDLE object) {
    return FORWARD(IN_NUMBER(session), IN_NUMBER(object));
}

CK_RV C_GenerateKeyPair(CK_SESSION_HANDLE session, CK_MECHANISM *mechanism, CK_ATTRIBUTE *public_attributes,
                        CK_ULONG public_total, CK_ATTRIBUTE *private_attributes, CK_ULONG private_total,
                        CK_OBJECT_HANDLE *public_key, CK_OBJECT_HANDLE *private_key) {
    return FORWARD(IN_NUMBER(session), IN_MECHANISM(mechanism), IN_TEMPLATE(public_attributes, public_total),
                   IN_TEMPLATE(private_attributes, private_total), OUT_ONE(public_key), OUT_ONE(private_key));
}

CK_RV C_DeriveKey(CK_SESSION_HANDLE session, CK_MECHANISM *mechanism, CK_OBJECT_HANDLE key,
                  CK_ATTRIBUTE *attributes, CK_ULONG total, CK_OBJECT_HANDLE *secret) {
    return FORWARD(IN_NUMBER(session), IN_MECHANISM(mechanism), IN_NUMBER(key),
                   IN_TEMPLATE(attributes, total), OUT_ONE(secret));
}

CK_RV C_SignInit(CK_SESSION_HANDLE session, CK_MECHANISM *mechanism, CK_OBJECT_HANDLE key) {
    return FORWARD(IN_NUMBER(session), IN_MECHANISM(mechanism), IN_NUMBER(key));
}

CK_RV C_Sign(CK_SESSION_HANDLE session, CK_BYTE *data, CK_ULONG size, CK_BYTE *signature, CK_ULONG *length) {
    return FORWARD(IN_NUMBER(session), IN_BYTES(data, size), OUT_LIST(signature, length));
}

CK_RV C_SignUpdate(CK_SESSION_HANDLE session, CK_BYTE *data, CK_ULONG size) {
    return FORWARD(IN_NUMBER(session), IN_BYTES(data, size));
}

CK_RV C_SignFinal(CK_SESSION_HANDLE session, CK_BYTE *signature, CK_ULONG *length) {
    return FORWARD(IN_NUMBER(session), OUT_LIST(signature, length));
}

CK_RV C_VerifyInit(CK_SESSION_HANDLE session, CK_MECHANISM *mechanism, CK_OBJECT_HANDLE key) {
    return FORWARD(IN_NUMBER(session), IN_MECHANISM(mechanism), IN_NUMBER(key));
}

CK_RV C_Verify(CK_SESSION_HANDLE session, CK_BYTE *data, CK_ULONG size, CK_BYTE *signature, CK_ULONG length) {
    return FORWARD(IN_NUMBER(session), IN_BYTES(data, size), IN_BYTES(signature, length));
}

CK_RV C_VerifyUpdate(CK_SESSION_HANDLE session, CK_BYTE *data, CK_ULONG size) {
    return FORWARD(IN_NUMBER(session), IN_BYTES(data, size));
}

CK_RV C_VerifyFinal(CK_SESSION_HANDLE session, CK_BYTE *signature, CK_ULONG length) {
    return FORWARD(IN_NUMBER(session), IN_BYTES(signature, length));
}

CK_RV C_GenerateRandom(CK_SESSION_HANDLE session, CK_BYTE *data, CK_ULONG size) {
    return FORWARD(IN_NUMBER(session), OUT_LIST(data, data || !size ? &size : NULL));
}

static CK_RV not_supported(void) { return CKR_FUNCTION_NOT_SUPPORTED; }

static CK_RV not_parallel(CK_SESSION_HANDLE session) {
    (void)session;
    return CKR_FUNCTION_NOT_PARALLEL;
}

// C's calling conventions let a function ignore its arguments.
#define LACKS(name) .name = (CK_##name)(void (*)(void))not_supported
#define HAS(name) .name = name

// clang-format off
static CK_FUNCTION_LIST functions = {
    .version = {2, 40},
    HAS(C_Initialize), HAS(C_Finalize), HAS(C_GetFunctionList), HAS(C_GetInfo), HAS(C_GetSlotList),
    HAS(C_GetSlotInfo), HAS(C_GetTokenInfo), HAS(C_GetMechanismList), HAS(C_GetMechanismInfo),
    HAS(C_OpenSession), HAS(C_CloseSession), HAS(C_CloseAllSessions), HAS(C_GetSessionInfo), HAS(C_Login),
    HAS(C_Logout), HAS(C_SetPIN), HAS(C_GetAttributeValue), HAS(C_FindObjectsInit), HAS(C_FindObjects),
    HAS(C_FindObjectsFinal), HAS(C_DestroyObject), HAS(C_GenerateKeyPair), HAS(C_DeriveKey), HAS(C_SignInit),
    HAS(C_Sign), HAS(C_SignUpdate), HAS(C_SignFinal), HAS(C_VerifyInit), HAS(C_Verify), HAS(C_VerifyUpdate),
    HAS(C_VerifyFinal), HAS(C_CreateObject), HAS(C_GetObjectSize), HAS(C_SetAttributeValue),
    HAS(C_GenerateRandom),
    LACKS(C_InitToken), LACKS(C_InitPIN), LACKS(C_GetOperationState), LACKS(C_SetOperationState),
    LACKS(C_EncryptInit), LACKS(C_Encrypt), LACKS(C_EncryptUpdate), LACKS(C_EncryptFinal),
    LACKS(C_DecryptInit), LACKS(C_Decrypt), LACKS(C_DecryptUpdate), LACKS(C_DecryptFinal),
    LACKS(C_DigestInit), LACKS(C_Digest), LACKS(C_DigestUpdate), LACKS(C_DigestKey), LACKS(C_DigestFinal),
    LACKS(C_SignRecoverInit), LACKS(C_SignRecover), LACKS(C_VerifyRecoverInit), LACKS(C_VerifyRecover),
    LACKS(C_DigestEncryptUpdate), LACKS(C_DecryptDigestUpdate), LACKS(C_SignEncryptUpdate),
    LACKS(C_DecryptVerifyUpdate), LACKS(C_GenerateKey), LACKS(C_WrapKey), LACKS(C_UnwrapKey),
    LACKS(C_SeedRandom), LACKS(C_CopyObject), LACKS(C_WaitForSlotEvent),
    .C_GetFunctionStatus = not_parallel, .C_CancelFunction = not_parallel,
};
// clang-format on

__attribute__((visibility("default"))) CK_RV C_GetFunctionList(CK_FUNCTION_LIST **list) {
    if (!list)
        return CKR_ARGUMENTS_BAD;
    *list = &functions;
    return CKR_OK;
}
