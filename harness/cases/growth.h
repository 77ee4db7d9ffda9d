/* Problems that grow with the workers in the program's own hands: by a size that is per worker, or
 * by a derived or linked value. Cases on one listed problem then do different work, and are no
 * peers. */
#pragma once

#include "model/sweep.h"

/* Sets each Variant.growing from the cases, and warns where that leaves the work unknown. */
void sweep_find_growth(Sweep *sweep);
/* What tells the case's work from that of others on its problem: the workers that its size is per,
 * unless they are 1, or its variant's growing value. Otherwise NULL. */
const AxisValue *case_own_size(const Sweep *sweep, const Case *sweep_case);
/* The axes on which that value depends, within one problem. */
uint32_t axes_of_own_size(const Sweep *sweep, const Variant *variant);
/* Those of all variants. */
uint32_t axes_of_any_own_size(const Sweep *sweep);
/* The tuning axes that add to the baseline's work. */
uint32_t axes_that_add_work(const Sweep *sweep);
