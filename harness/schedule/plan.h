/* The plan is the sweep's cases less what the record has of them: what a run has to do, and why.
 * Each case is looked up by its present key, and its stored samples are counted against its quota.
 * A run counts its own samples in the same way, so the plan stays true while the run goes on. */
#pragma once

#include "record/record.h"

#include "schedule/quota.h"

typedef enum {
    PLAN_STORED,  /* it has all its samples */
    PLAN_PARTIAL, /* it has some */
    PLAN_NEW,
    PLAN_STALE,     /* it was measured, but under another key */
    PLAN_SKIPPED,   /* it was skipped last time, and is tried again */
    PLAN_UNSTARTED, /* its build failed or its program was missing; it is tried again */
    PLAN_FAILED,    /* it failed, timed out or was wrong, and stays so without --retry-failed */
    PLAN_STATES
} PlanState;

typedef struct {
    const Case *sweep_case;
    CaseVersion *version;
    Binding binding;
    bool selected;                 /* neither --only nor --task leaves it out */
    PlanState state;               /* as it was when the plan was made */
    const char *why;               /* it is stale, skipped or failed */
    double earlier_wall_s;         /* what a sample of another version of the case took, or 0 */
    bool ignores_smaller_timeouts; /* it is tried even if a smaller problem times out */
    bool has_more_cpus;            /* than when it was oversubscribed, so it is measured again */

    Quota quota;
    bool blocked;      /* it has a failure that would only repeat */
    bool set_aside;    /* this run takes no more samples of it */
    bool is_expected;  /* a strategy will soon order samples of it, so it is worth building */
    bool out_of_time;  /* that is because the next would not fit in the budget */
    bool is_sharpened; /* this run has found it short of the precision */
    int retakes; /* its disturbed samples that are still to be replaced, and so are not counted */
} PlannedCase;

typedef LIST(PlannedCase *) PlannedCases;

typedef struct {
    Strings only;     /* variant names; empty for all */
    const char *task; /* a case_task(), or NULL for all */
    bool fresh, retry_failed, retry_flagged;
    int running; /* the number of a run under way, whose own samples are not taken again; or 0 */
    int cpus;    /* those that this run can use, or 0 if that is not known */
} PlanChoices;

typedef struct {
    const Sweep *sweep;
    LIST(PlannedCase) cases; /* by position */
    /* Copies of the cases that can serve as controls, whether or not the sweep has them. */
    LIST(PlannedCase) stored;
    CaseVersions versions; /* all that are loaded, which link the runs */
    Arena arena;
} Plan;

/* Loads the record's samples. `keys` is by case position. Release the plan in any case. */
bool plan_build(Plan *plan, Sweep *sweep, Record *record, const CaseKey *keys,
                const PlanChoices *choices, Error *error);
/* Fills in `stored`, unless the config turns controls off. */
void plan_list_stored(Plan *plan, Record *record, CaseContext *context, const PlanChoices *choices);
void plan_release(Plan *plan);

/* Accounts for a sample that has just been added to the case's version. */
void plan_note_sample(const Plan *plan, PlannedCase *planned, const Sample *sample);
static inline bool plan_may_run(const PlannedCase *planned) {
    return planned->selected && !planned->blocked && !planned->set_aside;
}
/* The processes that this run has still to start for the case. */
static inline int plan_remaining(const PlannedCase *planned) {
    return plan_may_run(planned) ? quota_remaining(&planned->quota) : 0;
}
/* Why the case's answer is wrong, in the arena, or NULL. */
const char *plan_wrong_answer(const Plan *plan, const PlannedCase *planned, const Sample *sample,
                              Arena *arena);

/* Whether a selected case has failed, timed out or given a wrong answer. */
bool plan_has_bad_case(Plan *plan);
