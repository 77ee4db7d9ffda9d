/* A plan in words, for `plan` and `status`. */
#ifndef CLI_PLAN_VIEW_H
#define CLI_PLAN_VIEW_H

#include "schedule/plan.h"

/* Appends a line such as "NAME: 12 cases: 8 stored, 4 new, 0 stale". */
void plan_add_counts(Text *text, const Plan *plan);
/* Lists the cases whose state is in the bit mask, each with its reason. Unless `verbose`, it lists
 * at most 20 of each state. */
void plan_add_cases(Text *text, const Plan *plan, unsigned states, bool verbose);
/* Appends the samples done and to go, and the time that they may take. */
void plan_add_outlook(Text *text, const Plan *plan);

#endif
