/* A sweep's list of cases. Cases can be added at any time, and none ever moves in memory. */
#pragma once

#include "model/sweep.h"

/* The sweep's one object for this value of the axis. */
AxisValue *sweep_intern_value(Sweep *sweep, size_t axis, AxisValue value);

/* A copy of `draft` that lasts as long as the sweep, and is in none of its lists. */
Case *sweep_copy_case(Sweep *sweep, const Case *draft) NEVER_NULL;
/* Appends a copy of `draft`, unless the sweep has that case already, and returns the sweep's own.
 * The draft needs its variant, its repeats and interned values. Its problem and its values join
 * their lists too, at the end. It has no baseline until sweep_link_baselines is called. */
Case *sweep_add_case(Sweep *sweep, const Case *draft) NEVER_NULL;

/* Puts values, problems and cases in the config's order, which changes their positions, and then
 * links the baselines. */
void sweep_order_cases(Sweep *sweep);

/* Sets every case's baseline, and changes no position. */
void sweep_link_baselines(Sweep *sweep);
/* The listed case that differs from this one at most in its revision, or NULL. */
const Case *case_at_revision(const Sweep *sweep, const Case *sweep_case, const AxisValue *revision);
