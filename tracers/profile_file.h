/* The files that the `profile` tracer leaves. Unlike the other tracers it writes a log, so each
 * thread has a file of its own, and begins another when that is full. */
#pragma once

#include "tracer_file.h"

/* The variable that has the time at which the sample began, on CLOCK_MONOTONIC in nanoseconds. */
#define PROFILE_ORIGIN_VARIABLE "SWEEPBENCH_PROFILE_ORIGIN"

enum { MOST_FRAMES = 13, FILE_SPANS = 384, FILE_READINGS = 500, FILE_PATH_BYTES = 8192 };

typedef enum {
    SPAN_RUNNING,   /* on a CPU */
    SPAN_SPINNING,  /* on a CPU during one of the waits below, which has a span of its own */
    SPAN_PREEMPTED, /* it would have run, if it had had a CPU */
    SPAN_AT_LOCK,
    SPAN_AT_FUTEX, /* only the stack can tell whether that is a lock */
    SPAN_ASLEEP
} SpanKind;

typedef struct {
    uint32_t path;    /* where the name of its program or library begins in ProfileFile.paths */
    uint32_t address; /* as that file's symbols have it */
} ProfileFrame;

/* What one thread did for a while. Times are on CLOCK_MONOTONIC. */
typedef struct {
    int64_t start_ns, end_ns;
    int32_t thread;
    uint8_t kind, depth;
    ProfileFrame frames[MOST_FRAMES]; /* the innermost first */
} ProfileSpan;

/* The main thread read a clock, as it does to time a part of the program. */
typedef struct {
    int64_t at_ns, value_ns;
} ClockReading;

typedef struct {
    TracerHeader header;
    uint8_t readings_missed; /* the process made more than are kept */
    int32_t process;
    int64_t cpu_ns; /* what its threads used up to their last samples, by the exact clock */
    uint32_t span_count, reading_count, path_bytes;
    char paths[FILE_PATH_BYTES];
    ClockReading readings[FILE_READINGS];
    ProfileSpan spans[FILE_SPANS];
} ProfileFile;

/* The `openmp` tracer takes libgomp's locks past the `profile` tracer, so if both are loaded it
 * calls these around each wait. */
__attribute__((weak)) EXPORTED int64_t sweepbench_lock_wait_begin(void);
__attribute__((weak)) EXPORTED void sweepbench_lock_wait_end(int64_t begun);

/* The log of a long sample is thinned. After 8.6 s only one window of 34 ms in two is kept, after
 * twice that time one in four, and so on, in all threads alike. This gives the time on a clock that
 * stands still between those windows, and makes up for that within them. A span during which it
 * does not move need not be logged. */
static inline int64_t thinned_ns(int64_t since_origin_ns) {
    const int64_t whole_ns = INT64_C(1) << 33, window_ns = INT64_C(1) << 25;
    int64_t stride = 1;
    while (since_origin_ns / stride >= whole_ns)
        stride *= 2;
    int64_t into_cycle_ns = since_origin_ns % (stride * window_ns);
    return since_origin_ns - into_cycle_ns +
           stride * (into_cycle_ns < window_ns ? into_cycle_ns : window_ns);
}
