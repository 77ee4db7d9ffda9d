/* Usage: constructs NAME
 *
 * Runs one construct of OpenMP on two threads. Unless it says otherwise, one thread gets three
 * times the work of the other, so the true load balance is 2/3. Work is measured by the thread's
 * CPU clock, which makes that so on a loaded machine too. */
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const double UNIT_S = 0.008;
static atomic_int arrived, units_done;

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void work(int units) {
    double end = cpu_seconds() + units * UNIT_S;
    while (cpu_seconds() < end)
        continue;
    units_done += units;
}

static void share(int which) {
    work(which ? 1 : 3);
}

/* Sleeps until the other thread has come too, so that neither can take both shares. */
static void meet(void) {
    for (int pair = arrived++ / 2; arrived < 2 * (pair + 1);)
        usleep(2000);
}

static void take_share(int which) {
    meet();
    share(which);
}

static void plain(void) {
#pragma omp parallel
    share(omp_get_thread_num());
}

static void even(void) {
#pragma omp parallel
    work(2);
}

/* One thread idles for 2 units beside the block, and for 2 more beside a greater share. */
#define BLOCK_THEN_SHARES(name, pragma)                                                            \
    static void name(void) {                                                                       \
        _Pragma("omp parallel") {                                                                  \
            _Pragma(pragma) work(2);                                                               \
            _Pragma("omp barrier") share(omp_get_thread_num());                                    \
        }                                                                                          \
    }

BLOCK_THEN_SHARES(single, "omp single")
BLOCK_THEN_SHARES(master, "omp master")

static void empty_single(void) {
#pragma omp parallel
    {
#pragma omp single nowait
        work(0);
        share(omp_get_thread_num());
    }
}

static void barrier(void) {
#pragma omp parallel
    {
        share(omp_get_thread_num());
#pragma omp barrier
        work(0);
    }
}

static void alternating_regions(void) {
    for (int turn = 0; turn < 2; turn++) {
#pragma omp parallel
        share(omp_get_thread_num() == turn);
    }
}

static void alternating_loops(void) {
#pragma omp parallel
    for (int turn = 0; turn < 2; turn++) {
#pragma omp for schedule(dynamic)
        for (int i = 0; i < 2; i++)
            take_share(omp_get_thread_num() == turn);
    }
}

/* GCC starts each of these by a function of its own. */
#define PRAGMA(text) _Pragma(#text)
#define LOOP(...)                                                                                  \
    PRAGMA(omp parallel for schedule(__VA_ARGS__))                                                 \
    for (int i = 0; i < 2; i++)                                                                    \
        take_share(i);

/* clang-format off */
static void dynamic_loops(void) { LOOP(dynamic) LOOP(monotonic : dynamic) }
static void guided_loops(void) { LOOP(guided) LOOP(monotonic : guided) }
static void runtime_loops(void) { LOOP(runtime) LOOP(monotonic : runtime) LOOP(nonmonotonic : runtime) }
/* clang-format on */

static void sections(void) {
#pragma omp parallel sections
    {
#pragma omp section
        take_share(0);
#pragma omp section
        take_share(1);
    }
}

void GOMP_parallel_start(void (*body)(void *), void *data, unsigned threads);
void GOMP_parallel_end(void);

static void own_share(void *unused) {
    (void)unused;
    share(omp_get_thread_num());
}

static void old_entry(void) {
    GOMP_parallel_start(own_share, NULL, 0);
    own_share(NULL);
    GOMP_parallel_end();
}

static void make_tasks(void) {
    for (int i = 0; i < 2; i++) {
#pragma omp task
        take_share(i);
    }
}

static void tasks_in_barrier(void) {
#pragma omp parallel
    {
#pragma omp single
        make_tasks();
#pragma omp barrier
    }
}

static void tasks_at_end(void) {
#pragma omp parallel
#pragma omp master
    make_tasks();
}

/* The thread that waits for the tasks gets the short one. */
static void task_wait(void) {
#pragma omp parallel
#pragma omp master
    {
        for (int i = 0; i < 2; i++) {
#pragma omp task
            take_share(omp_get_thread_num() == 0);
        }
#pragma omp taskwait
    }
}

static void task_loop(void) {
#pragma omp parallel
#pragma omp master
#pragma omp taskloop num_tasks(2)
    for (int i = 0; i < 2; i++)
        take_share(omp_get_thread_num() == 0);
}

static void task_reduction(void) {
    int sum = 0;
#pragma omp parallel reduction(task, + : sum)
    {
#pragma omp task in_reduction(+ : sum)
        sum += 21;
        share(omp_get_thread_num());
    }
    if (sum != 42)
        abort();
}

