/* `plan --probe`: times small cases, so that the forecast can tell what the whole sweep will take.
 *
 * Each family of cases (see forecast.h) has a ladder, whose rungs are a few shrunken copies of its
 * smallest case and then its own cases, by rising size. The probe first climbs every ladder far
 * enough for a rough figure. It then shares out the rest of its time by what each family would cost
 * the run, since an error matters most where the cost is greatest, and climbs on as far as each
 * share allows. */
#pragma once

#include "schedule/schedule.h"

/* This leaves time to start, plan and print within a minute. */
enum { PROBE_SECONDS = 55 };

typedef struct {
    size_t processes;
    double seconds;
    Strings troubles; /* a line for each variant that had a case fail */
    Arena arena;
} Probe;

/* Teaches the schedule's forecast, until the schedule's deadline at the latest. It stores nothing.
 * Release the probe's arena whether or not this succeeds. */
bool probe_run(Probe *probe, Schedule *schedule, Error *error);
