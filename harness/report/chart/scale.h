/* The unit, range and round ticks of an axis. Left to gnuplot, one point is an empty range. */
#ifndef REPORT_CHART_SCALE_H
#define REPORT_CHART_SCALE_H

#include "report/chart/chart.h"

/* Fits the axis to the chart's points, converting those that are seconds. An axis that has no ticks
 * gets about `ticks` round ones. */
void scale_fit(Chart *chart, ChartAxis *axis, int ticks);

#endif
