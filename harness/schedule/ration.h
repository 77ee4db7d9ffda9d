/* Shares out a budget that is too small for all that the cases want. It goes first to what yields a
 * speedup with an interval, on the smallest problems first. Where a problem does not fit whole, its
 * cheapest cases do. The rest gives those cases one and the same share of the samples that they
 * want. All of these turns are then spread over the run together, so that drift falls alike on a
 * case with few and one with many. */
#pragma once

#include "schedule/schedule.h"

/* Sets each case's `withheld` and its limits, by the forecast and the time that is left. */
void ration_turns(Schedule *schedule);
/* Lets every case have all the turns that it wants, and those that were put off another try. */
void ration_lift(Schedule *schedule);
