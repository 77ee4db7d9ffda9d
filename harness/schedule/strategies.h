/* The orders in which `run` gives turns. */
#pragma once

#include "schedule/schedule.h"

/* Takes all the samples that the cases want, in a seeded order that spreads each case's over the
 * whole run, so that drift falls on all cases alike. */
Strategy strategy_rounds;

/* A part of those rounds, which ends once it has had both its turns and its time. */
typedef struct {
    size_t least_turns;
    double until_s;
    double first_until_s; /* in place of that, while cases still lack their first sample */
} Leg;

bool rounds_take_leg(Schedule *schedule, Leg leg, Error *error);

/* Warms up, and takes the rounds. Between their legs it works out again what the precision needs,
 * and what the budget affords. */
Strategy strategy_whole_run;
