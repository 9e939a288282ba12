// A program that uses the module as awkward programs do: `caller MODULE SCENARIO PIN`.
// The board has a P-256 key labelled "identity". Every buffer is on the heap, and no larger than it must be.
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <p11-kit/pkcs11.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition) check(condition, __LINE__, #condition)
#define GIVES(code, call) CHECK(p11->call == (code))
#define OK(call) GIVES(CKR_OK, call)
#define DESCRIPTORS 64

static CK_FUNCTION_LIST *p11;
static char *pin;

static void check(int holds, int line, const char *text) {
    if (!holds) {
        fprintf(stderr, "line %d: %s\n", line, text);
        _exit(1);
    }
}

static int open_descriptors(void) {
    int total = 0;
    for (int i = 0; i < DESCRIPTORS; i++)
        total += fcntl(i, F_GETFD) >= 0;
    return total;
}

static CK_SESSION_HANDLE open_session(void) {
    CK_SESSION_HANDLE session;
    OK(C_OpenSession(0, CKF_SERIAL_SESSION, NULL, NULL, &session));
    return session;
}

static CK_SESSION_HANDLE log_in(void) {
    CK_SESSION_HANDLE session = open_session();
    OK(C_Login(session, CKU_USER, (CK_BYTE *)pin, strlen(pin)));
    return session;
}

static CK_OBJECT_HANDLE find(CK_SESSION_HANDLE session, CK_OBJECT_CLASS kind) {
    CK_ATTRIBUTE wanted[] = {{CKA_CLASS, &kind, sizeof kind}, {CKA_LABEL, "identity", 8}};
    CK_OBJECT_HANDLE key;
    CK_ULONG found;
    OK(C_FindObjectsInit(session, wanted, 2));
    OK(C_FindObjects(session, &key, 1, &found));
    OK(C_FindObjectsFinal(session));
    CHECK(found == 1);
    return key;
}

static void sign_and_verify(CK_SESSION_HANDLE session) {
    CK_MECHANISM ecdsa = {CKM_ECDSA_SHA256, NULL, 0};
    CK_BYTE *message = (CK_BYTE *)&session, *small = malloc(63), *signature = malloc(64);
    CK_ULONG length = 63;
    OK(C_SignInit(session, &ecdsa, find(session, CKO_PRIVATE_KEY)));
    GIVES(CKR_BUFFER_TOO_SMALL, C_Sign(session, message, sizeof session, small, &length));
    CHECK(length == 64);
    OK(C_Sign(session, message, sizeof session, signature, &length));
    OK(C_VerifyInit(session, &ecdsa, find(session, CKO_PUBLIC_KEY)));
    OK(C_Verify(session, message, sizeof session, signature, length));
    free(small);
    free(signature);
}

static void *sign_in_a_session(void *unused) {
    sign_and_verify(open_session());
    return unused;
}

static void structures(void) {
    CK_INFO *info = malloc(sizeof *info);
    CK_SLOT_INFO *slot = malloc(sizeof *slot);
    CK_TOKEN_INFO *token = malloc(sizeof *token);
    CK_SESSION_INFO *session = malloc(sizeof *session);
    CK_MECHANISM_INFO *ecdsa = malloc(sizeof *ecdsa);
    OK(C_GetInfo(info));
    CHECK(info->cryptokiVersion.minor == 40 && !memcmp(info->libraryDescription, "LiteCurve ", 10));
    OK(C_GetSlotInfo(0, slot));
    CHECK(slot->flags == (CKF_TOKEN_PRESENT | CKF_REMOVABLE_DEVICE | CKF_HW_SLOT));
    OK(C_GetSessionInfo(open_session(), session));
    CHECK(session->state == CKS_RO_PUBLIC_SESSION && session->flags == CKF_SERIAL_SESSION);
    OK(C_GetTokenInfo(0, token));
    CHECK(!memcmp(token->label, "LiteCurve ", 10) && !memcmp(token->model, "standard ", 9));
    CHECK(token->ulSessionCount == 1 && token->ulMinPinLen == 1 && token->utcTime[15] == ' ');
    OK(C_GetMechanismInfo(0, CKM_ECDSA, ecdsa));
    CHECK(ecdsa->ulMaxKeySize == 256 && ecdsa->flags & CKF_SIGN);
    free(info), free(slot), free(token), free(session), free(ecdsa);
}

static void missing_pointers(CK_SESSION_HANDLE session, CK_OBJECT_HANDLE key) {
    CK_ATTRIBUTE hollow = {CKA_LABEL, NULL, 1};
    CK_ECDH1_DERIVE_PARAMS peerless = {CKD_NULL, 0, NULL, 65, NULL};
    CK_MECHANISM ecdh = {CKM_ECDH1_DERIVE, &peerless, sizeof peerless};
    CK_ULONG number;
    GIVES(CKR_ARGUMENTS_BAD, C_GetFunctionList(NULL));
    GIVES(CKR_ARGUMENTS_BAD, C_GetInfo(NULL));
    GIVES(CKR_ARGUMENTS_BAD, C_GetSlotList(CK_TRUE, &number, NULL));
    GIVES(CKR_ARGUMENTS_BAD, C_Login(session, CKU_USER, NULL, 1));
    GIVES(CKR_ARGUMENTS_BAD, C_FindObjectsInit(session, NULL, 1));
    GIVES(CKR_ARGUMENTS_BAD, C_FindObjectsInit(session, &hollow, 1));
    GIVES(CKR_ARGUMENTS_BAD, C_FindObjects(session, NULL, 1, &number));
    GIVES(CKR_ARGUMENTS_BAD, C_GetAttributeValue(session, key, &hollow, -1UL));
    GIVES(CKR_ARGUMENTS_BAD, C_SignInit(session, NULL, key));
    GIVES(CKR_ARGUMENTS_BAD, C_SignUpdate(session, (CK_BYTE *)pin, -1UL));
    GIVES(CKR_ARGUMENTS_BAD, C_DeriveKey(session, &ecdh, key, NULL, 0, &number));
    GIVES(CKR_ARGUMENTS_BAD, C_GenerateRandom(session, NULL, 1));
    GIVES(CKR_ARGUMENTS_BAD, C_CreateObject(session, &hollow, 1, &number));
    GIVES(CKR_ARGUMENTS_BAD, C_SetAttributeValue(session, key, &hollow, 1));
    GIVES(CKR_ARGUMENTS_BAD, C_GetObjectSize(session, key, NULL));
    GIVES(CKR_ARGUMENTS_BAD, C_Finalize(&number));
}

static void buffers(void) {
    structures();
    CK_SESSION_HANDLE session = log_in();
    CK_OBJECT_HANDLE key = find(session, CKO_PRIVATE_KEY), secret;
    missing_pointers(session, key);

    CK_BYTE *label = malloc(7), *point = malloc(67);
    CK_ATTRIBUTE query[] = {{CKA_LABEL, label, 7}, {CKA_EC_POINT, point, 67}, {CKA_ID, NULL, 0}};
    GIVES(CKR_BUFFER_TOO_SMALL, C_GetAttributeValue(session, key, query, 3));
    CHECK(query[0].ulValueLen == CK_UNAVAILABLE_INFORMATION && point[2] == 4 && query[2].ulValueLen == 20);

    CK_ECDH1_DERIVE_PARAMS peer = {CKD_NULL, 0, NULL, 67, point};
    CK_MECHANISM ecdh = {CKM_ECDH1_DERIVE, &peer, sizeof peer}, cut = {CKM_ECDH1_DERIVE, label, 7};
    OK(C_DeriveKey(session, &ecdh, key, NULL, 0, &secret));
    GIVES(CKR_MECHANISM_PARAM_INVALID, C_DeriveKey(session, &cut, key, NULL, 0, &secret));
    OK(C_GenerateRandom(session, label, 7));
    sign_and_verify(session);
    free(label);
    free(point);
}

// The fork comes while other threads are within calls.
static void threads_and_a_fork(void) {
    CK_SESSION_HANDLE session = log_in();
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        CHECK(!pthread_create(&threads[i], NULL, sign_in_a_session, NULL));
    open_session();
    pid_t child = fork();
    if (child == 0) {
        GIVES(CKR_CRYPTOKI_NOT_INITIALIZED, C_CloseSession(session));
        OK(C_Initialize(NULL));
        GIVES(CKR_SESSION_HANDLE_INVALID, C_CloseSession(session));
        sign_and_verify(log_in());
        OK(C_Finalize(NULL));
        _exit(0);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    for (int i = 0; i < 3; i++)
        CHECK(!pthread_join(threads[i], NULL));
    sign_and_verify(session);
}

static void ignore(int number) { (void)number; }

// As a daemon does, it closes every descriptor, and gets the same numbers for its own sockets.
static void daemon_habits(void) {
    CK_SESSION_HANDLE before = open_session();
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGALRM);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    signal(SIGCHLD, SIG_IGN);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 2000}, {0, 2000}}, NULL);

    int own[2];
    for (int i = 3; i < DESCRIPTORS; i++)
        close(i);
    CHECK(!socketpair(AF_UNIX, SOCK_STREAM, 0, own));
    int spare = dup(own[0]);
    close(STDIN_FILENO);
    GIVES(CKR_SESSION_HANDLE_INVALID, C_Login(before, CKU_USER, (CK_BYTE *)pin, strlen(pin)));
    CHECK(open("/dev/null", O_RDONLY) == STDIN_FILENO);
    sign_and_verify(log_in());

    // Nothing was written to them, and the helper holds no copy.
    char byte;
    CHECK(recv(own[0], &byte, 1, MSG_DONTWAIT) < 0 && errno == EAGAIN);
    CHECK(!close(own[0]) && !close(spare) && recv(own[1], &byte, 1, MSG_DONTWAIT) == 0 && !close(own[1]));
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 0}}, NULL);
}

