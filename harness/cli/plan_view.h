/* A plan and its forecast in words, for `plan` and `status`. */
#pragma once

#include "schedule/forecast/forecast.h"
#include "schedule/plan.h"

/* Appends a line such as "NAME: 12 cases: 8 stored, 4 new, 0 stale". */
void plan_add_counts(Text *text, const Plan *plan);
/* Lists the cases whose state is in the bit mask, each with its reason. Unless `verbose`, it lists
 * at most 20 of each state, and a variant's cases that were skipped for one reason share a line. */
void plan_add_cases(Text *text, const Plan *plan, unsigned states, bool verbose);
/* Says how many cases have samples that --retry-flagged would replace, if any have. */
void plan_add_disturbed(Text *text, const Plan *plan);

/* Appends the samples done and to go, and the time that they may take. */
void forecast_add_outlook(Text *text, const Forecast *forecast);
/* Lists the few cases that will take longest. */
void forecast_add_costliest(Text *text, const Forecast *forecast);
/* Says what a run would and would not reach in `seconds`. `budget` names that time, as in "A budget
 * of 8h", and begins a sentence. */
void forecast_add_reach(Text *text, const Forecast *forecast, const char *budget, double seconds,
                        bool verbose);
/* What is in doubt about the files that the cases read. */
void plan_add_input_notes(Text *text, const Plan *plan);
