/* The strategies that take pairs of revisions. Each judges the stored samples as a report would,
 * and keeps nothing else, so it goes on where an earlier run stopped. */
#pragma once

#include "schedule/schedule.h"

/* Takes pairs at each suspected step of a history, until it is confirmed or dismissed. */
Strategy strategy_confirm_steps;
/* Looks for one commit that made a selected case worse by the threshold, which is a fraction. */
bool strategy_bisect(Schedule *schedule, double threshold, Error *error);
