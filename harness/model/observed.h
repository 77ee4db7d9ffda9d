/* The observers that a config can turn on, and what they add to a sample. The config, the record,
 * the schedule and the report know an observer only by its descriptor and its metrics. */
#pragma once

#include "model/sample.h"

enum { ROW_NAMES = 3, ROW_NUMBERS = 8 };

/* What an observer saw of one thing in a sample, such as a GPU kernel, a call or a source line. */
typedef struct {
    const char *names[ROW_NAMES]; /* together they say which; any but the first may be NULL */
    double numbers[ROW_NUMBERS];
} NamedRow;

typedef LIST(NamedRow) NamedRows;

typedef struct {
    const char *key;     /* in the record; NULL for a place that is not used */
    const char *heading; /* in the page */
    bool is_time;
} RowField;

typedef struct {
    const char *key;          /* of the list in the record; NULL if the observer gives no rows */
    const char *title, *note; /* of the page's table; NULL if a topic has its own */
    size_t most_kept;         /* those whose times add up to most */
    RowField names[ROW_NAMES], numbers[ROW_NUMBERS];
} RowsLayout;

typedef struct {
    const char *name;  /* in the config and the record */
    const char *title; /* of the page's table of its metrics */
    /* It works inside the program, which bends its times, so it has samples of its own. */
    bool is_inside;
    RowsLayout rows;
} Observer;

extern const Observer observer_table[OBSERVER_KINDS];

#define OBSERVED_EACH(id) for (ObservedId id = OBSERVED_PARALLEL; (id) < OBSERVED_END; (id)++)

/* What observers add to a sample besides values. */
typedef struct Observed {
    unsigned observers;               /* those that took part */
    const char *gaps[OBSERVER_KINDS]; /* why some of an observer's values are missing, or NULL */
    NamedRows rows[OBSERVER_KINDS];   /* by falling time */
} Observed;

/* Adds up the rows that have the same names, and keeps those that took longest. */
NamedRows longest_rows(NamedRows rows, const RowsLayout *layout);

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
/* A copy of a sample's values in which each of those has taken its metric's place. */
double *values_with_stand_ins(Arena *arena, const Sweep *sweep, const Variant *variant,
                              const double *values);
/* Whether the metric is a phase that "kernel_from" gives, or a formula that rests on one. */
bool rests_on_kernel_from(const Variant *variant, MetricId metric);
/* The set of the one observer that gives the metric in this variant, or the empty set. */
unsigned observer_giving(const Sweep *sweep, const Variant *variant, MetricId metric);
/* The observers that give the variant one of the sweep's measures. */
unsigned observers_of_measures(const Sweep *sweep, const Variant *variant);
/* The observers that take part in a sample of this role. */
unsigned observers_for_role(const Sweep *sweep, const Variant *variant, SampleRole role);

bool sample_was_watched(const Sample *sample, ObserverKind kind);
/* Whether the observer gave the sample any value or row. */
bool sample_was_seen(const Sweep *sweep, const Sample *sample, ObserverKind kind);
/* Whether it was taken for observers, and failed or was not seen by one of them. */
bool sample_was_in_vain(const Sweep *sweep, const Sample *sample);
