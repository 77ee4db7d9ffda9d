/* A validated sweep and its cases: plain values, all owned by the sweep's arena. */
#ifndef MODEL_SWEEP_H
#define MODEL_SWEEP_H

#include "base/hash.h"

#include <regex.h>

enum { MAX_AXES = 32, MAX_CASES = 1000000, MAX_VARIANTS = 1000, MAX_REPEATS = 10000000 };

/* The built-in axes, and one kind for every axis of the user's. */
typedef enum {
    AXIS_RESOLUTION,
    AXIS_ITERATIONS,
    AXIS_REGION,
    AXIS_SIZE,
    AXIS_THREADS,
    AXIS_SCHEDULE,
    AXIS_BLOCK_SIZE,
    AXIS_GRID_SIZE,
    AXIS_USER
} AxisKind;

/* Once cases are expanded, equal values of an axis are one object: compare pointers. */
typedef struct {
    const char *text; /* canonical: "1000x1000", "8", "dynamic", "-2.5,1,-1.25,1.25" */
    double number;    /* x * y for a pair (pixels, threads in a block); NAN for words and regions */
    int x, y;         /* the sides of a resolution, block or grid */
    size_t position;  /* in Axis.values */
} AxisValue;

typedef LIST(AxisValue *) AxisValues;

typedef struct {
    const char *name; /* the placeholder and the CSV column: "resolution" */
    const char *key;  /* as a config spells it: "resolutions" */
    AxisKind kind;
    bool tuning;       /* says how to compute; otherwise it is a problem axis and says what */
    AxisValues given;  /* as the config has them, "cores" and "max" unresolved; may be empty */
    AxisValues values; /* what the cases use, in the config's order */
} Axis;

/* What a program can report. The phases, in seconds, come first. */
typedef enum {
    FIELD_KERNEL,
    FIELD_SETUP,
    FIELD_H2D,
    FIELD_D2H,
    FIELD_WRITE,
    FIELD_EXCLUDED,
    FIELD_VALUE,
    FIELD_FLOPS,
    FIELD_BYTES,
    FIELD_THREADS,
    FIELD_COUNT,
    FIELD_CHECKSUM = FIELD_COUNT, /* text, so not among the numbers */
    FIELD_EXTRA                   /* a metric with a name of the user's */
} Field;

/* As the result line spells it: "kernel_s", ..., "checksum". */
const char *field_name(Field field);
bool field_is_time(Field field);

typedef struct {
    const char *text;
    regex_t compiled;
} Pattern;

typedef LIST(Pattern *) Patterns;

typedef enum { MATCH_LAST, MATCH_FIRST, MATCH_SUM } MatchRule;

typedef struct {
    const char *name;
    Field field;
    size_t extra;           /* for FIELD_EXTRA, the position in Sweep.extra_metrics */
    const Pattern *pattern; /* NULL when the checksum is the hash of the files in `from` */
    const char *from;       /* "stdout", "stderr" or a glob */
    MatchRule match;
    double per_second; /* 1000 for "ms" */
    const char *scale; /* a template that gives a number, or NULL */
} MetricRule;

typedef struct {
    const char *name, *value;
} NamedText;

typedef LIST(NamedText) NamedTexts;

typedef struct {
    const char *find, *with; /* literal text, and the template that takes its place */
} Replacement;

/* A file written into the working folder, or the build folder, before a process starts. */
typedef struct {
    const char *name;
    const char *text; /* a template for the content; NULL when it is a copy of `path` */
    const char *path; /* a template, relative to the config */
    LIST(Replacement) replacements;
} InputFile;

typedef LIST(InputFile) InputFiles;

typedef enum { PLACE_SPREAD, PLACE_CLOSE, PLACE_NONE } Placement;

/* What a variant that `"limits": true` adds measures. */
typedef enum { LIMIT_NONE, LIMIT_FLOPS, LIMIT_BYTES } LimitKind;

