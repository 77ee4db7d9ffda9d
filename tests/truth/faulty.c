/* An OpenMP program with a planted fault, which prints its own account of where its time went.
 *
 * Usage: faulty THREADS
 * faults.py puts the definitions of EVEN_S, SERIAL_S, LOCKED_S, UNEVEN_S and SKEW in front of this
 * file. The times are those of one thread, and SLOWNESS in the environment multiplies them. Work
 * lasts until a time on the clock, so that load changes its length little. */
#include <math.h>
#include <omp.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#ifndef SKEW
enum { EVEN_S, SERIAL_S, LOCKED_S, UNEVEN_S, SKEW };
#endif

enum { MOST_THREADS = 8, TURNS = 24, STEPS_BETWEEN_READINGS = 40000 };

static const double SET_UP_S = 0.012;
/* A virtual machine that stands still can count that as CPU time, in which no tick comes. */
static const double STALL_S = 0.002;

static int threads;
static atomic_int started, finished, turns_taken; /* in the present stage */
static double slowness;

/* One thread's share of a stage. */
typedef struct {
    double start, end, cpu_start, cpu_s, locked_out_s;
    /* Others' idle time while this one was on a CPU: its own share of that of the threads that had
     * finished, and all of that of the threads that had no work. */
    double least_idle_s, most_idle_s;
} Part;

static struct {
    /* The regions' time from their threads' first start to their last end, and as the main thread
     * sees it. An observer's lies between the two. */
    double inside_s, around_s;
    double busy_s, most_busy_s, imbalance_s; /* in regions */
    double cpu_s, most_lost_s;               /* in all stages */
    double least_fault_s, most_fault_s;      /* what the fault kept threads from working */
    double least_part_s; /* the least CPU time that a thread spent on the fault */
} account = {.least_part_s = INFINITY};

static double seconds_of(struct timespec time) {
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The profile observer does not see these readings, which are too many for it to keep. */
static double read_clock(clockid_t clock) {
    struct timespec time;
    syscall(SYS_clock_gettime, clock, &time);
    return seconds_of(time);
}

static double now(void) {
    return read_clock(CLOCK_MONOTONIC);
}

static double cpu_now(void) {
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

static bool keeps_working(Part *part, double until) {
    double passed_s = cpu_now() - part->cpu_start - part->cpu_s;
    int done = finished, working = started - done;
    part->cpu_s += passed_s;
    part->least_idle_s += passed_s < STALL_S ? passed_s * done / (threads - done) : 0;
    part->most_idle_s += passed_s * (threads - working);
    return now() < until;
}

/* As a macro it has the line on which it is used. */
#define WORK(seconds)                                                                              \
    for (double until = now() + slowness * (seconds); keeps_working(part, until);)                 \
        for (volatile int step = 0; step < STEPS_BETWEEN_READINGS; step++)

static void set_up(Part *part) {
    WORK(SET_UP_S); /* set-up */
}

static void alone(Part *part) {
    WORK(SERIAL_S); /* serial */
}

static void even(Part *part) {
    WORK((double)EVEN_S / threads); /* even */
}

static void uneven(Part *part) {
    double weight = omp_get_thread_num() ? 1 : SKEW;
    WORK(UNEVEN_S * weight / (SKEW + threads - 1)); /* imbalance */
}

static void queue(Part *part) {
    while (turns_taken++ < TURNS) {
        double asked = now();
#pragma omp critical /* waiting */
        {
            part->locked_out_s += now() - asked;
            WORK((double)LOCKED_S / TURNS);
        }
    }
}

typedef void Task(Part *);

static Part do_part(Task *task) {
    Part part = {.start = now(), .cpu_start = cpu_now()};
    started++;
    task(&part);
    part.cpu_s = cpu_now() - part.cpu_start;
    part.end = now();
    finished++;
    return part;
}

static Part on_one_thread(Task *task) {
    started = finished = threads - 1; /* The others have no work. */
    return do_part(task);
}

static void serial_stage(void) {
    Part part = on_one_thread(alone);
    account.cpu_s += part.cpu_s;
    account.least_fault_s = part.least_idle_s;
    account.most_fault_s = part.most_idle_s;
    account.most_lost_s += part.most_idle_s;
}

static void add_to_account(const Part *parts, Task *task) {
    double first_start = INFINITY, last_end = 0, most_busy_s = 0;
    for (const Part *part = parts; part < parts + threads; part++) {
        first_start = fmin(first_start, part->start);
        last_end = fmax(last_end, part->end);
        account.busy_s += part->cpu_s;
        account.cpu_s += part->cpu_s;
        most_busy_s = fmax(most_busy_s, part->cpu_s);
    }
    account.inside_s += last_end - first_start;
    account.most_busy_s += most_busy_s;
    for (const Part *part = parts; part < parts + threads; part++) {
        account.imbalance_s += fmin(most_busy_s - part->cpu_s, last_end - part->end);
        /* A thread that loses its CPU while it holds the lock can pass for an idle one. */
        double most_s = task == queue ? last_end - first_start - part->cpu_s : part->most_idle_s;
        account.most_lost_s += most_s;
        if (task == even)
            continue;
        account.least_fault_s += task == queue ? part->locked_out_s : part->least_idle_s;
        account.most_fault_s += most_s;
        account.least_part_s = fmin(account.least_part_s, part->cpu_s);
    }
}

static void parallel_stage(Task *task) {
    Part parts[MOST_THREADS] = {0};
    started = finished = 0;
    double start = now();
#pragma omp parallel num_threads(threads)
    parts[omp_get_thread_num()] = do_part(task);
    account.around_s += now() - start;
    add_to_account(parts, task);
}

int main(int argc, char **argv) {
    const char *slow = getenv("SLOWNESS");
    if (argc != 2 || !slow)
        return 2;
    threads = (int)strtol(argv[1], NULL, 10);
    slowness = strtod(slow, NULL);
    on_one_thread(set_up);

    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    parallel_stage(even);
    if (SERIAL_S > 0)
        serial_stage();
    if (UNEVEN_S > 0)
        parallel_stage(uneven);
    if (LOCKED_S > 0)
        parallel_stage(queue);
    clock_gettime(CLOCK_MONOTONIC, &end);

    printf("took_s=%.9f\n", seconds_of(end) - seconds_of(start));
    printf("inside_s=%f around_s=%f busy_s=%f most_busy_s=%f imbalance_s=%f\n", account.inside_s,
           account.around_s, account.busy_s, account.most_busy_s, account.imbalance_s);
    printf("cpu_s=%f most_lost_s=%f least_fault_s=%f most_fault_s=%f least_part_s=%f\n",
           account.cpu_s, account.most_lost_s, account.least_fault_s, account.most_fault_s,
           account.least_part_s);
    return 0;
}
