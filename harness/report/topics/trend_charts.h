/* Charts of a measure from one problem to the next, with each variant at its best tuning. The
 * topics of speedup and time share them. */
#ifndef REPORT_TOPICS_TREND_CHARTS_H
#define REPORT_TOPICS_TREND_CHARTS_H

#include "analysis/summary.h"
#include "report/chart/chart.h"

/* Each adds a chart for every measure, along the main axis. */
void trend_charts_of_speedups(Arena *arena, Charts *charts, const Analysis *analysis);
void trend_charts_of_values(Arena *arena, Charts *charts, const Analysis *analysis);

#endif
