/* The sizes that a probe can time. Each family of cases (see forecast.h) has a ladder, whose rungs
 * are a few shrunken copies of its smallest case and then its own cases, by rising size. */
#ifndef SCHEDULE_FORECAST_LADDERS_H
#define SCHEDULE_FORECAST_LADDERS_H

#include "schedule/forecast/forecast.h"

typedef struct {
    const Case *sweep_case; /* one of the sweep's, or a shrunken copy with the same position */
    double size;
    bool shrunken;
} Rung;

typedef struct {
    LIST(Rung) rungs;
    size_t place;  /* among its variant's ladders */
    size_t next;   /* the first rung that has not been tried */
    Rung *highest; /* of those that were timed, or NULL */
    int timed_rungs, samples_of_highest;
    double last_s, cost_s;
    bool ended; /* a case failed or was cut off, so larger ones would too */
} Ladder;

typedef LIST(Ladder *) Ladders;

/* Lists the families that have samples to take. The variants take turns in the list, so that each
 * is timed even if the probe's time runs out. */
Ladders ladders_list(Arena *arena, const Plan *plan);
/* Orders pointers to ladders as that list does, for qsort. */
int ladders_compare_places(const void *left, const void *right);

#endif
