/* What a budget would reach. The run's own strategies are played out on a clock that moves by the
 * forecast, so the answer follows from the order that the run would really take. */
#pragma once

#include "schedule/forecast/forecast.h"

typedef enum {
    REACH_NOT_WANTED, /* there is nothing to measure of it */
    REACH_ALL,        /* it would get all its samples */
    REACH_INTERVAL,   /* it would get enough for an interval */
    REACH_FEW,
    REACH_NOTHING,
    REACH_KINDS
} Reach;

/* Returns each case's reach, by position; free the array. The forecast must have a guess for every
 * sample that remains. */
Reach *reach_within(const Forecast *forecast, double seconds) NEVER_NULL;
