/* Stands in for the functions in which a thread can wait: libgomp's, and those of LLVM's runtime of
 * which OMPT says too little. A waiting thread often spins, so its CPU clock alone would take the
 * wait for work. */
#include "openmp/runtime.h"
#include "openmp/teams.h"
#include "profile_file.h"

#include <stdarg.h>

/* NOLINTBEGIN(bugprone-macro-parentheses,bugprone-reserved-identifier) */
#define WAIT_AS(function, runtime_finder, name, state, parameters, arguments)                      \
    EXPORTED void function parameters {                                                            \
        const Runtime *runtime = runtime_finder(CALLER);                                           \
        ThreadState before = thread_switch(state);                                                 \
        bool is_profiled = state == THREAD_LOCKED_OUT && sweepbench_lock_wait_begin;               \
        int64_t begun = is_profiled ? sweepbench_lock_wait_begin() : 0;                            \
        ((void(*) parameters)runtime->name) arguments;                                             \
        if (is_profiled)                                                                           \
            sweepbench_lock_wait_end(begun);                                                       \
        thread_switch(before);                                                                     \
    }
#define WAIT(name, ...) WAIT_AS(name, runtime_of, name, __VA_ARGS__)
#define LLVM_WAIT(name, ...) WAIT_AS(name, llvm_runtime_of, name, THREAD_LOCKED_OUT, __VA_ARGS__)

/* Every runtime has the standard's functions, and a lock of one means nothing to another. So there
 * are two stand-ins, and the loader chooses by the version that the caller was linked to. */
#define IN_BOTH_VERSIONS(name, gnu_version)                                                        \
    __asm__(".symver gnu_" #name "," #name "@@" gnu_version "\n"                                   \
            ".symver llvm_" #name "," #name "@VERSION");

#define LOCK(name)                                                                                 \
    WAIT_AS(gnu_##name, runtime_of, name, THREAD_LOCKED_OUT, (void *lock), (lock))                 \
    WAIT_AS(llvm_##name, llvm_runtime_of, name, THREAD_LOCKED_OUT, (void *lock), (lock))           \
    IN_BOTH_VERSIONS(name, "OMP_3.0")

WAIT(GOMP_critical_start, THREAD_LOCKED_OUT, (void), ())
WAIT(GOMP_critical_name_start, THREAD_LOCKED_OUT, (void **lock), (lock))
WAIT(GOMP_atomic_start, THREAD_LOCKED_OUT, (void), ())
WAIT(GOMP_ordered_start, THREAD_LOCKED_OUT, (void), ())

/* The names that end in an underscore are Fortran's. */
LOCK(omp_set_lock)
LOCK(omp_set_lock_)
LOCK(omp_set_nest_lock)
LOCK(omp_set_nest_lock_)

LLVM_WAIT(__kmpc_doacross_wait, (void *place, int thread, const void *indices),
          (place, thread, indices))

/* An iteration that skips its ordered block waits for its turn as it ends. */
LLVM_WAIT(__kmpc_dispatch_fini_4, (void *place, int thread), (place, thread))
LLVM_WAIT(__kmpc_dispatch_fini_4u, (void *place, int thread), (place, thread))
LLVM_WAIT(__kmpc_dispatch_fini_8, (void *place, int thread), (place, thread))
LLVM_WAIT(__kmpc_dispatch_fini_8u, (void *place, int thread), (place, thread))
/* NOLINTEND(bugprone-macro-parentheses,bugprone-reserved-identifier) */

#define NEXT_ORDERED(name)                                                                         \
    EXPORTED bool name(void *start, void *end) {                                                   \
        const Runtime *runtime = runtime_of(CALLER);                                               \
        ThreadState before = thread_switch(THREAD_LOCKED_OUT);                                     \
        bool more = REAL(runtime, name)(start, end);                                               \
        thread_switch(before);                                                                     \
        return more;                                                                               \
    }
#define ORDERED_LOOP(schedule)                                                                     \
    NEXT_ORDERED(GOMP_loop_ordered_##schedule##_next)                                              \
    NEXT_ORDERED(GOMP_loop_ull_ordered_##schedule##_next)

ORDERED_LOOP(static)
ORDERED_LOOP(dynamic)
ORDERED_LOOP(guided)
ORDERED_LOOP(runtime)

WAIT(GOMP_taskwait, THREAD_IDLE, (void), ())
WAIT(GOMP_taskwait_depend, THREAD_IDLE, (void **depend), (depend))
WAIT(GOMP_taskgroup_end, THREAD_IDLE, (void), ())
WAIT(GOMP_workshare_task_reduction_unregister, THREAD_IDLE, (bool cancelled), (cancelled))
WAIT(GOMP_single_copy_end, THREAD_IDLE, (void *data), (data))

EXPORTED void *GOMP_single_copy_start(void) {
    const Runtime *runtime = runtime_of(CALLER);
    ThreadState before = thread_switch(THREAD_IDLE);
    void *data = REAL(runtime, GOMP_single_copy_start)();
    thread_switch(before);
    if (!data)
        single_entered();
    return data;
}

EXPORTED bool GOMP_single_start(void) {
    bool enters = REAL(runtime_of(CALLER), GOMP_single_start)();
    if (enters)
        single_entered();
    return enters;
}

/* These take an index for each loop of the nest, and only libgomp knows how many that is. More are
 * passed on than any nest has, and libgomp ignores the rest. */
#define DOACROSS_WAIT(name, Index)                                                                 \
    EXPORTED void name(Index first, ...) {                                                         \
        const Runtime *runtime = runtime_of(CALLER);                                               \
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
        const Runtime *runtime = runtime_of(CALLER);                                               \
        thread_switch(THREAD_IDLE);                                                                \
        REAL(runtime, name)();                                                                     \
        leave_barrier(runtime, false);                                                             \
    }                                                                                              \
    EXPORTED bool name##_cancel(void) {                                                            \
        const Runtime *runtime = runtime_of(CALLER);                                               \
        thread_switch(THREAD_IDLE);                                                                \
        bool cancelled = REAL(runtime, name##_cancel)();                                           \
        leave_barrier(runtime, cancelled);                                                         \
        return cancelled;                                                                          \
    }

BARRIER(GOMP_barrier)
BARRIER(GOMP_loop_end)
BARRIER(GOMP_sections_end)

/* The arguments are words that pass through unread: numbers from C, and addresses from Fortran. */
static int pause_runtime(void *function, void *kind, void *device) {
    thread_is_pausing = true;
    int result = ((int (*)(void *, void *))function)(kind, device);
    thread_is_pausing = false;
    return result;
}

#define PAUSE(name)                                                                                \
    EXPORTED int gnu_##name(void *kind, void *device) {                                            \
        return pause_runtime(runtime_of(CALLER)->name, kind, device);                              \
    }                                                                                              \
    EXPORTED int llvm_##name(void *kind, void *device) {                                           \
        return pause_runtime(llvm_runtime_of(CALLER)->name, kind, device);                         \
    }                                                                                              \
    IN_BOTH_VERSIONS(name, "OMP_5.0")

PAUSE(omp_pause_resource)
PAUSE(omp_pause_resource_)
PAUSE(omp_pause_resource_all)
PAUSE(omp_pause_resource_all_)
