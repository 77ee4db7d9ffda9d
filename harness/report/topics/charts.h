/* The charts of a report. Their number is bounded, whatever the size of the sweep: they show the
 * largest problems, and the tables have the rest. */
#ifndef REPORT_TOPICS_CHARTS_H
#define REPORT_TOPICS_CHARTS_H

#include "analysis/analysis.h"
#include "report/chart/chart.h"

Charts charts_of(Arena *arena, const Analysis *analysis);

/* Each adds the charts of one kind that the data support. */
void charts_add_trends(Arena *arena, Charts *charts, const Analysis *analysis);
void charts_add_scaling(Arena *arena, Charts *charts, const Analysis *analysis);
void charts_add_tuning(Arena *arena, Charts *charts, const Analysis *analysis);
void charts_add_phases(Arena *arena, Charts *charts, const Analysis *analysis);
void charts_add_roofline(Arena *arena, Charts *charts, const Analysis *analysis);
void charts_add_drift(Arena *arena, Charts *charts, const Analysis *analysis);

const char *chart_time_label(MetricId measure);
const char *chart_variant_label(Arena *arena, const Variant *variant);
/* The problem's values, but for regions that do not vary and the axis `except` (-1 for none). */
const char *chart_problem_label(Arena *arena, const Sweep *sweep, const Problem *problem,
                                int except);
/* Adds to the subtitle that `left_out` lines or bars did not fit, if any did not. */
void chart_note_left_out(Chart *chart, size_t left_out);

#endif
