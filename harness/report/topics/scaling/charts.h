/* Charts of speedup and efficiency along the scaling axis. */
#ifndef REPORT_TOPICS_SCALING_CHARTS_H
#define REPORT_TOPICS_SCALING_CHARTS_H

#include "analysis/summary.h"
#include "report/chart/chart.h"

void charts_add_scaling(Arena *arena, Charts *charts, const Analysis *analysis);

#endif
