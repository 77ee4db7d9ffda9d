/* A metric: a number that a sample can have. A sweep has one table of them, and every sample has
 * one value for each row. Code that stores or shows values loops over the table. */
#pragma once

#include "base/memory.h"

#include <stdint.h>

/* A position in Sweep.metrics. */
typedef size_t MetricId;
#define NO_METRIC SIZE_MAX

/* Every sweep's table begins with these. */
enum {
    METRIC_WALL,
    METRIC_E2E,
    METRIC_SETUP, /* The phases are in the order in which they happen. */
    METRIC_H2D,
    METRIC_KERNEL,
    METRIC_D2H,
    METRIC_WRITE,
    METRIC_USER_TIME,
    METRIC_SYSTEM_TIME,
    METRIC_CPU_TIME,
    METRIC_MAX_RSS,
    METRIC_PAGE_FAULTS,
    METRIC_CONTEXT_SWITCHES,
    METRIC_EXCLUDED,
    METRIC_VALUE,
    METRIC_FLOPS,
    METRIC_BYTES,
    METRIC_THREADS,
    BUILTIN_METRICS
};

/* The observers' rows of builtin_metrics. A sweep has them only if it observes something, and
 * observed_id says where. */
typedef enum {
    OBSERVED_PARALLEL = BUILTIN_METRICS,
    OBSERVED_LOAD_BALANCE,
    OBSERVED_REGIONS,
    OBSERVED_GPU_KERNEL,
    OBSERVED_GPU_H2D,
    OBSERVED_GPU_D2H,
    OBSERVED_GPU_LAUNCHES,
    OBSERVED_GPU_ENERGY,
    OBSERVED_CPU_ENERGY,
    OBSERVED_H2D_BYTES,
    OBSERVED_D2H_BYTES,
    OBSERVED_IN_TEAMS,
    OBSERVED_BUSY,
    OBSERVED_IMBALANCE,
    OBSERVED_LOCKED_OUT,
    OBSERVED_SAMPLED_CPU,
    OBSERVED_TIMED_PART,
    OBSERVED_MPI,
    OBSERVED_RANK_BALANCE,
    OBSERVED_COMM_EFFICIENCY,
    OBSERVED_MPI_SPAN,
    OBSERVED_SINGLE,
    OBSERVED_END,
    OBSERVED_AFTER_0_2_0 = OBSERVED_LOCKED_OUT + 1 /* the first that 0.2.0 lacked */
} ObservedId;

/* A set of them, such as Variant.observers, is a bit mask. */
typedef enum {
    OBSERVER_OPENMP,
    OBSERVER_GPU,
    OBSERVER_ENERGY,
    OBSERVER_PROFILE,
    OBSERVER_MPI,
    OBSERVER_KINDS
} ObserverKind;

typedef enum {
    SOURCE_LAUNCHER,    /* measured from outside the process */
    SOURCE_RESULT_LINE, /* printed by the program, on the result line or where a pattern finds it */
    SOURCE_OBSERVER,    /* seen by an observer that the config turns on; see observed.h */
    SOURCE_PATTERN      /* named by the user, and given by a pattern or a formula */
} MetricSource;

typedef struct {
    const char *name;  /* in the record, the result line and the CSV files: "kernel_s" */
    const char *stem;  /* the name without its unit, as in "kernel_speedup" */
    const char *label; /* within a sentence: "kernel", "end-to-end" */
    const char *unit;  /* "s" for every time; "" for a count or a plain number */
    MetricSource source;
    bool higher_is_better;
    bool direction_given; /* the config says which way is better */
    bool may_be_negative;
    bool is_phase;   /* it is a part of the end-to-end time */
    MetricId within; /* the earlier phase that it is a part of, or 0 if it overlaps none */

    /* These are for SOURCE_OBSERVER. */
    bool is_internal; /* it serves an analysis, and has no column in the summary */
    ObserverKind observer;
    MetricId stands_for; /* the phase that it gives if "kernel_from" names its observer, or 0 */
} Metric;

typedef LIST(Metric) Metrics;
typedef LIST(MetricId) MetricIds;

extern const Metric builtin_metrics[OBSERVED_END];

/* The metric with this name or stem, or NO_METRIC. */
MetricId metrics_find(const Metrics *metrics, const char *name);
bool metric_is_time(const Metric *metric);
/* Whether, going by its unit, it allows for the amount of work, as a rate or a time per cell does.
 */
bool metric_counts_work(const Metric *metric);
/* Whether it is the user's and has a unit or a direction, which gives it a place in tables. */
bool metric_is_shown(const Metric *metric);
/* Whether it is read from the program's output. */
bool metric_is_printed(const Metric *metric);

/* Whether it is one of the observer's, and has a column. */
static inline bool metric_is_shown_for(const Metric *metric, ObserverKind observer) {
    return metric->source == SOURCE_OBSERVER && metric->observer == observer &&
           !metric->is_internal;
}

static inline bool metric_is_user_defined(const Metric *metric) {
    return metric->source == SOURCE_PATTERN;
}
