/* Sorts intervals that may overlap, and may come in any order, into the time that they cover. Work
 * on several streams overlaps, so the sum of its durations can be more than the time that it took.
 */
#pragma once

#include "tracer_file.h"

typedef struct {
    int64_t start_ns, end_ns;
} Interval;

/* To bound its memory, it settles the earlier half of its intervals whenever it is full. */
typedef struct {
    Activity *covered; /* gains the intervals as they are settled */
    size_t room;
    Interval *pending;
    size_t count;
    int64_t settled_start_ns, settled_until_ns; /* the latest start and end among those settled */
} Timeline;

/* False if there was no memory, or if the interval comes too late to be placed. */
bool timeline_add(Timeline *timeline, Interval interval);
void timeline_settle(Timeline *timeline);
