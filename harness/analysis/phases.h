/* Where a case's end-to-end time goes. */
#pragma once

#include "analysis/summary.h"

typedef struct {
    /* NO_METRIC stands for start-up, which is all that the program did not report as a phase:
     * loading, exit and the like. */
    MetricId metric;
    const char *label;
    MetricId within;      /* the phase that it is a part of, or 0 */
    double whole_seconds; /* as it was reported */
    double seconds;       /* what is left of that without its parts; these add up */
} Phase;

typedef LIST(Phase) Phases;

/* Start-up and then every metric of the sweep that is a phase, each with no time. */
Phases phases_of_sweep(Arena *arena, const Sweep *sweep);
/* The same phases with the times of the case's median sample, or the mean of its middle two, so
 * that they add up to the median end-to-end time; medians of each phase would not. The list is
 * empty if the case reports no phase, or more time than it took. A phase that an observer gives is
 * the median of the observed samples. Phases of the user's own are taken to lie within the kernel,
 * even if the config does not say so, where they add up to it or fit nowhere else. */
Phases phases_of(Arena *arena, const Summary *summary);
