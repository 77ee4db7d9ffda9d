/* Every function that is timed takes only integers and pointers, at most 13 of them, and returns
 * one. So one stand-in that hands on 16 words serves them all, whatever an implementation's handles
 * look like, and no mpi.h is needed. */
#include "mpi/calls.h"

#include "mpi_file.h"

#include <ctype.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>

typedef uintptr_t Word;

#define PARAMETERS                                                                                 \
    Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k,        \
        Word l, Word m, Word n, Word o, Word p
#define ARGUMENTS a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p

typedef Word Function(PARAMETERS);
typedef enum { CALL_ORDINARY, CALL_POLL, CALL_INIT, CALL_FINALIZE } CallKind;

static struct {
    Function *real;
    CallKind kind;
} targets[MPI_MOST_FUNCTIONS];
static int target_count;

/* These are copied into the file at the end, as it may be on a network's file system. */
static MpiFunctionTotal totals[MPI_MOST_FUNCTIONS];
static _Atomic int64_t other_threads_ns;

static MpiFile *file;
static int64_t initialised_ns;
static _Thread_local bool is_main_thread, is_in_call;
static _Thread_local int called; /* as an argument, it would make each stand-in copy the rest */

static int64_t now_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

static void begin_span(void) {
    file = tracer_file_create("mpi", sizeof *file);
    if (file)
        file->header.unfinished = true;
    for (int i = 0; i < MPI_MOST_FUNCTIONS; i++)
        totals[i].calls = totals[i].ns = 0;
    is_main_thread = true;
    initialised_ns = now_ns();
}

static void end_span(void) {
    if (!file)
        return;
    file->span_ns = now_ns() - initialised_ns;
    file->other_threads_ns = other_threads_ns;
    memcpy(file->functions, totals, sizeof totals);
    file->header.unfinished = false;
    msync(file, sizeof *file, MS_SYNC); /* another node may be the one that reads it */
    file = NULL;
}

/* A rank that sleeps between two polls is waiting for MPI, and one that computes there is not. Only
 * a gap that could hold a sleep is worth the system call that tells them apart. */
static int64_t time_asleep_before(CallKind kind, int64_t start_ns, int64_t end_ns) {
    static const int64_t SHORTEST_SLEEP_NS = 40000;
    static int64_t polled_ns, looked_ns, cpu_then_ns;
    static long sleeps_then;
    int64_t gap_ns = polled_ns ? start_ns - polled_ns : 0, asleep_ns = 0;
    polled_ns = kind == CALL_POLL ? end_ns : 0;
    looked_ns = polled_ns ? looked_ns : 0;
    struct rusage usage;
    if (!polled_ns || gap_ns < SHORTEST_SLEEP_NS || getrusage(RUSAGE_THREAD, &usage) != 0)
        return 0;
    int64_t cpu_ns = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * INT64_C(1000000000) +
                     (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1000;
    if (looked_ns && usage.ru_nvcsw != sleeps_then)
        asleep_ns = end_ns - looked_ns - (cpu_ns - cpu_then_ns);
    looked_ns = end_ns;
    cpu_then_ns = cpu_ns;
    sleeps_then = usage.ru_nvcsw;
    return asleep_ns < 0 ? 0 : asleep_ns < gap_ns ? asleep_ns : gap_ns;
}

/* A call within another, as from a language's binding or a callback, is part of the outer one. */
__attribute__((noinline)) static Word timed_call(PARAMETERS) {
    int which = called;
    Function *real = targets[which].real;
    if (is_in_call)
        return real(ARGUMENTS);
    if (targets[which].kind == CALL_FINALIZE)
        end_span();
    is_in_call = true;
    int64_t start_ns = now_ns();
    Word result = real(ARGUMENTS);
    int64_t ns = now_ns() - start_ns;
    is_in_call = false;
    if (targets[which].kind == CALL_INIT) {
        begin_span();
    } else if (is_main_thread) {
        totals[which].calls++;
        totals[which].ns += ns + time_asleep_before(targets[which].kind, start_ns, start_ns + ns);
    } else if (file) {
        other_threads_ns += ns;
    }
    return result;
}

/* A stand-in knows its target only by its own number, so there is one for each: 1000 to 1999. */
#define DEFINE(number)                                                                             \
    static Word stand_in_##number(PARAMETERS) {                                                    \
        called = (number)-1000;                                                                    \
        return timed_call(ARGUMENTS);                                                              \
    }
#define LIST(number) stand_in_##number,
/* clang-format off */
#define TEN(f, n) f(n##0) f(n##1) f(n##2) f(n##3) f(n##4) f(n##5) f(n##6) f(n##7) f(n##8) f(n##9)
#define HUNDRED(f, n) TEN(f, n##0) TEN(f, n##1) TEN(f, n##2) TEN(f, n##3) TEN(f, n##4) \
                      TEN(f, n##5) TEN(f, n##6) TEN(f, n##7) TEN(f, n##8) TEN(f, n##9)
#define EACH(f) HUNDRED(f, 10) HUNDRED(f, 11) HUNDRED(f, 12) HUNDRED(f, 13) HUNDRED(f, 14) \
                HUNDRED(f, 15) HUNDRED(f, 16) HUNDRED(f, 17) HUNDRED(f, 18) HUNDRED(f, 19)
/* clang-format on */

EACH(DEFINE)
static Function *const stand_ins[MPI_MOST_FUNCTIONS] = {EACH(LIST)};

/* Fortran's bindings, and profiling libraries, call PMPI_Send for MPI_Send. */
static const char *standard_name(const char *name) {
    return name + (*name == 'P');
}

/* Names such as MPI_COMM_DUP_FN and MPI_T_init_thread do not have this shape. The clock's functions
 * return a double, MPI_Pcontrol may take one, and the conversions of handles are not worth it. */
bool call_is_timed(const char *name) {
    static const char *const untimed[] = {"_Wtime", "_Wtick", "_Pcontrol", "2c", "2f"};
    name = standard_name(name);
    if (strncmp(name, "MPI_", 4) != 0 || !isupper((unsigned char)name[4]) ||
        !islower((unsigned char)name[5]) || strlen(name) >= MPI_NAME_SIZE)
        return false;
    for (size_t i = 0; i < sizeof untimed / sizeof *untimed; i++)
        if (strstr(name, untimed[i]))
            return false;
    return true;
}

static CallKind kind_of(const char *name) {
    if (strcmp(name, "MPI_Init") == 0 || strcmp(name, "MPI_Init_thread") == 0)
        return CALL_INIT;
    if (strncmp(name, "MPI_Test", 8) == 0 || strcmp(name, "MPI_Iprobe") == 0 ||
        strcmp(name, "MPI_Improbe") == 0)
        return CALL_POLL;
    return strcmp(name, "MPI_Finalize") == 0 ? CALL_FINALIZE : CALL_ORDINARY;
}

void *call_stand_in(const char *name, void *real) {
    int which = 0;
    while (which < target_count && (void *)targets[which].real != real &&
           (void *)stand_ins[which] != real)
        which++;
    if (which == MPI_MOST_FUNCTIONS)
        return NULL;
    if (which == target_count) {
        name = standard_name(name);
        memcpy(totals[which].name, name, strlen(name));
        targets[which].kind = kind_of(name);
        targets[target_count++].real = (Function *)real;
    }
    return (void *)stand_ins[which];
}
