/* Stands in for the functions of libgomp that make tasks. Threads run tasks while they wait at a
 * barrier, so each task must say that its thread is working.
 *
 * libgomp copies a task's data and writes into it, which leaves no safe place for the address of
 * the program's body. Each body is therefore given a relay: a function that calls only that body.
 */
#include "openmp/runtime.h"
#include "openmp/teams.h"
#include "tracer_file.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

enum { RELAYS = 512 };

static _Atomic(Body *) relayed_bodies[RELAYS];

__attribute__((noinline)) static void run_task(void *data, unsigned relay) {
    ThreadState before = thread_switch(THREAD_WORKING);
    body_run(relayed_bodies[relay], data);
    thread_switch(before);
}

/* Applies X to the octal numbers from 0000 to 0777. */
/* clang-format off */
#define EACH_OF_8(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define EACH_OF_64(X, n)                                                                           \
    EACH_OF_8(X, n##0) EACH_OF_8(X, n##1) EACH_OF_8(X, n##2) EACH_OF_8(X, n##3)                    \
    EACH_OF_8(X, n##4) EACH_OF_8(X, n##5) EACH_OF_8(X, n##6) EACH_OF_8(X, n##7)
#define EACH_RELAY(X)                                                                              \
    EACH_OF_64(X, 00) EACH_OF_64(X, 01) EACH_OF_64(X, 02) EACH_OF_64(X, 03)                        \
    EACH_OF_64(X, 04) EACH_OF_64(X, 05) EACH_OF_64(X, 06) EACH_OF_64(X, 07)
#define DEFINE_RELAY(n) static void relay_##n(void *data) { run_task(data, n); }
#define NAME_RELAY(n) relay_##n,
EACH_RELAY(DEFINE_RELAY)
static Body *const relays[RELAYS] = {EACH_RELAY(NAME_RELAY)};
/* clang-format on */

/* The relays are a hash table. Once it is full, further bodies run unseen. */
static Body *relay_for(const Runtime *runtime, Body *body) {
    if (runtime->has_ompt)
        return body;
    for (uintptr_t tried = 0; tried < RELAYS; tried++) {
        uintptr_t relay = ((uintptr_t)body / 16 + tried) % RELAYS;
        Body *holder = relayed_bodies[relay];
        if (!holder && atomic_compare_exchange_strong(&relayed_bodies[relay], &holder, body))
            return relays[relay];
        if (holder == body)
            return relays[relay];
    }
    note_unseen_threads();
    return body;
}

typedef void Copier(void *to, void *from);

/* Older compilers pass fewer arguments, and libgomp then knows from `flags` not to use the rest. */
EXPORTED void GOMP_task(Body *body, void *data, Copier *copy, long size, long alignment,
                        bool deferred, unsigned flags, void **depend, int priority, void *detach) {
    const Runtime *runtime = runtime_of((const void *)body);
    REAL(runtime, GOMP_task)
    (relay_for(runtime, body), data, copy, size, alignment, deferred, flags, depend, priority,
     detach);
}

/* A task loop waits for its tasks before it returns. */
#define TASK_LOOP(name, Index)                                                                     \
    EXPORTED void name(Body *body, void *data, Copier *copy, long size, long alignment,            \
                       unsigned flags, unsigned long tasks, int priority, Index start, Index end,  \
                       Index step) {                                                               \
        const Runtime *runtime = runtime_of((const void *)body);                                   \
        ThreadState before = thread_switch(THREAD_IDLE);                                           \
        REAL(runtime, name)                                                                        \
        (relay_for(runtime, body), data, copy, size, alignment, flags, tasks, priority, start,     \
         end, step);                                                                               \
        thread_switch(before);                                                                     \
    }

TASK_LOOP(GOMP_taskloop, long)
TASK_LOOP(GOMP_taskloop_ull, unsigned long long)
