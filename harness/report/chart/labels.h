/* The labels that the charts of several topics share. */
#ifndef REPORT_CHART_LABELS_H
#define REPORT_CHART_LABELS_H

#include "analysis/summary.h"
#include "report/chart/chart.h"

/* "Kernel time" */
const char *chart_measure_label(Arena *arena, const Sweep *sweep, MetricId measure);
/* An axis of the measure's values, with its label and unit. */
ChartAxis chart_measure_axis(Arena *arena, const Sweep *sweep, MetricId measure);
const char *chart_variant_label(Arena *arena, const Variant *variant);
/* The problem's values, but for regions that do not vary and the axis `except` (-1 for none). */
const char *chart_problem_label(Arena *arena, const Sweep *sweep, const Problem *problem,
                                int except);
/* Adds to the subtitle that `left_out` lines or bars did not fit, if any did not. */
void chart_note_left_out(Chart *chart, size_t left_out);

#endif
