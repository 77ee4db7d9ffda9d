/* Whether a measure allows for work that grows with the workers. Cells per second and microseconds
 * per cell do; seconds and steps per second are for the whole problem. */
#pragma once

#include "analysis/summary.h"

/* `last` has `work` times the work of `first`, which is NAN if unknown, and `growth` times its
 * workers. */
WorkCount work_count_of(const Summary *first, const Summary *last, MetricId measure, double work,
                        double growth);