/* The first thread gets in first, and the second then waits for all of its long share. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define EXCLUSIVE(enter, leave)                                                                    \
    PRAGMA(omp parallel) {                                                                         \
        int thread = omp_get_thread_num();                                                         \
        if (thread == 1)                                                                           \
            meet();                                                                                \
        enter {                                                                                    \
            if (thread == 0)                                                                       \
                meet();                                                                            \
            share(thread);                                                                         \
        }                                                                                          \
        leave;                                                                                     \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

static void critical(void) {
    EXCLUSIVE(PRAGMA(omp critical), )
    EXCLUSIVE(PRAGMA(omp critical(named)), )
}

static void locks(void) {
    omp_lock_t lock;
    omp_nest_lock_t nest;
    omp_init_lock(&lock);
    omp_init_nest_lock(&nest);
    EXCLUSIVE(omp_set_lock(&lock);, omp_unset_lock(&lock))
    EXCLUSIVE(omp_set_nest_lock(&nest);, omp_unset_nest_lock(&nest))
}

static void failed_test_lock(void) {
    omp_lock_t lock;
    omp_init_lock(&lock);
    omp_set_lock(&lock);
#pragma omp parallel
    if (omp_get_thread_num() == 0 || !omp_test_lock(&lock))
        share(omp_get_thread_num());
}

static void ordered(void) {
#pragma omp parallel for ordered schedule(static, 1)
    for (int i = 0; i < 2; i++) {
#pragma omp ordered
        share(i);
    }
}

/* The thread with less to do skips its ordered block, and waits for its turn all the same. */
static void ordered_skipped(void) {
#pragma omp parallel for ordered schedule(static, 1)
    for (int i = 0; i < 2; i++) {
        share(i);
        if (i == 0) {
#pragma omp ordered
            work(0);
        }
    }
}

static void doacross(void) {
#pragma omp parallel for ordered(2) schedule(static, 1)
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 1; j++) {
#pragma omp ordered depend(sink : i - 1, j)
            share(i);
#pragma omp ordered depend(source)
        }
}

static void nested(int inner_threads) {
    omp_set_max_active_levels(2);
#pragma omp parallel
    {
        int outer = omp_get_thread_num();
#pragma omp parallel num_threads(inner_threads)
        {
#pragma omp barrier
            work(0);
        }
        share(outer);
    }
}

static void nested_alone(void) {
    nested(1);
}

static void nested_teams(void) {
    nested(2);
}

/* The short share's thread spins in the program's own code, which cannot be told from work. */
static void own_spin_wait(void) {
#pragma omp parallel
    {
        double end = cpu_seconds() + 3 * UNIT_S;
        share(omp_get_thread_num());
        while (cpu_seconds() < end)
            continue;
    }
}

static void *start_region(void *unused) {
    plain();
    return unused;
}

static void two_leaders(void) {
    pthread_t other;
    pthread_create(&other, NULL, start_region, NULL);
    plain();
    pthread_join(other, NULL);
}

/* libgomp's threads do not survive a fork, so the parent's region has none. */
static void forked(void) {
#pragma omp parallel num_threads(1)
    work(0);
    if (fork() == 0) {
        plain();
        _exit(0);
    }
    wait(NULL);
}

/* The child's region is three times as long as each of the two around it. */
static void child_between(void) {
    for (int turn = 0; turn < 3; turn++) {
        if (turn == 1 && fork() != 0) {
            wait(NULL);
            continue;
        }
#pragma omp parallel num_threads(1)
        usleep(turn == 1 ? 150000 : 50000);
        if (turn == 1)
            _exit(0);
    }
}

static void paused(omp_pause_resource_t kind) {
    plain();
    omp_pause_resource_all(kind);
    plain();
}

static void soft_pause(void) {
    paused(omp_pause_soft);
}

static void hard_pause(void) {
    paused(omp_pause_hard);
}

static void exit_in_region(void) {
#pragma omp parallel
#pragma omp master
    _exit(0);
}

static void no_region(void) {
    work(1);
}

/* Gives the units of work that were done, or 0 for an unknown name. */
int run_construct(const char *name) {
#define ENTRY(function)                                                                            \
    { #function, function }
    static const struct {
        const char *name;
        void (*run)(void);
    } CONSTRUCTS[] = {ENTRY(plain),
                      ENTRY(even),
                      ENTRY(barrier),
                      ENTRY(single),
                      ENTRY(master),
                      ENTRY(empty_single),
                      ENTRY(alternating_regions),
                      ENTRY(alternating_loops),
                      ENTRY(dynamic_loops),
                      ENTRY(guided_loops),
                      ENTRY(runtime_loops),
                      ENTRY(sections),
                      ENTRY(old_entry),
                      ENTRY(tasks_in_barrier),
                      ENTRY(tasks_at_end),
                      ENTRY(task_wait),
                      ENTRY(task_loop),
                      ENTRY(task_reduction),
                      ENTRY(critical),
                      ENTRY(locks),
                      ENTRY(failed_test_lock),
                      ENTRY(ordered),
                      ENTRY(ordered_skipped),
                      ENTRY(child_between),
                      ENTRY(soft_pause),
                      ENTRY(hard_pause),
                      ENTRY(doacross),
                      ENTRY(nested_alone),
                      ENTRY(nested_teams),
                      ENTRY(own_spin_wait),
                      ENTRY(two_leaders),
                      ENTRY(forked),
                      ENTRY(exit_in_region),
                      ENTRY(no_region)};
    units_done = 0;
    for (size_t i = 0; i < sizeof CONSTRUCTS / sizeof *CONSTRUCTS; i++)
        if (strcmp(name, CONSTRUCTS[i].name) == 0)
            CONSTRUCTS[i].run();
    return units_done;
}

int main(int argc, char **argv) {
    printf("units %d\n", argc > 1 ? run_construct(argv[1]) : 0);
    return 0;
}
