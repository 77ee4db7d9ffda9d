/* Holds one case's profile against another's, to say which lines took the extra time.
 *
 * Along a scaling curve that is the lost efficiency: P threads for T seconds are P × T
 * thread-seconds, and what a line's have grown by since the fewest threads, as a share of P × T, is
 * the efficiency that it costs. */
#pragma once

#include "analysis/summary.h"
#include "model/profile_rows.h"

typedef struct {
    const char *function, *file;
    const char *line; /* NULL for a function's small lines together, or if none is known */
    Spent spent;
    double amount;
} Culprit;

/* The largest first. */
typedef LIST(Culprit) Culprits;

typedef struct {
    const Summary *summary;
    const char *gap; /* why its loss cannot be put on lines, or NULL */
    /* Their amounts are fractions of efficiency. With the next two they add up to what the timed
     * samples lost. */
    Culprits lines;
    double unplaced;   /* lost while no thread was seen to work or to wait */
    double only_timed; /* not lost by the observed samples */
    bool had_load;     /* other work disturbed either kind of sample, here or in the reference */
} LostLines;

/* It has neither lines nor a gap unless the point is to be profiled, has a CPU for each thread,
 * and scales poorly. */
LostLines profile_lost_lines(Arena *arena, const Curve *curve, const Summary *point);

typedef struct {
    Culprits lines;       /* their amounts are seconds of elapsed time */
    const char *gap;      /* why there can be none, or NULL */
    const Summary *blind; /* the side that has the gap */
} ExtraTime;

/* What made `after` take longer than `before`, which may be of another analysis. It has neither
 * lines nor a gap unless a side is to be profiled. */
ExtraTime profile_extra_time(Arena *arena, const Summary *before, MetricId measure_before,
                             const Summary *after, MetricId measure_after);
/* One for each function and way of spending, which has the sum of its lines and the largest's
 * number. */
Culprits culprits_by_function(Arena *arena, const Culprits *lines);
