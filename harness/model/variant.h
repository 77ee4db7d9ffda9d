/* A variant: one way to solve the problem, as a command and all that it needs. */
#pragma once

#include "base/hash.h"
#include "base/pattern.h"
#include "model/axis.h"
#include "model/metric.h"
#include "model/unit.h"

/* A regular expression as a config gives it. */
typedef struct {
    const char *text;
    const Pattern *compiled; /* NULL if it has placeholders, and is compiled for each case */
} Regex;

typedef LIST(Regex) Regexes;

/* What counts when several lines match. */
typedef enum { MATCH_LAST, MATCH_FIRST, MATCH_SUM, MATCH_MAX, MATCH_MIN, MATCH_MEAN } MatchRule;

/* Where to find one metric, or the checksum. */
typedef struct {
    const char *name; /* as the config spells it */
    MetricId metric;  /* NO_METRIC for the checksum, which is text */
    Regex regex;      /* it has no text when the checksum is the hash of all that is in `from` */
    const char *from; /* "stdout", "stderr" or a glob */
    MatchRule match;
    bool match_given;
    bool any_order;      /* the order of a checksum's lines does not count */
    const char *kept_as; /* the name of its files among a sample's output */
    const char *unit;    /* of a number that is printed without one, or "" */
    bool unit_given;
    Factor to_stored;  /* from that unit to the metric's */
    const char *scale; /* a template that gives a number, or NULL */
} MetricRule;

/* A metric that is worked out from the sample's other metrics and the case's values. */
typedef struct {
    MetricId metric;
    const char *text;
    struct Expression *expression; /* the sweep's arena owns it */
    Factor to_stored;              /* from the unit of its result to the metric's */
    bool is_observed;              /* it rests on a phase that "kernel_from" gives */
} MetricFormula;

/* Whether it takes the hash of all that is in `from` as the checksum. */
static inline bool rule_hashes(const MetricRule *rule) {
    return !rule->regex.text;
}

static inline bool rule_reads_files(const MetricRule *rule) {
    return !string_equal(rule->from, "stdout") && !string_equal(rule->from, "stderr");
}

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

/* The exit statuses that mean success. An empty list stands for 0 alone. */
typedef LIST(int) ExitCodes;

static inline bool exit_codes_include(const ExitCodes *codes, int code) {
    LIST_EACH (listed, *codes)
        if (*listed == code)
            return true;
    return !codes->count && code == 0;
}

typedef enum { PLACE_SPREAD, PLACE_CLOSE, PLACE_NONE } Placement;

/* What follows when work outlives the command. */
typedef enum { LEFTOVERS_FAIL, LEFTOVERS_KILL } Leftovers;

/* What a variant that `"limits": true` adds measures. */
typedef enum { LIMIT_NONE, LIMIT_FLOPS, LIMIT_BYTES } LimitKind;

/* Which cases a variant has. cases/space.c reads this. */
typedef struct {
    GivenValues defaults[MAX_AXES]; /* for axes that the config does not give */
    GivenValues fixed[MAX_AXES];    /* the one value that the program has built in, if it has */
    Formulas conditions;            /* its own "where" */
} VariantSpace;

/* How its processes are started. cases/recipe.c fills these templates in for each case. */
typedef struct {
    const char *home; /* what {config_dir} stands for: the config's folder, or the kernels' */
    Strings command;  /* with the launcher prefix in front */
    size_t program;   /* the position in `command` of the first word after that prefix */
    Strings build, sources, version, check;
    Strings ignore;           /* globs of files whose changes do not matter */
    Strings prepare, cleanup; /* untimed commands before and after each sample */
    const char *cwd;          /* the working folder; NULL for a new, empty one */
    bool has_source;          /* it mentions {source_dir}, so it gets a copy of the revision */
    bool builds_in_source;    /* its build names no folder, and runs in that copy */
    bool discards_stdout;     /* once a process has shown that it has no result line */
    NamedTexts env;
    InputFiles files, build_files;
    const char *stdin_path, *preview, *if_missing;
    int64_t stack_bytes; /* 0 leaves the limit alone; -1 lifts it */
    double timeout_s;
    Leftovers leftovers;
    Placement placement;
    const char *ranks; /* the number of processes, or NULL */
} VariantProcess;

/* How what its processes leave is read and checked. output/ reads this. */
typedef struct {
    ExitCodes exit_codes;
    LIST(MetricRule) metric_rules;
    LIST(MetricFormula) formulas; /* each comes after those that it names */
    Regexes expect, reject;
    Hash reading_rules;       /* changes whenever metrics, expect or reject do */
    const char *placeholders; /* a template of all that they take from a case, or NULL */
    bool verify_by_value;
    double tolerance, absolute_tolerance; /* a value passes if it is within either */
} VariantOutput;

typedef struct {
    const char *name, *description;
    size_t position;    /* in Sweep.variants */
    uint32_t axes;      /* the set of the positions in Sweep.axes that it uses */
    uint32_t mentioned; /* those among them that its templates name */
    uint32_t beyond_x;  /* those of which its process is told more than a pair's x */
    uint32_t growing;   /* the set of the one that is a size and grows with the workers, or 0 */
    bool gpu;
    bool starts_warm;  /* the CUDA driver is started before its processes are */
    bool skips_work;   /* reaches the answer by shortcuts, so it has no FLOP rate */
    bool less_precise; /* computes with fewer digits, so its answer is only near the baseline's */
    LimitKind limit;
    int repeats, warmups;
    int least_repeats;    /* the floor under "precision": the repeats, if the config gives them */
    unsigned observers;   /* a set of ObserverKind */
    unsigned kernel_from; /* the set of the one among them that gives kernel time, or 0 */

    VariantSpace space;
    VariantProcess process;
    VariantOutput output;
} Variant;

/* A variant that does less than the baseline is no rival to those that do as much. Reports
 * therefore rank variants only against others of the same approach, and list them in this order. */
typedef enum { APPROACH_FULL, APPROACH_SKIPS_WORK, APPROACH_LESS_PRECISE, APPROACH_COUNT } Approach;

static inline Approach variant_approach(const Variant *variant) {
    if (variant->less_precise)
        return APPROACH_LESS_PRECISE;
    return variant->skips_work ? APPROACH_SKIPS_WORK : APPROACH_FULL;
}

/* The words that mark such a variant in tables and charts. They are NULL for APPROACH_FULL. */
static inline const char *approach_remark(Approach approach) {
    static const char *const remarks[APPROACH_COUNT] = {NULL, "skips work", "less precise"};
    return remarks[approach];
}
