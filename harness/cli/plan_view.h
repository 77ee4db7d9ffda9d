/* A plan in words, for `plan` and `status`. */
#ifndef CLI_PLAN_VIEW_H
#define CLI_PLAN_VIEW_H

#include "schedule/plan.h"

/* "NAME: 12 cases: 8 stored, 4 new, 0 stale" */
void plan_add_counts(Text *text, const Plan *plan);
/* The cases in the states of the bit mask, with why; at most 20 of each unless `verbose`. */
void plan_add_cases(Text *text, const Plan *plan, unsigned states, bool verbose);
/* The samples done and to go, and the time that they may take. */
void plan_add_outlook(Text *text, const Plan *plan);

#endif
