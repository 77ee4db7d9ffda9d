/* Carries out a plan. The work is split three ways:
 *
 * - A strategy says which case is next, by giving it a turn.
 * - The case's quota says what its next sample is for, and when it has enough.
 * - A turn, which this file provides, waits for a quiet machine, keeps to the deadline, takes
 *   again a sample whose process was paused, stores the result, brings the plan and the forecast up
 *   to date, and then takes any control sample that is due. */
#ifndef SCHEDULE_SCHEDULE_H
#define SCHEDULE_SCHEDULE_H

#include "schedule/controls.h"
#include "schedule/quiet.h"

/* A program that stops itself every time must not keep a run or a search going for ever. */
enum { MOST_TRIES_AFTER_A_PAUSE = 2 };

/* The time after which a run or a search takes no more warm-ups. */
double warm_up_cut_off(double began_s, double deadline_s);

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

typedef struct {
    Plan *plan;
    Forecast forecast;
    Controls controls;
    QuietWait quiet;
    HashIndex checked_variants; /* those that have been asked whether they can run here */
    Executor executor;
    ScheduleEvents events;
    double began_s, deadline_s; /* on the executor's clock; the deadline may be INFINITY */
    bool budget_spent;          /* some sample was left for lack of time */
    bool files_changed;         /* some variant was left because it changed under the run */
} Schedule;

/* A strategy gives turns until it has no more to give. It fails on an interrupt, and when the
 * machine gets in the way; what was measured until then is stored. */
typedef bool Strategy(Schedule *schedule, Error *error);

void schedule_begin(Schedule *schedule, Plan *plan, Executor executor, double deadline_s);
void schedule_release(Schedule *schedule);

double schedule_now(const Schedule *schedule);
/* Whether a sample of the case may still end before `deadline_s`. */
bool schedule_has_time(const Schedule *schedule, const Case *sweep_case, double deadline_s);
/* Announces the attempt and takes it, without storing it. If it shows that its variant cannot run
 * on this machine, all cases of that variant are skipped and set aside. */
bool schedule_attempt(Schedule *schedule, Attempt *attempt, Error *error);
void schedule_leave_for_lack_of_time(Schedule *schedule, PlannedCase *planned);
/* Takes and stores the case's next sample, or sets the case aside if that cannot be done. */
bool schedule_give_turn(Schedule *schedule, PlannedCase *planned, Error *error);

#endif
