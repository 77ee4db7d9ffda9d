/* The labels that the charts of several topics share. */
#ifndef REPORT_CHART_LABELS_H
#define REPORT_CHART_LABELS_H

#include "report/chart/chart.h"
#include "report/words/names.h"

/* "Kernel time" */
const char *chart_measure_label(Arena *arena, const Sweep *sweep, MetricId measure);
/* An axis of the measure's values, with its label and unit. */
ChartAxis chart_measure_axis(Arena *arena, const Sweep *sweep, MetricId measure);
/* The problem's values, without quiet axes that do not vary and those in the set `except`. */
const char *chart_problem_label(Arena *arena, const Sweep *sweep, const Problem *problem,
                                uint32_t except);
/* The problem axes that vary and hold names, such as a list of benchmarks. No value of one is the
 * largest, so a chart of the largest problem has to show them all. */
uint32_t axes_of_names(const Sweep *sweep);
/* Whether two problems differ on no axis but those. */
bool problems_are_peers(const Sweep *sweep, const Problem *a, const Problem *b);

#endif
