/* Writes one thread's spans and clock readings to its files. It is safe in a signal handler, but a
 * log must not be entered twice. */
#pragma once

#include "profile/unwind.h"
#include "profile_file.h"

typedef struct {
    ProfileFile *file; /* NULL until there is something to write */
    bool has_failed;   /* a file could not be made */
    size_t readings;
    int32_t thread;
    uintptr_t stack_bottom, stack_top;
} Log;

/* Whether the process is to be profiled. Call it before the others, and not in a handler. */
bool logs_prepare(void);
void log_span(Log *log, SpanKind kind, int64_t start_ns, int64_t end_ns, Registers registers);
void log_reading(Log *log, ClockReading reading);
/* Whether it has told that it takes no more. */
bool log_has_enough_readings(const Log *log);
void log_close(Log *log);
