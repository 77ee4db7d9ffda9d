/* A validated sweep and its cases: plain values, all owned by the sweep's arena. */
#pragma once

#include "model/figure.h"
#include "model/variant.h"

/* One combination of problem axes. Cases on the same problem can be divided by one another. */
typedef struct {
    const AxisValue **values; /* by axis position; NULL for tuning axes and those not used */
    size_t position;          /* in Sweep.problems */
} Problem;

/* One variant, with a value for each axis that it uses. */
typedef struct Case {
    const Variant *variant;
    const Problem *problem;
    const AxisValue **values; /* by axis position; NULL where the variant does not use the axis */
    /* The baseline variant on this problem, at the case's own values on Sweep.baseline_match and at
     * the first value of its other tuning axes. It may be the case itself, or NULL if there is
     * none. */
    const struct Case *baseline;
    /* The same with no axis matched, so that all answers to a problem are held against one. */
    const struct Case *answer_baseline;
    /* Another version of the case, such as its first revision, with which "paired" pairs it as it
     * does with its baseline; or NULL. */
    const struct Case *counterpart;
    /* In weak scaling, the value of Sweep.scaling.grown_axis before it grew. NULL in strong scaling
     * and for variants without the scaling axis, which run every grown problem. */
    const AxisValue *ungrown;
    int repeats;
    bool excepted;   /* an exception set the repeats, so "precision" does not */
    bool unlisted;   /* only the record has it, so it has no problem, baseline or position */
    Hash identity;   /* of the variant's name and the values: the same in every config and run */
    size_t position; /* in Sweep.cases */
} Case;

enum { MAX_CASES = 1000000, MAX_VARIANTS = 1000, MAX_REPEATS = 10000000 };

/* Gives the cases that match another number of repeats; 0 leaves them out. */
typedef struct {
    Strings variants;             /* empty matches all */
    GivenValues values[MAX_AXES]; /* likewise */
    int repeats;
} Exception;

typedef struct {
    const char *partition, *account, *time, *gpu_type;
    int gpus;                                        /* -1 if not given */
    int cpus, node_cores, max_parallel, array_limit; /* 0 if not given */
    bool exclusive;
    Strings setup, options;
} SlurmSettings;

/* How the problem and the workers go together. */
typedef struct {
    int axis;                  /* the position of `threads`, or of the axis named instead; or -1 */
    bool weak;                 /* the problem grows with that axis */
    int grown_axis;            /* the one that sweepbench grows, or -1 */
    int per_axis;              /* or else the workers that the size is for one of, or -1 */
    bool work_is_stated;       /* the config has "scaling" or "grow" */
    bool skips_grown_baseline; /* only variants that scale run the grown problems */
    double growth_power;       /* the work is proportional to its value to this power */
} SweepScaling;

/* How a run takes and stores samples. */
typedef struct {
    double precision; /* 0, or the wanted half-width of a speedup's interval as a fraction */
    bool paired;
    int max_repeats;
    /* If not 0, the precision gets no more than this much of samples for a figure. Only `time` sets
     * it. */
    double patience_s;
    bool controls;           /* a run that adds to stored results takes control samples */
    double wait_for_quiet_s; /* the longest that a sample is held back; 0 for not at all */
    int seed;                /* not negative */
    size_t keep_output;      /* bytes of each stream kept in the record */
} SweepSampling;

/* The file that a config was read from, and what it then held. The path is absolute, or NULL. */
typedef struct {
    const char *path;
    Hash hash;
} ConfigFile;

typedef struct {
    Arena arena;
    const char *name, *description; /* the description may be NULL */
    const char *path;               /* of the config; NULL for one read from a record */
    ConfigFile config_file;
    const char *repository;   /* that has the revisions; NULL without any, or without a config */
    LIST(Axis) axes;          /* those that some variant uses: problem axes, tuning, derived */
    LIST(Variant *) variants; /* in the config's order, then those that measure limits */
    const Variant *baseline;
    Metrics metrics;         /* the built-in ones, then the user's, then the observers' */
    MetricId first_observed; /* the first of the observers' metrics, or 0 if there are none */
    MetricIds measures;      /* the metrics that tables show with intervals and speedups */
    uint32_t baseline_match; /* the tuning axes on which a case and its baseline agree */
    int suite_axis;          /* the problem axis that the config calls a suite, or -1 */
    SweepScaling scaling;
    SweepSampling sampling;
    Formulas conditions; /* the top-level "where" */
    LIST(Exception) exceptions;
    LIST(FigureRequest) figures;
    SlurmSettings slurm;
    Strings warnings;
    const char *standalone; /* JSON that gives this sweep again without the kernels' catalogues */

    /* These are filled through cases/case_list.h. Once they are put in order, cases go by problem,
     * then variant, then tuning. */
    LIST(Problem *) problems;
    LIST(Case *) cases;
    HashIndex values_by_text, problems_by_digest, cases_by_identity;
} Sweep;

/* NULL past the last case. */
static inline Case *sweep_case_at(const Sweep *sweep, size_t position) {
    return position < sweep->cases.count ? sweep->cases.items[position] : NULL;
}

#define SWEEP_EACH_CASE(item, sweep)                                                               \
    for (Case * (item) = sweep_case_at(sweep, 0); (item);                                          \
         (item) = sweep_case_at(sweep, (item)->position + 1))

/* A sweep with nothing in it but the built-in metrics. */
Sweep sweep_empty(void);
/* How messages name the sweep: by its config's path, or else by its name. */
const char *sweep_origin(const Sweep *sweep);
/* The position of the axis with this name, or -1. */
int sweep_find_axis(const Sweep *sweep, const char *name);
/* Whether weak scaling gives it grown problems. */
bool variant_grows(const Sweep *sweep, const Variant *variant);
/* Keeps only the `count` axes at these positions, in this order. It is for a sweep without cases
 * and without an open space. */
void sweep_arrange_axes(Sweep *sweep, const int *positions, size_t count);
/* Adds a last problem axis that every variant uses, under the same conditions. Returns its
 * position, or -1 if there is no room or the name is taken. */
int sweep_add_problem_axis(Sweep *sweep, const char *name, const Strings *values);
/* The position of the first axis with that role, or -1. */
int sweep_axis_with_role(const Sweep *sweep, AxisRole role);
int sweep_threads_axis(const Sweep *sweep);
/* NULL if there is none. */
const Variant *sweep_find_variant(const Sweep *sweep, const char *name);
/* Like sweep_find_variant, with a usage error that suggests a name. */
bool sweep_need_variant(const Sweep *sweep, const char *name, const Variant **variant,
                        Error *error);
bool sweep_has_measure(const Sweep *sweep, MetricId metric);
/* The axes that a derived axis rests on, or else the axis alone. The set is empty for -1. */
uint32_t axes_behind(const Sweep *sweep, int axis);
bool variant_uses(const Variant *variant, int axis);
/* The values that the variant takes on an axis: its fixed one, the config's, or its defaults. */
const GivenValues *variant_given(const Sweep *sweep, const Variant *variant, size_t axis);
/* The case's thread count, or NULL if its variant takes none. */
const AxisValue *case_threads(const Sweep *sweep, const Case *sweep_case);
void sweep_release(Sweep *sweep);
