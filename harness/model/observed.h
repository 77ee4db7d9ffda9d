/* The observers that a config can turn on, their metrics, and what they add to a sample.
 *
 * `openmp` and `gpu` load a probe into the program, which bends its times, so they run in samples
 * of their own. `energy` reads meters from outside, so it runs in the timed samples. */
#ifndef MODEL_OBSERVED_H
#define MODEL_OBSERVED_H

#include "model/sample.h"

/* A set of them, such as Variant.observers, is a bit mask: 1u << kind. */
typedef enum { OBSERVER_OPENMP, OBSERVER_GPU, OBSERVER_ENERGY, OBSERVER_KINDS } ObserverKind;

enum { PROBING_OBSERVERS = 1 << OBSERVER_OPENMP | 1 << OBSERVER_GPU };

/* The names in a config, by kind; NULL follows the last. */
extern const char *const observer_names[OBSERVER_KINDS + 1];

typedef enum {
    OBSERVED_PARALLEL,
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
    /* These are summed over threads, and are not columns of summary.csv. */
    OBSERVED_IN_TEAMS,
    OBSERVED_BUSY,
    OBSERVED_IMBALANCE,
    OBSERVED_LOCKED_OUT,
    OBSERVED_METRICS,
    OBSERVED_COLUMNS = OBSERVED_IN_TEAMS
} ObservedId;

typedef struct {
    ObserverKind observer;
    Metric metric;
} ObservedMetric;

extern const ObservedMetric observed_metrics[OBSERVED_METRICS];

/* One GPU kernel's launches in a sample, and the sum of their times. */
typedef struct {
    const char *name;
    double launches, seconds;
} KernelTotal;

typedef LIST(KernelTotal) KernelTotals;

/* What observers add to a sample besides values. */
typedef struct Observed {
    unsigned observers;               /* those that took part */
    const char *gaps[OBSERVER_KINDS]; /* why some of an observer's values are missing, or NULL */
    KernelTotals kernels;             /* those that took longest, by falling time */
} Observed;

/* The observers that any of its variants has. */
unsigned sweep_observers(const Sweep *sweep);
/* Appends the observers' metrics to the sweep's table if some variant has an observer. They are
 * left out otherwise, as every row costs memory in each sample and case. */
void sweep_add_observed_metrics(Sweep *sweep);
/* The metric's position in the sweep's table, or NO_METRIC if the sweep observes nothing. */
MetricId observed_id(const Sweep *sweep, ObservedId id);

/* The metric that stands for `metric` in this variant: an observer's where "kernel_from" says so,
 * and otherwise the same one. */
MetricId variant_metric(const Sweep *sweep, const Variant *variant, MetricId metric);
/* The set of the one observer that gives the metric in this variant, or the empty set. */
unsigned observer_giving(const Sweep *sweep, const Variant *variant, MetricId metric);
/* The observers that give the variant one of the sweep's measures. */
unsigned observers_of_measures(const Sweep *sweep, const Variant *variant);
/* The observers that take part in a sample of this role. */
unsigned observers_for_role(const Sweep *sweep, const Variant *variant, SampleRole role);
/* Whether samples in this role are taken only for observers, so that a failure is not the case's.
 */
bool role_serves_observers(SampleRole role);

bool sample_was_watched(const Sample *sample, ObserverKind kind);
/* Whether the observer gave the sample any value. */
bool sample_was_seen(const Sweep *sweep, const Sample *sample, ObserverKind kind);
/* Whether it was taken for observers, and failed or was not seen by one of them. */
bool sample_was_in_vain(const Sweep *sweep, const Sample *sample);

#endif
