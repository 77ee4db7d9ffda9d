/* The time covered by intervals that may overlap, and may come in any order. Work on several
 * streams overlaps, so the sum of its durations can be more than the time that it took. */
#ifndef TRACERS_GPU_TIMELINE_H
#define TRACERS_GPU_TIMELINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int64_t start_ns, end_ns;
} Interval;

/* Zeroed, it is empty. To bound its memory, it keeps only the latest half million intervals or
 * more, and only the sum of those before them. */
typedef struct {
    Interval *pending;
    size_t count;
    int64_t settled_ns, settled_until_ns;
} Timeline;

/* False if there was no memory. */
bool timeline_add(Timeline *timeline, Interval interval);
int64_t timeline_covered_ns(Timeline *timeline);

#endif
