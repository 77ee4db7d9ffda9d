/* Cases less those stored: what a run has to do, why, and how long that may take. */
#ifndef SCHEDULE_PLAN_H
#define SCHEDULE_PLAN_H

#include "record/record.h"

/* The samples that "precision" takes, and discards, to choose a case's number of repeats. */
enum { PILOT_SAMPLES = 5 };

typedef enum {
    PLAN_STORED,  /* it has all its samples */
    PLAN_PARTIAL, /* it has some */
    PLAN_NEW,
    PLAN_STALE,     /* it was measured, but under another key */
    PLAN_SKIPPED,   /* last time; it is tried again */
    PLAN_UNSTARTED, /* its build failed or its program was missing; it is tried again */
    PLAN_FAILED,    /* it failed, timed out or was wrong, and stays so without --retry-failed */
    PLAN_STATES
} PlanState;

typedef struct {
    const Case *sweep_case;
    CaseVersion *version;
    Binding binding;
    bool selected;   /* by --only or --task */
    PlanState state; /* when the plan was made */
    const char *why; /* for stale, skipped and failed cases */

    int done, wanted;              /* samples, pilots aside */
    bool blocked;                  /* by a failure that would only repeat */
    bool misread;                  /* a sample ran well but failed the config's patterns */
    bool ignores_smaller_timeouts; /* it is tried even if a smaller problem times out */
    bool set_aside;                /* for the rest of this run */

    struct CaseGroup *same_tuning;              /* the variant's other cases at the same tuning */
    double timed_wall_s, timed_kernel_s, timed; /* sums over its samples, and their number */
    double earlier_wall_s;                      /* of another version of the case, or 0 */
} PlannedCase;

typedef struct {
    Strings only;     /* variant names; empty for all */
    const char *task; /* a case_task(), or NULL for all */
    bool fresh, retry_failed;
} PlanChoices;

typedef struct {
    const Sweep *sweep;
    LIST(PlannedCase) cases; /* by position */
    struct CaseGroup *groups_by_variant;
    Arena arena;
} Plan;

/* Loads the record's samples. `keys` is by case position. Release the plan in any case. */
bool plan_build(Plan *plan, const Sweep *sweep, Record *record, const CaseKey *keys,
                const PlanChoices *choices, Error *error);
void plan_release(Plan *plan);

/* Accounts for a sample that has just been added to the case's version. */
void plan_note_sample(Plan *plan, PlannedCase *planned, const Sample *sample);
bool plan_needs_pilot(const Plan *plan, const PlannedCase *planned);
/* Processes still to run for the case; a count that a pilot has yet to fix is at its least. */
int plan_remaining(const Plan *plan, const PlannedCase *planned);
/* Why the case's answer is wrong, in the arena, or NULL. */
const char *plan_wrong_answer(const Plan *plan, const PlannedCase *planned, const Sample *sample,
                              Arena *arena);

/* The number of samples whose median is within `precision` at 95%, judging by the pilots. */
double repeats_for_precision(const Samples *pilots, double precision);

#endif
