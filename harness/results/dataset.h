/* A dataset is a sweep's cases joined with their stored samples, with their answers checked. A
 * report is derived from it alone. */
#pragma once

#include "output/verify.h"
#include "results/current.h"

typedef struct CaseResult {
    const Case *sweep_case;
    /* One bad sample makes the case bad. Only STATUS_OK, which has at least one sample that
     * counts, may get a speedup. A case not measured yet is STATUS_SKIPPED and `pending`. */
    Status status;
    bool pending;
    bool stale;               /* its samples are of an old version */
    const char *reason;       /* one line; NULL when ok */
    const Sample *bad_sample; /* the one that the reason is about, or NULL */
    Verified verified;
    unsigned flags; /* those of the samples that count, and the case's own */
    /* It is NULL while the case is pending. Cases on one problem share a class of machine, but
     * different problems may not. */
    const Machine *machine;
    /* The case that speedups are measured against, which need not be ok. It is NULL if the sweep
     * has none, or none from this class of machine. */
    const struct CaseResult *baseline;
    const struct CaseResult *counterpart; /* see Case.counterpart */
    Samples samples;     /* those that give its figures, in the order taken; see sample_counts() */
    Samples extras;      /* all the others, which do not count towards its times */
    const char *preview; /* a PNG in base64, or NULL */
    const struct CaseVersion *version; /* where its samples are from, or NULL */
} CaseResult;

typedef LIST(CaseResult) CaseResults;

/* What the record has and the dataset does not show. */
typedef struct {
    size_t stale_cases;             /* when only current ones were asked for */
    size_t cases_of_other_machines; /* their problem is shown from a class that measured it later */
    size_t unreadable_samples;      /* too little of their output was kept for today's patterns */
    size_t cases_behind_failures;   /* an earlier version has figures, and the one shown has none */
    const Run *last_run_behind_failures; /* the last that added to those figures */
} LeftOut;

typedef struct {
    const Sweep *sweep;
    const char *stored_config; /* that of the first record's newest run */
    CaseResults cases;         /* in the order of Sweep.cases, without the limits */
    CaseResults limits;        /* the cases of variants that measure a limit */
    LIST(const Run *) runs;    /* those that gave a sample above, oldest first */
    Strings run_ids;           /* of all the record's runs, whether or not they did */
    CaseVersions versions;     /* all that have samples, shown or not; they link the runs */
    LeftOut left_out;
    Strings notices; /* what a reader of the report should know, a sentence each */
    Arena arena;
} Dataset;

typedef struct {
    /* There is one, or one for each machine when they are side by side. Only one knows a case. */
    LIST(const Record *) records;
    const PresentPrograms *present; /* may be NULL */
    bool current_only;              /* a case is pending rather than shown in an old version */
} JoinInput;

/* The dataset borrows from the sweep and the records, and changes neither. */
void dataset_join(Dataset *dataset, const Sweep *sweep, const JoinInput *input);
/* The same for the versions that a run is adding to, by case position. `all` link the runs. It has
 * no list of runs, and no notices. */
void dataset_of_versions(Dataset *dataset, const Sweep *sweep, const CaseVersion **versions,
                         const CaseVersions *all);
void dataset_release(Dataset *dataset);
