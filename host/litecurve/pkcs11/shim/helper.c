// This runs inside other people's programs, so it raises no SIGPIPE, changes no signal's handling, prints
// nothing, keeps no child, and does not trust that its descriptor is still its own.
#include "helper.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "installation.h" // generated: HELPER_COMMAND and MESSAGE_VERSION

// Only against a helper that is stuck. It gives up on a busy or silent board much sooner by itself.
#ifndef HELPER_SECONDS
#define HELPER_SECONDS 120
#endif

#ifndef SOCK_CLOEXEC
#define SOCK_CLOEXEC 0 // macOS; moved_up() sets the flag a moment later
#endif

extern char **environ;

static int channel = -1;
static struct stat channel_identity;
static long long deadline;

static long long milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

// A program may close all descriptors, and then get the same number for a file of its own.
static bool channel_is_ours(void) {
    struct stat found;
    return channel >= 0 && fstat(channel, &found) == 0 && found.st_dev == channel_identity.st_dev &&
           found.st_ino == channel_identity.st_ino;
}

static bool wait_until(short event) {
    struct pollfd wanted = {.fd = channel, .events = event};
    for (long long left; (left = deadline - milliseconds()) > 0;) {
        int ready = poll(&wanted, 1, (int)left);
        if (ready > 0)
            return true;
        if (ready < 0 && errno != EINTR)
            break;
    }
    return false;
}

static bool may_go_on(ssize_t moved, short event) {
    return moved < 0 && (errno == EAGAIN || errno == EINTR) && wait_until(event);
}

bool helper_send(const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t moved = send(channel, (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (moved > 0)
            done += (size_t)moved;
        else if (!may_go_on(moved, POLLOUT))
            return false;
    }
    return true;
}

bool helper_receive(void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t moved = recv(channel, (char *)data + done, size - done, 0);
        if (moved > 0)
            done += (size_t)moved;
        else if (!may_go_on(moved, POLLIN))
            return false;
    }
    return true;
}

// If the program has closed a standard stream, its number must not become ours.
static int moved_up(int descriptor) {
    int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(descriptor);
    return copy;
}

// With `input` as its standard input, and with no signal blocked or ignored. Returns -1 on failure.
static pid_t spawn(int input) {
    static char *const command[] = {HELPER_COMMAND, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none, all;
    pid_t child = -1;
    sigemptyset(&none);
    sigfillset(&all);
    if (posix_spawn_file_actions_init(&actions))
        return -1;
    if (!posix_spawnattr_init(&attributes)) {
        if (posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO) ||
            posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0) ||
            posix_spawnattr_setsigmask(&attributes, &none) ||
            posix_spawnattr_setsigdefault(&attributes, &all) ||
            posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF) ||
            posix_spawn(&child, command[0], &actions, &attributes, command, environ))
            child = -1;
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&actions);
    return child;
}

// The child forks the helper and exits at once. The program may have reaped it already.
static void reap(pid_t child) {
    if (waitpid(child, NULL, WNOHANG) == 0) {
        kill(child, SIGKILL);
        while (waitpid(child, NULL, 0) < 0 && errno == EINTR) {
        }
    }
}

static bool start(void) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return false;
    int ours = moved_up(ends[0]), theirs = moved_up(ends[1]);
    pid_t child = -1;
    if (ours >= 0 && theirs >= 0 && !fcntl(ours, F_SETFL, O_NONBLOCK) && !fstat(ours, &channel_identity))
        child = spawn(theirs);
    if (theirs >= 0)
        close(theirs);
    if (child < 0) {
        if (ours >= 0)
            close(ours);
        return false;
    }
    channel = ours;
    unsigned char version = 0;
    bool greeted = helper_receive(&version, 1) && version == MESSAGE_VERSION;
    reap(child);
    if (!greeted)
        helper_stop();
    return greeted;
}

bool helper_begin(void) {
    deadline = milliseconds() + 1000LL * HELPER_SECONDS;
    return channel_is_ours() || start();
}

void helper_stop(void) {
    if (channel_is_ours())
        shutdown(channel, SHUT_RDWR); // the helper ends on this, whoever else holds a copy
    helper_disown();
}

void helper_disown(void) {
    if (channel_is_ours())
        close(channel);
    channel = -1;
}
