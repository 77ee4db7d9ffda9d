/* Carries out a plan. Every command that measures does it here, and the work is split three ways:
 *
 * - A strategy says which case is next, by giving it a turn. It may add cases, and order samples.
 * - The case's quota says what its next sample is for, and when it has enough.
 * - A turn, which this file provides, waits for a quiet machine, keeps to the deadline, takes
 *   again a sample whose process was paused, stores the result, brings the plan and the forecast up
 *   to date, and then takes any control sample that is due. */
#pragma once

#include "measure/sampler.h"
#include "schedule/controls.h"

/* All that a strategy may do to the world. A job gives the real executor. Tests and rehearsals give
 * one with a made-up clock, which starts no process. */
typedef struct {
    void *context;
    /* Seconds on the clock that deadlines are given in. */
    double (*now)(void *context);
    /* Does what sampler_take does. */
    bool (*take)(void *context, Attempt *attempt, Error *error);

    /* The rest may be NULL, for an executor that cannot do them. */
    /* Puts the sample in the record, and adds it to the version. */
    bool (*store)(void *context, CaseVersion *version, SampleEntry *entry, Error *error);
    /* Does what writer_put_off does. */
    bool (*put_off)(void *context, CaseVersion *version, double budget_s, Error *error);
    /* Gives a case that has just joined the sweep its key, and that key's version. */
    CaseVersion *(*version_of)(void *context, const Case *sweep_case);
    /* How many tunings of the case it would build side by side, or 1. */
    size_t (*builds_at_once)(void *context, const Case *sweep_case);
    /* Does what runner_find_obstacle does. */
    bool (*find_obstacle)(void *context, const Variant *variant, const char **obstacle,
                          Error *error);
    /* Whether other people's work would disturb a sample of the case now. */
    bool (*is_busy)(void *context, const Case *sweep_case);
    /* Lets the time pass, and fails only on an interrupt. It is set if `is_busy` is. */
    bool (*sleep)(void *context, double seconds, Error *error);
} Executor;

/* What the schedule tells whoever shows its progress. Each hook may be NULL. */
typedef struct {
    void *context;
    void (*starting)(void *context, const Case *sweep_case, SampleRole role);
    /* `wrong` says why the sample's answer is wrong, or is NULL. */
    void (*finished)(void *context, const Case *sweep_case, const Sample *sample,
                     const char *wrong);
    /* The case is held back until the machine is quiet, or at most until that time. */
    void (*waiting)(void *context, const Case *sweep_case, double until_s);
    /* The variant cannot run on this machine, so all these cases of it were skipped. */
    void (*variant_skipped)(void *context, const Variant *variant, size_t cases,
                            const char *reason);
    void (*file_changed)(void *context, const Variant *variant, const char *path);
} ScheduleEvents;

/* What a case has had of this run. */
typedef struct {
    double from;      /* where on the run's line its present turns began to be spread */
    int turns;        /* since then */
    int withheld;     /* the turns that it wants and the budget cannot afford */
    double cut_off_s; /* if not 0, its first sample must end by then, to leave others their time */
    bool may_be_put_off; /* that sample is ended and tried last, if it takes unexpectedly long */
    int round;           /* of its last sample */
} CaseTurns;

/* A sample that the budget ended, of a case that has not finished one since. */
typedef struct {
    const Case *sweep_case;
    double seconds;
} Overrun;

typedef struct {
    Plan *plan;
    Forecast forecast;
    Controls controls;
    Executor executor;
    ScheduleEvents events;
    /* A strategy that chooses by results sets this, and hears of each sample before the events do.
     */
    void (*heed)(void *context, PlannedCase *planned, const Sample *sample);
    void *heed_context;

    double began_s, deadline_s; /* on the executor's clock; the deadline may be INFINITY */
    double reserved_s;          /* for samples that a strategy has yet to order */
    LIST(Overrun) overruns;
    bool budget_spent;  /* some sample was left for lack of time */
    bool files_changed; /* some variant was left because it changed under the run */

    LIST(CaseTurns) cases; /* by position */
    double line;           /* how far the run has come, from 0 to 1; see rounds.c */
    int round;
    int in_pair;          /* while a pair is taken, the place in it from 1; else 0 */
    bool knows_load;      /* the machine has been watched for long enough to tell if it is busy */
    double waits_again_s; /* a wait was in vain, and there is no other before this time */
    HashIndex checked_variants, warm_variants;
} Schedule;

/* A strategy gives turns until it has no more to give. It fails on an interrupt, and when the
 * machine gets in the way; what was measured until then is stored. */
typedef bool Strategy(Schedule *schedule, Error *error);

void schedule_begin(Schedule *schedule, Plan *plan, Executor executor, double deadline_s);
void schedule_release(Schedule *schedule);

static inline double schedule_now(const Schedule *schedule) {
    return schedule->executor.now(schedule->executor.context);
}

static inline double schedule_budget_s(const Schedule *schedule) {
    return schedule->deadline_s - schedule->began_s;
}

static inline PlannedCase *schedule_case(const Schedule *schedule, const Case *sweep_case) {
    return &schedule->plan->cases.items[sweep_case->position];
}

/* A case whose first sample, or a partner's, was put off in this run or an earlier one comes after
 * all others. Of such cases the one with the lowest of these figures is first, so each in turn gets
 * all the time that is left. It is 0 for any other, and for one that was put off only under far
 * less time. */
double schedule_put_off_s(const Schedule *schedule, const PlannedCase *planned);
/* The turns that the case is still to have. */
int schedule_turns_left(const Schedule *schedule, const PlannedCase *planned);

/* Plans the case that has just joined the sweep. It wants no samples until some are ordered. The
 * plan's cases move in memory. */
void schedule_add_case(Schedule *schedule, const Case *sweep_case);
/* Makes the case want just these samples, even if --only leaves it out. */
void schedule_order(Schedule *schedule, PlannedCase *planned, SampleOrder order);

/* Runs the case as its variant's warm-up, unless the variant has had one. It stores nothing. */
bool schedule_warm_up(Schedule *schedule, const PlannedCase *planned, Error *error);
/* Takes and stores the case's next sample, or sets the case aside if that cannot be done. With
 * "paired" it takes one of each partner's beside it, as a round of their own. */
bool schedule_give_turn(Schedule *schedule, PlannedCase *planned, Error *error);
/* Takes a sample of each with ROLE_PAIR, back to back and as a round of their own, whatever their
 * quotas want. */
bool schedule_take_pair(Schedule *schedule, PlannedCase *first, PlannedCase *second, Error *error);
/* Ends a strategy, with the controls that the choice of a best tuning still lacks. */
bool schedule_link_runs(Schedule *schedule, Error *error);
void schedule_leave_for_lack_of_time(Schedule *schedule, PlannedCase *planned);
/* Announces the attempt and takes it, without storing it. If it shows that its variant cannot run
 * on this machine, all cases of that variant are skipped and set aside. */
bool schedule_attempt(Schedule *schedule, Attempt *attempt, Error *error);
