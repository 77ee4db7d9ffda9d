/* Stands in for the functions of libgomp in which a thread can wait. A waiting thread often spins,
 * so its CPU clock alone would take the wait for work. */
#include "openmp/runtime.h"
#include "openmp/teams.h"
#include "tracer_file.h"

#include <stdarg.h>

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define WAIT(name, state, parameters, arguments)                                                   \
    EXPORTED void name parameters {                                                                \
        const Runtime *runtime = CALLERS_RUNTIME();                                                \
        ThreadState before = thread_switch(state);                                                 \
        REAL(runtime, name) arguments;                                                             \
        thread_switch(before);                                                                     \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

WAIT(GOMP_critical_start, THREAD_LOCKED_OUT, (void), ())
WAIT(GOMP_critical_name_start, THREAD_LOCKED_OUT, (void **lock), (lock))
WAIT(GOMP_atomic_start, THREAD_LOCKED_OUT, (void), ())
WAIT(GOMP_ordered_start, THREAD_LOCKED_OUT, (void), ())

/* These serve every runtime. The names that end in an underscore are Fortran's. */
WAIT(omp_set_lock, THREAD_LOCKED_OUT, (void *lock), (lock))
WAIT(omp_set_lock_, THREAD_LOCKED_OUT, (void *lock), (lock))
WAIT(omp_set_nest_lock, THREAD_LOCKED_OUT, (void *lock), (lock))
WAIT(omp_set_nest_lock_, THREAD_LOCKED_OUT, (void *lock), (lock))

/* This one is LLVM's, and is the only wait of which OMPT says nothing. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
WAIT(__kmpc_doacross_wait, THREAD_LOCKED_OUT, (void *place, int thread, const void *indices),
     (place, thread, indices))

WAIT(GOMP_taskwait, THREAD_IDLE, (void), ())
WAIT(GOMP_taskwait_depend, THREAD_IDLE, (void **depend), (depend))
WAIT(GOMP_taskgroup_end, THREAD_IDLE, (void), ())
WAIT(GOMP_workshare_task_reduction_unregister, THREAD_IDLE, (bool cancelled), (cancelled))
WAIT(GOMP_single_copy_end, THREAD_IDLE, (void *data), (data))

EXPORTED void *GOMP_single_copy_start(void) {
    const Runtime *runtime = CALLERS_RUNTIME();
    ThreadState before = thread_switch(THREAD_IDLE);
    void *data = REAL(runtime, GOMP_single_copy_start)();
    thread_switch(before);
    return data;
}

/* These take an index for each loop of the nest, and only libgomp knows how many that is. More are
 * passed on than any nest has, and libgomp ignores the rest. */
#define DOACROSS_WAIT(name, Index)                                                                 \
    EXPORTED void name(Index first, ...) {                                                         \
        const Runtime *runtime = CALLERS_RUNTIME();                                                \
        Index at[15];                                                                              \
        va_list indices;                                                                           \
        va_start(indices, first);                                                                  \
        for (unsigned i = 0; i < sizeof at / sizeof *at; i++)                                      \
            at[i] = va_arg(indices, Index);                                                        \
        va_end(indices);                                                                           \
        ThreadState before = thread_switch(THREAD_LOCKED_OUT);                                     \
        REAL(runtime, name)                                                                        \
        (first, at[0], at[1], at[2], at[3], at[4], at[5], at[6], at[7], at[8], at[9], at[10],      \
         at[11], at[12], at[13], at[14]);                                                          \
        thread_switch(before);                                                                     \
    }

DOACROSS_WAIT(GOMP_doacross_wait, long)
DOACROSS_WAIT(GOMP_doacross_ull_wait, unsigned long long)

/* A cancelled barrier lets threads go before all have come, so it does not end a phase. */
static void leave_barrier(const Runtime *runtime, bool cancelled) {
    if (cancelled || runtime->has_ompt)
        thread_switch(THREAD_WORKING);
    else
        barrier_passed();
}

#define BARRIER(name)                                                                              \
    EXPORTED void name(void) {                                                                     \
        const Runtime *runtime = CALLERS_RUNTIME();                                                \
        thread_switch(THREAD_IDLE);                                                                \
        REAL(runtime, name)();                                                                     \
        leave_barrier(runtime, false);                                                             \
    }                                                                                              \
    EXPORTED bool name##_cancel(void) {                                                            \
        const Runtime *runtime = CALLERS_RUNTIME();                                                \
        thread_switch(THREAD_IDLE);                                                                \
        bool cancelled = REAL(runtime, name##_cancel)();                                           \
        leave_barrier(runtime, cancelled);                                                         \
        return cancelled;                                                                          \
    }

BARRIER(GOMP_barrier)
BARRIER(GOMP_loop_end)
BARRIER(GOMP_sections_end)
