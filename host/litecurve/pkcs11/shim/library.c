#include "library.h"

#include <pthread.h>

#include "helper.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int cancel_state;
static bool is_initialized, watches_forks;

// A thread that was cancelled within a call would leave the mutex locked.
static void enter(void) {
    int state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    pthread_mutex_lock(&mutex);
    cancel_state = state;
}

static CK_RV leave(CK_RV outcome) {
    int state = cancel_state;
    pthread_mutex_unlock(&mutex);
    pthread_setcancelstate(state, &state);
    return outcome;
}

// As the standard says, a child starts with C_Initialize. The thread that held the mutex is not in it.
static void start_afresh_in_child(void) {
    mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    is_initialized = false;
    helper_disown();
}

// For a program that unloads the module without C_Finalize.
__attribute__((destructor)) static void unload(void) {
    if (pthread_mutex_trylock(&mutex) == 0) {
        helper_disown();
        pthread_mutex_unlock(&mutex);
    }
}

static CK_RV check_options(const CK_C_INITIALIZE_ARGS *options) {
    int callbacks =
        !!options->CreateMutex + !!options->DestroyMutex + !!options->LockMutex + !!options->UnlockMutex;
    if (options->pReserved || (callbacks != 0 && callbacks != 4))
        return CKR_ARGUMENTS_BAD;
    return callbacks && !(options->flags & CKF_OS_LOCKING_OK) ? CKR_CANT_LOCK : CKR_OK;
}

CK_RV library_initialize(const CK_C_INITIALIZE_ARGS *options) {
    CK_RV refusal = options ? check_options(options) : CKR_OK;
    if (refusal != CKR_OK)
        return refusal;
    enter();
    if (is_initialized)
        return leave(CKR_CRYPTOKI_ALREADY_INITIALIZED);
    watches_forks = watches_forks || pthread_atfork(NULL, NULL, start_afresh_in_child) == 0;
    is_initialized = watches_forks && helper_begin();
    return leave(is_initialized ? CKR_OK : CKR_GENERAL_ERROR);
}

CK_RV library_finalize(void) {
    enter();
    if (!is_initialized)
        return leave(CKR_CRYPTOKI_NOT_INITIALIZED);
    CK_RV outcome;
    if (helper_begin()) // it would also log out when the socket closes, but nobody could wait for that
        arguments_exchange("C_Finalize", NULL, 0, &outcome);
    helper_stop();
    is_initialized = false;
    return leave(CKR_OK);
}

CK_RV library_call(const char *function, const struct argument *arguments, size_t total) {
    enter();
    if (!is_initialized)
        return leave(CKR_CRYPTOKI_NOT_INITIALIZED);
    if (!arguments_are_sound(arguments, total))
        return leave(CKR_ARGUMENTS_BAD);
    CK_RV outcome;
    if (helper_begin() && arguments_exchange(function, arguments, total, &outcome))
        return leave(outcome);
    helper_stop(); // the next call starts another, which knows none of the sessions
    return leave(CKR_DEVICE_ERROR);
}
