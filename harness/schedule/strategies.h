/* The orders in which `run` gives turns. */
#ifndef SCHEDULE_STRATEGIES_H
#define SCHEDULE_STRATEGIES_H

#include "schedule/schedule.h"

/* Takes all the samples that the cases want, in a seeded order that spreads each case's over the
 * whole run, so that drift falls on all cases alike. */
Strategy strategy_rounds;
/* Gives one turn, in that order, to those of the cases that have had the fewest. */
bool strategy_one_round(Schedule *schedule, const PlannedCases *cases, Error *error);

/* Warms up, spends a budget first on what yields intervals, and then takes the rest in rounds. */
Strategy strategy_whole_run;

#endif
