/* The first use of a tuning may compile it into a cache, and a search that timed only such uses
 * would rank compilers. So a variant that has warm-ups gets one before each try, until they have
 * shown that they make no difference. */
#pragma once

#include "schedule/schedule.h"

/* What is known of one search's first uses. It begins zeroed. */
typedef struct {
    int needless_in_a_row;
    double longest_delay_s; /* by which one took longer than the try after it */
    const Case *warmed;     /* the case whose try is awaited, or NULL */
    double wall_s, value;   /* of its warm-up */
} FirstUses;

/* Warms up a case that has a try on order, if that may matter. */
bool first_use_warm_up(FirstUses *uses, Schedule *schedule, const PlannedCase *planned,
                       MetricId metric, Error *error);
/* Holds a sample against the warm-up before it, if it had one. */
void first_use_judge(FirstUses *uses, const Case *sweep_case, const Sample *sample,
                     MetricId metric);
