/* Stands in for the functions in which a thread waits for a lock, to log where it does. */
#include "openmp/runtime.h"
#include "profile/real.h"
#include "profile/threads.h"

#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>

/* NOLINTBEGIN(bugprone-macro-parentheses) */
/* Most locks are free, and then no clock is read. */
#define POSIX_LOCK(name, attempt, Lock)                                                            \
    FIND_NEXT(name)                                                                                \
    FIND_NEXT(attempt)                                                                             \
    EXPORTED int name(Lock *lock) {                                                                \
        int failure = NEXT(attempt)(lock);                                                         \
        if (failure != EBUSY)                                                                      \
            return failure;                                                                        \
        int64_t begun = wait_begin();                                                              \
        failure = NEXT(name)(lock);                                                                \
        wait_end(begun, SPAN_AT_LOCK);                                                             \
        return failure;                                                                            \
    }

POSIX_LOCK(pthread_mutex_lock, pthread_mutex_trylock, pthread_mutex_t)
POSIX_LOCK(pthread_rwlock_rdlock, pthread_rwlock_tryrdlock, pthread_rwlock_t)
POSIX_LOCK(pthread_rwlock_wrlock, pthread_rwlock_trywrlock, pthread_rwlock_t)

/* libgomp sleeps by system calls of its own. LLVM's runtime spins or uses `syscall`, and its stack
 * then says what for, so versions.map lets its callers go past these. A function that takes no
 * lock ignores the word that it is passed. */
#define OPENMP_LOCK(name)                                                                          \
    EXPORTED void name(void *lock) {                                                               \
        const Runtime *runtime = runtime_of(CALLER);                                               \
        int64_t begun = wait_begin();                                                              \
        ((void (*)(void *))runtime->name)(lock);                                                   \
        wait_end(begun, SPAN_AT_LOCK);                                                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

OPENMP_LOCK(GOMP_critical_start)
OPENMP_LOCK(GOMP_critical_name_start)
OPENMP_LOCK(GOMP_atomic_start)
OPENMP_LOCK(GOMP_ordered_start)
OPENMP_LOCK(omp_set_lock)
OPENMP_LOCK(omp_set_lock_)
OPENMP_LOCK(omp_set_nest_lock)
OPENMP_LOCK(omp_set_nest_lock_)

EXPORTED int64_t sweepbench_lock_wait_begin(void) {
    return wait_begin();
}

EXPORTED void sweepbench_lock_wait_end(int64_t begun) {
    wait_end(begun, SPAN_AT_LOCK);
}

typedef long SystemCall(long number, long a, long b, long c, long d, long e, long f);

FIND_NEXT(syscall)

/* Rust's and TBB's locks sleep through this. */
EXPORTED SystemCall system_call __asm__("syscall");
long system_call(long number, long a, long b, long c, long d, long e, long f) {
    SystemCall *next = (SystemCall *)next_syscall();
    int command = (int)b & FUTEX_CMD_MASK;
    if (number != SYS_futex || (command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET))
        return next(number, a, b, c, d, e, f);
    int64_t begun = wait_begin();
    long result = next(number, a, b, c, d, e, f);
    wait_end(begun, SPAN_AT_FUTEX);
    return result;
}
