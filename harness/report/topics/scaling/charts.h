/* Charts of speedup and efficiency along the scaling axis. */
#ifndef REPORT_TOPICS_SCALING_CHARTS_H
#define REPORT_TOPICS_SCALING_CHARTS_H

#include "analysis/summary.h"
#include "report/chart/chart.h"

void charts_add_scaling(Arena *arena, Charts *charts, const Analysis *analysis);
/* "weak scaling" or "strong scaling". A rate has the work in it, and does not show whether the
 * program grew that work, so for a rate it is just "scaling". */
const char *scaling_kind(const Sweep *sweep);

#endif
