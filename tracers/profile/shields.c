/* Stands in for the functions through which the program and the sampling could disturb each other.
 */
#include "profile/modules.h"
#include "profile/real.h"
#include "profile/threads.h"

#include <errno.h>

/* Arguments pass through unread, as words. */
typedef long Call(long a, long b, long c, long d, long e, long f);

/* A handler makes these fail with EINTR, whatever its flags. A tick can find a thread on its way
 * into one, and on gVisor and before Linux 5.10 the signal then wakes it. So its timer is stopped.
 */
static long call_undisturbed(Call *call, bool is_sleep, const long *words) {
    thread_pause_timer();
    int64_t begun = is_sleep ? wait_begin() : 0;
    long result = call(words[0], words[1], words[2], words[3], words[4], words[5]);
    if (is_sleep)
        wait_end(begun, SPAN_ASLEEP);
    thread_resume_timer();
    return result;
}

#define UNDISTURBED(name, is_sleep)                                                                \
    FIND_NEXT(name)                                                                                \
    EXPORTED Call undisturbed_##name __asm__(#name);                                               \
    long undisturbed_##name(long a, long b, long c, long d, long e, long f) {                      \
        return call_undisturbed((Call *)next_##name(), is_sleep, (long[]){a, b, c, d, e, f});      \
    }
#define SLEEP(name) UNDISTURBED(name, true)
#define WAIT(name) UNDISTURBED(name, false)

/* clang-format off */
SLEEP(sleep) SLEEP(usleep) SLEEP(nanosleep) SLEEP(clock_nanosleep) SLEEP(thrd_sleep)
WAIT(poll) WAIT(ppoll) WAIT(__poll_chk) WAIT(__ppoll_chk) WAIT(select) WAIT(pselect)
WAIT(epoll_wait) WAIT(epoll_pwait)
WAIT(pause) WAIT(sigsuspend) WAIT(sigwait) WAIT(sigwaitinfo) WAIT(sigtimedwait)
WAIT(sem_timedwait) WAIT(sem_clockwait) WAIT(semop) WAIT(semtimedop) WAIT(msgrcv) WAIT(msgsnd)
    /* clang-format on */

    /* Such a signal also cuts short a transfer that has had to wait. These calls are too frequent
     * to stop the timer for, so the rest is transferred afterwards. */
    static long transfer_whole(Call *call, long fd, long bytes, long count, long flags) {
    long done = 0;
    for (;;) {
        int programs_errno = errno;
        unsigned signals = thread_signal_count();
        long more = call(fd, bytes + done, count - done, flags, 0, 0);
        if (more < 0 && done)
            errno = programs_errno;
        if (more <= 0)
            return done ? done : more;
        done += more;
        if (done >= count || signals == thread_signal_count())
            return done;
    }
}

#define TRANSFER(name)                                                                             \
    FIND_NEXT(name)                                                                                \
    EXPORTED long whole_##name(long fd, long bytes, long count, long flags) __asm__(#name);        \
    long whole_##name(long fd, long bytes, long count, long flags) {                               \
        return transfer_whole((Call *)next_##name(), fd, bytes, count, flags);                     \
    }

TRANSFER(write)
TRANSFER(send)

/* A thread that blocks every signal must still get ours. */
#define MASK(name)                                                                                 \
    FIND_NEXT(name)                                                                                \
    EXPORTED int name(int how, const sigset_t *set, sigset_t *former) {                            \
        if (!set || how == SIG_UNBLOCK || !thread_is_sampled())                                    \
            return NEXT(name)(how, set, former);                                                   \
        sigset_t others = *set;                                                                    \
        sigdelset(&others, SAMPLING_SIGNAL);                                                       \
        return NEXT(name)(how, &others, former);                                                   \
    }

MASK(sigprocmask);
MASK(pthread_sigmask);

/* A program that handles our signal must not be sent it. */
static void give_way_to(int number, sighandler_t handler) {
    if (number == SAMPLING_SIGNAL && handler != SIG_DFL && handler != SIG_IGN)
        threads_stop_sampling();
}

FIND_NEXT(sigaction)

EXPORTED int sigaction(int number, const struct sigaction *action, struct sigaction *former) {
    if (action)
        give_way_to(number, action->sa_handler);
    return NEXT(sigaction)(number, action, former);
}

#define SET_HANDLER(name)                                                                          \
    FIND_NEXT(name)                                                                                \
    EXPORTED sighandler_t name(int number, sighandler_t handler) {                                 \
        give_way_to(number, handler);                                                              \
        return NEXT(name)(number, handler);                                                        \
    }

SET_HANDLER(signal)
SET_HANDLER(__sysv_signal) /* This is `signal` in strict ISO C. */

FIND_NEXT(dlclose)

/* Another library may be loaded at the same addresses. */
EXPORTED int dlclose(void *handle) {
    int failure = NEXT(dlclose)(handle);
    modules_forget();
    return failure;
}
