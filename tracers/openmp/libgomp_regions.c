/* libgomp has no interface for tools, so the tracer is preloaded and stands in for its functions.
 * These are the ones that start a parallel region. Each hands libgomp a body of ours, which runs
 * the program's. */
#include "openmp/runtime.h"
#include "openmp/teams.h"
#include "tracer_file.h"

#include <stdint.h>
#include <stdlib.h>

typedef struct Region {
    /* GOMP_parallel_reductions reads the first word of a body's data. */
    _Alignas(APART_BYTES) void *reductions;
    Body *body;
    void *data;
    const Runtime *runtime;
    Team *team;
    struct Region *outer;
} Region;

static void join_team(const Region *region) {
    int (*thread_number)(void) = (int (*)(void))region->runtime->omp_get_thread_num;
    int (*team_size)(void) = (int (*)(void))region->runtime->omp_get_num_threads;
    team_join(region->team, (unsigned)thread_number(), (unsigned)team_size());
}

static void run_as_member(void *data) {
    const Region *region = data;
    join_team(region);
    body_run(region->body, region->data);
    thread_switch(THREAD_IDLE);
}

/* Every member reads the region, which costs it a cache miss if the leader has just written it. So
 * the leader keeps its recent regions, and one that is started again is found unchanged. */
static Region *kept_copy(Region *region) {
    enum { KEPT = 8 };
    static _Thread_local Region recent[KEPT];
    if (!region->team) /* It is nested, and the region around it may be in that place. */
        return region;
    Region *kept = &recent[(uintptr_t)region->body / 16 % KEPT];
    if (kept->body != region->body || kept->data != region->data || kept->team != region->team ||
        kept->runtime != region->runtime)
        *kept = *region;
    return kept;
}

#define UNWRAP(...) __VA_ARGS__

/* `parameters` and `arguments` are those that follow the body and its data. */
#define WHOLE_REGION(name, parameters, arguments)                                                  \
    EXPORTED void name(Body *body, void *data, UNWRAP parameters) {                                \
        const Runtime *runtime = runtime_of((const void *)body);                                   \
        if (runtime->has_ompt) {                                                                   \
            REAL(runtime, name)(body, data, UNWRAP arguments);                                     \
            return;                                                                                \
        }                                                                                          \
        Region region = {.body = body, .data = data, .runtime = runtime, .team = region_begin()};  \
        REAL(runtime, name)(run_as_member, kept_copy(&region), UNWRAP arguments);                  \
        region_end();                                                                              \
    }

#define CHUNKED_LOOP(name)                                                                         \
    WHOLE_REGION(name,                                                                             \
                 (unsigned threads, long start, long end, long step, long chunk, unsigned flags),  \
                 (threads, start, end, step, chunk, flags))
#define RUNTIME_LOOP(name)                                                                         \
    WHOLE_REGION(name, (unsigned threads, long start, long end, long step, unsigned flags),        \
                 (threads, start, end, step, flags))

WHOLE_REGION(GOMP_parallel, (unsigned threads, unsigned flags), (threads, flags))
WHOLE_REGION(GOMP_parallel_sections, (unsigned threads, unsigned count, unsigned flags),
             (threads, count, flags))
CHUNKED_LOOP(GOMP_parallel_loop_static)
CHUNKED_LOOP(GOMP_parallel_loop_dynamic)
CHUNKED_LOOP(GOMP_parallel_loop_guided)
CHUNKED_LOOP(GOMP_parallel_loop_nonmonotonic_dynamic)
CHUNKED_LOOP(GOMP_parallel_loop_nonmonotonic_guided)
RUNTIME_LOOP(GOMP_parallel_loop_runtime)
RUNTIME_LOOP(GOMP_parallel_loop_nonmonotonic_runtime)
RUNTIME_LOOP(GOMP_parallel_loop_maybe_nonmonotonic_runtime)

EXPORTED unsigned GOMP_parallel_reductions(Body *body, void *data, unsigned threads,
                                           unsigned flags) {
    const Runtime *runtime = runtime_of((const void *)body);
    if (runtime->has_ompt)
        return REAL(runtime, GOMP_parallel_reductions)(body, data, threads, flags);
    Region region = {.reductions = *(void **)data,
                     .body = body,
                     .data = data,
                     .runtime = runtime,
                     .team = region_begin()};
    unsigned size = REAL(runtime, GOMP_parallel_reductions)(run_as_member, &region, threads, flags);
    region_end();
    return size;
}

/* Code from before GCC 4.9, and from LLVM's Polly, starts a region, runs the body itself as the
 * first member, and then ends the region. These are the regions that this thread has so started. */
static _Thread_local Region *started;

static Region *push_region(const Runtime *runtime, Body *body, void *data) {
    Region *region = aligned_alloc(_Alignof(Region), sizeof *region);
    if (!region)
        abort();
    *region = (Region){
        .body = body, .data = data, .runtime = runtime, .team = region_begin(), .outer = started};
    return started = region;
}

#define REGION_START(name, parameters, arguments)                                                  \
    EXPORTED void name(Body *body, void *data, UNWRAP parameters) {                                \
        const Runtime *runtime = runtime_of((const void *)body);                                   \
        if (runtime->has_ompt) {                                                                   \
            REAL(runtime, name)(body, data, UNWRAP arguments);                                     \
            return;                                                                                \
        }                                                                                          \
        Region *region = push_region(runtime, body, data);                                         \
        REAL(runtime, name)(run_as_member, region, UNWRAP arguments);                              \
        join_team(region);                                                                         \
    }

#define CHUNKED_LOOP_START(name)                                                                   \
    REGION_START(name, (unsigned threads, long start, long end, long step, long chunk),            \
                 (threads, start, end, step, chunk))

REGION_START(GOMP_parallel_start, (unsigned threads), (threads))
REGION_START(GOMP_parallel_sections_start, (unsigned threads, unsigned count), (threads, count))
CHUNKED_LOOP_START(GOMP_parallel_loop_static_start)
CHUNKED_LOOP_START(GOMP_parallel_loop_dynamic_start)
CHUNKED_LOOP_START(GOMP_parallel_loop_guided_start)
REGION_START(GOMP_parallel_loop_runtime_start, (unsigned threads, long start, long end, long step),
             (threads, start, end, step))

EXPORTED void GOMP_parallel_end(void) {
    Region *region = started;
    if (!region) {
        REAL(runtime_of(CALLER), GOMP_parallel_end)();
        return;
    }
    thread_switch(THREAD_IDLE);
    REAL(region->runtime, GOMP_parallel_end)();
    region_end();
    started = region->outer;
    free(region);
}
