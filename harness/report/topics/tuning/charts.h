/* Charts of the measure by block size, schedule and the like. */
#ifndef REPORT_TOPICS_TUNING_CHARTS_H
#define REPORT_TOPICS_TUNING_CHARTS_H

#include "analysis/summary.h"
#include "report/chart/chart.h"

void charts_add_tuning(Arena *arena, Charts *charts, const Analysis *analysis);

#endif
