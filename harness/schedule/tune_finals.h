/* The last stage of `tune`, in which the winners and their baselines get the samples that give
 * their figures. */
#pragma once

#include "schedule/target.h"

/* It takes only the samples that are missing, and uses the time that the targets have reserved. */
bool measure_winners_afresh(Schedule *schedule, Targets *targets, Error *error);