typedef struct {
    const char *name, *description;
    size_t position; /* in Sweep.variants */
    uint32_t axes;   /* bit i is set if it uses Sweep.axes.items[i] */
    bool gpu;
    bool skips_work; /* reaches the answer by shortcuts, so it has no FLOP rate */
    bool verify_by_value;
    double tolerance;
    LimitKind limit;
    int repeats, warmups;
    double timeout_s;

    const char *home; /* what {config_dir} stands for: the config's folder, or the kernels' */
    Strings command;  /* templates, with the launcher prefix in front */
    size_t program;   /* the position in `command` of the first word after that prefix */
    Strings build, sources, version, check;
    NamedTexts env;
    InputFiles files, build_files;
    const char *stdin_path, *preview, *if_missing;
    int64_t stack_bytes; /* 0 leaves the limit alone; -1 lifts it */
    Placement placement;
    AxisValues defaults[MAX_AXES]; /* for axes that the config does not give */

    LIST(MetricRule) metric_rules;
    Patterns expect, reject;
    Hash reading_rules; /* changes whenever metrics, expect or reject do */
} Variant;

/* One combination of problem axes. Cases on the same problem can be divided by one another. */
typedef struct {
    const AxisValue **values; /* by axis position; NULL for tuning axes and those not used */
    size_t position;          /* in Sweep.problems */
} Problem;

typedef struct Case {
    const Variant *variant;
    const Problem *problem;
    const AxisValue **values; /* by axis position; NULL where the variant does not use the axis */
    /* The baseline variant on this problem at the first value of each of its tuning axes. It is
     * the case itself for that one, and NULL if the sweep has none. */
    const struct Case *baseline;
    /* In weak scaling, the value of Sweep.grown_axis before it grew. NULL in strong scaling and
     * for variants without the scaling axis, which run every grown problem. */
    const AxisValue *ungrown;
    int repeats;
    bool excepted;   /* an exception set the repeats, so "precision" does not */
    Hash identity;   /* of the variant's name and the values: the same in every config and run */
    size_t position; /* in Sweep.cases */
} Case;

/* Gives the cases that match another number of repeats; 0 leaves them out. */
typedef struct {
    Strings variants;            /* empty matches all */
    AxisValues values[MAX_AXES]; /* likewise */
    int repeats;
} Exception;

typedef struct {
    const char *partition, *account, *time, *gpu_type;
    int gpus;                            /* -1 if not given */
    int cpus, max_parallel, array_limit; /* 0 if not given */
    bool exclusive;
    Strings setup, options;
} SlurmSettings;

typedef struct {
    Arena arena;
    const char *name, *description; /* the description may be NULL */
    const char *path;               /* of the config; NULL for one read from a record */
    LIST(Axis) axes;                /* those that some variant uses: problem axes, then tuning */
    LIST(Variant *) variants;       /* in the config's order, then those that measure limits */
    const Variant *baseline;
    Strings extra_metrics;
    int scaling_axis;    /* the position of `threads`, or of the axis named instead; -1 if none */
    bool weak;           /* the problem grows with the scaling axis */
    int grown_axis;      /* the one that does */
    double growth_power; /* the work is proportional to its value to this power */
    double precision;    /* 0, or the wanted half-width of a median's interval as a fraction */
    int max_repeats;
    uint64_t seed;
    size_t keep_output; /* bytes of each stream kept in the record */
    LIST(Exception) exceptions;
    SlurmSettings slurm;
    Strings warnings;
    const char *standalone; /* JSON that gives this sweep again without the kernels' catalogues */
    Patterns patterns;

    /* Filled by sweep_expand. Cases are ordered by problem, then variant, then tuning. */
    LIST(Problem *) problems;
    LIST(Case) cases;
} Sweep;

/* The position of the first axis of this kind, or -1. */
int sweep_axis_of_kind(const Sweep *sweep, AxisKind kind);
/* NULL if there is none. */
const Variant *sweep_find_variant(const Sweep *sweep, const char *name);
/* Like sweep_find_variant, with a usage error that suggests a name. */
bool sweep_need_variant(const Sweep *sweep, const char *name, const Variant **variant,
                        Error *error);
bool variant_uses(const Variant *variant, int axis);
/* The case's value on the axis of this kind, or NULL. */
const AxisValue *case_value(const Sweep *sweep, const Case *sweep_case, AxisKind kind);
/* Appends "openmp resolution=1000x1000 threads=4", naming only axes with several values. */
void case_describe(Text *text, const Sweep *sweep, const Case *sweep_case);
void sweep_release(Sweep *sweep);

#endif
