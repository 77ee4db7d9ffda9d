/* Usage: planted FAULT THREADS MILLIONS
 *
 * A program with one fault, on the line whose comment names it. It uses OpenMP if that is on, TBB
 * if it is compiled as C++, and else pthreads. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef __cplusplus
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/spin_mutex.h>
#endif

enum { ROUNDS = 8, PIECES = 960, TURNS = 96, MOST_THREADS = 256 };

static int threads;
static long steps;

/* A chain of dependent operations, which needs nothing but its core. As a macro it has the line on
 * which it is used. */
#define COMPUTE(count)                                                                             \
    do {                                                                                           \
        double x = 1;                                                                              \
        for (long left = (count); left > 0; left--)                                                \
            x = x * 0.999 + 0.5;                                                                   \
        volatile double sink = x;                                                                  \
        (void)sink;                                                                                \
    } while (0)

#if defined(_OPENMP)
#define LOCK() _Pragma("omp critical")
#define UNLOCK()

static void on_each_thread(void (*part)(long)) {
#pragma omp parallel num_threads(threads)
#pragma omp for schedule(static)
    for (long thread = 0; thread < threads; thread++)
        part(thread);
}
#elif defined(__cplusplus)
static tbb::spin_mutex mutex;
#define LOCK() mutex.lock();
#define UNLOCK() mutex.unlock()

static void on_each_thread(void (*part)(long)) {
    static tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    tbb::parallel_for(0, threads, part, tbb::simple_partitioner());
}
#else
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
#define LOCK() pthread_mutex_lock(&mutex);
#define UNLOCK() pthread_mutex_unlock(&mutex)

static void (*present_part)(long);

static void *run_part(void *thread) {
    present_part(*(const long *)thread);
    return NULL;
}

static void on_each_thread(void (*part)(long)) {
    pthread_t ids[MOST_THREADS];
    long numbers[MOST_THREADS];
    present_part = part;
    for (long thread = 0; thread < threads; thread++) {
        numbers[thread] = thread;
        pthread_create(&ids[thread], NULL, run_part, &numbers[thread]);
    }
    for (long thread = 0; thread < threads; thread++)
        pthread_join(ids[thread], NULL);
}
#endif

static void even(long thread) {
    (void)thread;
    COMPUTE(steps / threads);
}

static void alone(void) {
    COMPUTE(steps / 2); /* serial */
}

/* A piece costs as much as the square of its number. */
static void uneven(long thread) {
    for (long piece = thread * PIECES / threads; piece < (thread + 1) * PIECES / threads; piece++)
        COMPUTE(3 * steps / PIECES * piece * piece / PIECES / PIECES); /* imbalance */
}

static long pieces_taken;

/* Its turns are few and long. Waking a waiter takes CPU time too, on the line that unlocks. */
static void queue(long thread) {
    (void)thread;
    while (__atomic_fetch_add(&pieces_taken, 1, __ATOMIC_RELAXED) < TURNS) {
        COMPUTE(steps / TURNS / 8);
        LOCK() /* lock */
        COMPUTE(steps / TURNS / 2);
        UNLOCK();
    }
}

static long counters[MOST_THREADS];

static void crowd(long thread) {
    for (long left = steps / threads / 16; left > 0; left--)
        __atomic_fetch_add(&counters[thread], 1, __ATOMIC_RELAXED); /* false-sharing */
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Its kernel time leaves out a serial set-up, which takes longer than the uneven part. */
static void set_up_and_time(void) {
    COMPUTE(2 * ROUNDS * steps); /* set-up */
    double start = now();
    for (int round = 0; round < ROUNDS; round++)
        on_each_thread(uneven);
    printf("sweepbench: kernel_s=%.6f\n", now() - start);
}

int main(int argc, char **argv) {
    if (argc != 4)
        return 2;
    const char *fault = argv[1];
    threads = (int)strtol(argv[2], NULL, 10);
    steps = 1000000 * strtol(argv[3], NULL, 10) / ROUNDS;
    if (strcmp(fault, "set-up") == 0) {
        set_up_and_time();
        return 0;
    }
    for (int round = 0; round < ROUNDS; round++) {
        pieces_taken = 0;
        if (strcmp(fault, "serial") == 0)
            alone();
        on_each_thread(strcmp(fault, "imbalance") == 0       ? uneven
                       : strcmp(fault, "lock") == 0          ? queue
                       : strcmp(fault, "false-sharing") == 0 ? crowd
                                                             : even);
    }
    return 0;
}
