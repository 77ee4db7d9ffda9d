/* The strategy of `tune`.
 *
 * 1. Each baseline is sampled once, so that every answer can be checked as it comes.
 * 2. Each target in turn has its search and its race, within a share of the budget.
 * 3. The winners and their baselines are measured afresh, in shuffled rounds. The samples that made
 *    a winner are biased in its favour, so only these give its figures. */
#pragma once

#include "schedule/schedule.h"
#include "schedule/target.h"

/* The plan must have the targets' first cases and the stored ones, and gains those that are tried.
 * A search that is shortened, so that the rest fits the budget, sets `budget_spent`. */
bool strategy_tune(Schedule *schedule, Targets *targets, const PlanChoices *choices, Error *error);

/* The version for a case that has just joined the sweep, which an executor's `version_of` gives. */
CaseVersion *version_for_new_case(Record *record, CaseContext *context, const Case *sweep_case);
