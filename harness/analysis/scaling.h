/* Strong and weak scaling along the sweep's scaling axis. */
#ifndef ANALYSIS_SCALING_H
#define ANALYSIS_SCALING_H

#include "analysis/analysis.h"

/* Fills Analysis.curves, and each summary's own speedup, efficiency and Karp-Flatt fraction. */
void scaling_analyse(Analysis *analysis);
/* The case's threads, or whatever the scaling axis counts; NAN if it has no such number. */
double scaling_count(const Sweep *sweep, const Summary *summary);
bool summary_is_oversubscribed(const Summary *summary);
/* The point with the highest speedup. */
const Summary *curve_peak(const Curve *curve);

#endif
