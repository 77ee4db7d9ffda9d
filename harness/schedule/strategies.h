/* The strategies that `run` follows. Each has a file of its own. */
#ifndef SCHEDULE_STRATEGIES_H
#define SCHEDULE_STRATEGIES_H

#include "schedule/schedule.h"

/* Runs the smallest case of each variant that has work to do, and stores nothing. */
Strategy strategy_warm_up;
/* With a budget, measures first what yields a speedup with an interval. */
Strategy strategy_intervals_first;
/* Measures in rounds, each a seeded shuffle of the cases that still want a sample, so that drift
 * falls on all cases alike. */
Strategy strategy_rounds;
/* Follows the table of strategies that make up a run, one after another. */
Strategy strategy_whole_run;

#endif
