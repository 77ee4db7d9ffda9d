/* LLVM's and Intel's runtimes report to a tool through OMPT, and find the preloaded tracer by its
 * ompt_start_tool. GCC has no omp-tools.h, so what we use of that header is declared here, with the
 * values that the OpenMP 5 standard fixes. */
#include "openmp/runtime.h"
#include "openmp/teams.h"
#include "tracer_file.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The word that the runtime keeps for a tool with each region and task. It starts as 0. */
typedef union {
    uint64_t value;
    void *pointer;
} ToolData;

typedef void Callback(void);
typedef Callback *Lookup(const char *name);
typedef int SetCallback(int event, Callback *callback);

typedef struct {
    int (*initialize)(Lookup *lookup, int device, ToolData *tool);
    void (*finalize)(ToolData *tool);
    ToolData data;
} Tool;

enum {
    EVENT_PARALLEL_BEGIN = 3,
    EVENT_PARALLEL_END = 4,
    EVENT_TASK_SCHEDULE = 6,
    EVENT_IMPLICIT_TASK = 7,
    EVENT_SYNC_REGION_WAIT = 16,
    EVENT_WORK = 20,
    EVENT_MASKED = 21,
    EVENT_MUTEX_ACQUIRE = 26,
    EVENT_MUTEX_ACQUIRED = 27
};
enum { REPORTED_ALWAYS = 5 };
enum { SCOPE_BEGIN = 1 };
enum { TASK_IS_INITIAL = 0x1, REGION_IS_LEAGUE = 0x40000000 };
enum { SYNC_TASKWAIT = 5, SYNC_TASKGROUP = 6, SYNC_REDUCTION = 7, SYNC_END_OF_REGION = 9 };
enum { WORK_IN_SINGLE = 3 };
enum { MUTEX_CRITICAL = 5, MUTEX_ORDERED = 7 };

/* The runtime passes further arguments to most of these, which they have no need of. */

static void on_parallel_begin(ToolData *task, const void *frame, ToolData *region, unsigned threads,
                              int flags) {
    (void)task, (void)frame, (void)threads;
    region->pointer = flags & REGION_IS_LEAGUE ? NULL : region_begin();
}

static void on_parallel_end(ToolData *region, ToolData *task, int flags) {
    (void)region, (void)task;
    if (!(flags & REGION_IS_LEAGUE))
        region_end();
}

static void on_implicit_task(int scope, ToolData *region, ToolData *task, unsigned size,
                             unsigned index, int flags) {
    (void)task;
    if (scope == SCOPE_BEGIN && !(flags & TASK_IS_INITIAL))
        team_join(region->pointer, index, size);
}

/* A worker hears of the end of a region's last barrier only when the next region wakes it. Older
 * runtimes mark that barrier by giving no region. */
static void on_wait(int kind, int scope, const ToolData *region) {
    if (scope == SCOPE_BEGIN)
        thread_switch(THREAD_IDLE);
    else if (kind == SYNC_TASKWAIT || kind == SYNC_TASKGROUP || kind == SYNC_REDUCTION)
        thread_switch(THREAD_WORKING);
    else if (region && kind != SYNC_END_OF_REGION)
        barrier_passed();
    else
        region_about_to_end();
}

static void on_masked(int scope) {
    if (scope == SCOPE_BEGIN)
        single_entered();
}

static void on_work(int kind, int scope) {
    if (kind == WORK_IN_SINGLE)
        on_masked(scope);
}

/* A task that is set aside remembers whether it was waiting, for when it is taken up again. */
static void on_task_switch(ToolData *prior, int status, const ToolData *next) {
    (void)status;
    if (prior && next)
        prior->value = thread_switch(next->value ? THREAD_IDLE : THREAD_WORKING) == THREAD_IDLE;
}

/* Locks are left to waits.c, since LLVM reports a failed omp_test_lock as a wait that
 * never ends. */
static bool is_section(int kind) {
    return kind >= MUTEX_CRITICAL && kind <= MUTEX_ORDERED;
}

static void on_mutex_wanted(int kind) {
    if (is_section(kind))
        thread_switch(THREAD_LOCKED_OUT);
}

static void on_mutex_acquired(int kind) {
    if (is_section(kind))
        thread_switch(THREAD_WORKING);
}

static int initialize(Lookup *lookup, int device, ToolData *tool) {
    (void)device, (void)tool;
    static const struct {
        int event;
        Callback *callback;
    } CALLBACKS[] = {
        {EVENT_PARALLEL_BEGIN, (Callback *)on_parallel_begin},
        {EVENT_PARALLEL_END, (Callback *)on_parallel_end},
        {EVENT_IMPLICIT_TASK, (Callback *)on_implicit_task},
        {EVENT_SYNC_REGION_WAIT, (Callback *)on_wait},
        {EVENT_TASK_SCHEDULE, (Callback *)on_task_switch},
        {EVENT_MUTEX_ACQUIRE, (Callback *)on_mutex_wanted},
        {EVENT_MUTEX_ACQUIRED, (Callback *)on_mutex_acquired},
    };
    SetCallback *set_callback = (SetCallback *)lookup("ompt_set_callback");
    for (size_t i = 0; set_callback && i < sizeof CALLBACKS / sizeof *CALLBACKS; i++)
        if (set_callback(CALLBACKS[i].event, CALLBACKS[i].callback) != REPORTED_ALWAYS)
            note_unseen_threads();
    /* The balance is known without these. */
    if (set_callback) {
        set_callback(EVENT_WORK, (Callback *)on_work);
        set_callback(EVENT_MASKED, (Callback *)on_masked);
    }
    return set_callback != NULL;
}

/* A hard pause dismisses the tool as the exit does, and the next region does not bring it back. */
static void finalize(ToolData *tool) {
    (void)tool;
    if (thread_is_pausing)
        note_dismissal();
}

EXPORTED Tool *ompt_start_tool(unsigned version, const char *runtime) {
    (void)version, (void)runtime;
    static Tool tool = {.initialize = initialize, .finalize = finalize};
    return &tool;
}
