/* Applies a variant's `metrics`, `expect` and `reject` to its output. */
#pragma once

#include "model/sample.h"
#include "output/output.h"

enum { MAX_CHECKSUM_BYTES = 256 };

/* The reading of one sample. */
typedef struct {
    const Sweep *sweep;
    const Case *sweep_case;
    const Output *output;
    Arena *arena;
    Sample *sample;
    Text *trace; /* may be NULL */
    Error error;
    bool found_nothing; /* it failed because a pattern matches no line, or is not usable */
} Reading;

bool rules_apply(Reading *reading);
/* Adds to the trace that `line` was used for `purpose`. */
void reading_trace(Reading *reading, const char *purpose, const char *line);
/* Flags the sample if a metric came from the last of `lines`, one for each worker, and another line
 * was worse. The slowest worker decides when the work is done. */
void reading_doubt_last(Reading *reading, MetricId id, size_t lines, double least, double most);
