/* Carries out a plan in rounds, each a seeded shuffle of the cases that still want a sample, so
 * that drift falls on all cases alike. */
#ifndef SCHEDULE_ROUNDS_H
#define SCHEDULE_ROUNDS_H

#include "measure/runner.h"
#include "record/writer.h"
#include "schedule/plan.h"

typedef struct {
    void *observer;
    void (*starting)(void *observer, const PlannedCase *planned, bool warm_up);
    /* `wrong` says why the sample's answer is wrong, or is NULL. */
    void (*finished)(void *observer, const PlannedCase *planned, const Sample *sample,
                     const char *wrong);
    void (*file_changed)(void *observer, const Variant *variant, const char *path);
} RoundsEvents;

typedef struct {
    Runner *runner;
    Plan *plan;
    Writer *writer;
    RoundsEvents events;
    double deadline_s; /* on CLOCK_BOOTTIME, or INFINITY */

    /* Set by rounds_run. */
    double began_s;
    bool budget_spent;  /* some sample was left for lack of time */
    bool files_changed; /* some variant was left because it changed under the run */
} Rounds;

/* Fails on an interrupt, and when the machine gets in the way. What was measured is stored. */
bool rounds_run(Rounds *rounds, Error *error);

#endif
