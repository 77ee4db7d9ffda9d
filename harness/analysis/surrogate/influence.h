/* Which axes matter, judged from the tunings that were tried. */
#ifndef ANALYSIS_SURROGATE_INFLUENCE_H
#define ANALYSIS_SURROGATE_INFLUENCE_H

#include "analysis/surrogate/search_space.h"

/* Writes each axis's share of the influence. The shares add up to 1, or are all 0 if the trials
 * show no differences. Failures are left out. */
void influence_of_axes(const SearchSpace *space, const Trial *trials, size_t count, double *shares);

#endif
