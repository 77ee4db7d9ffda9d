/* Finds the part of a sample that the program timed itself: it lies between two of its readings of
 * the clock that differ by the time that it printed. */
#pragma once

#include "measure/observers/tracer.h"

/* `step_s` is what the last printed digit is worth. It fails if no two readings fit, as when the
 * time is a sum of laps, or if several pairs do that are far apart. */
bool timed_part_find(const TracerFiles *files, double printed_s, double step_s, Stretch *part);
