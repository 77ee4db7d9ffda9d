/* Strong and weak scaling along the sweep's scaling axis. */
#pragma once

#include "analysis/summary.h"

typedef LIST(const Curve *) CurveRefs;

/* Fills Analysis.curves, and each summary's own speedup, efficiency and Karp-Flatt fraction. */
void scaling_analyse(Analysis *analysis);
/* The case's threads, or whatever the scaling axis counts; NAN if it has no such number. */
double scaling_count(const Sweep *sweep, const Summary *summary);
/* How many times more work the case has than `first`, which is on its curve; NAN if unknown. */
double scaling_work_ratio(const Sweep *sweep, const Case *sweep_case, const Case *first);
/* The part of that growth which the metric does not allow for: all of it, or 1. */
double scaling_uncounted_work(const Summary *point, const Summary *first, MetricId metric);
bool summary_is_oversubscribed(const Summary *summary);
/* For each variant, the curve with the fastest point among those that start on this problem. */
CurveRefs curves_leading(Arena *arena, const Analysis *analysis, const Problem *problem);
/* The largest of the problems on which the most variants have a curve, or NULL. */
const Problem *scaling_headline(const Analysis *analysis);
/* Whether a's fastest point is faster than b's. */
bool curve_is_faster(const Curve *a, const Curve *b);
/* The case with the fewest threads. */
const Case *curve_start(const Curve *curve);
/* The factor by which the point has more workers than the curve's reference. */
double curve_growth(const Curve *curve, const Summary *point);
/* The axes that change along a curve: the scaling axis and, if that is derived, one behind it. */
uint32_t axes_along_curves(const Sweep *sweep);
/* The point with the highest speedup. */
const Summary *curve_peak(const Curve *curve);