static void broken_helper(void) {
    CK_INFO *info = malloc(sizeof *info);
    CK_BYTE *much = calloc(1, 1 << 22);
    GIVES(CKR_DEVICE_ERROR, C_SignUpdate(1, much, 1 << 22));
    GIVES(CKR_DEVICE_ERROR, C_GetInfo(info));
    free(info);
    free(much);
}

int main(int argc, char **argv) {
    CHECK(argc == 4);
    int descriptors = open_descriptors();
    void *module = dlopen(argv[1], RTLD_NOW);
    CHECK(module != NULL);
    CHECK(((CK_C_GetFunctionList)dlsym(module, "C_GetFunctionList"))(&p11) == CKR_OK);
    pin = argv[3];

    GIVES(CKR_CRYPTOKI_NOT_INITIALIZED, C_Finalize(NULL));
    if (!strcmp(argv[2], "no_helper")) {
        GIVES(CKR_GENERAL_ERROR, C_Initialize(NULL));
    } else {
        OK(C_Initialize(&(CK_C_INITIALIZE_ARGS){.flags = CKF_OS_LOCKING_OK}));
        GIVES(CKR_CRYPTOKI_ALREADY_INITIALIZED, C_Initialize(NULL));
        if (!strcmp(argv[2], "buffers"))
            buffers();
        else if (!strcmp(argv[2], "threads_and_a_fork"))
            threads_and_a_fork();
        else if (!strcmp(argv[2], "daemon_habits"))
            daemon_habits();
        else
            broken_helper();
    }
    CHECK(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
    CHECK(!dlclose(module) && open_descriptors() == descriptors); // with no C_Finalize
    puts("passed");
    return 0;
}
