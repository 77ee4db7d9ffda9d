/* Cases and problems as a sentence names them. names.h has the forms for tables and charts. */
#ifndef REPORT_WORDS_SPOKEN_H
#define REPORT_WORDS_SPOKEN_H

#include "analysis/summary.h"

/* "12000² and 5000 iterations", for the axes in the set that have a value; may be empty. */
const char *spoken_values(Arena *arena, const Sweep *sweep, const AxisValue *const *values,
                          uint32_t axes);
/* "simd on 16 threads with block size 8x16", with the case's values on the axes in the set. */
const char *spoken_case(Arena *arena, const Sweep *sweep, const Case *sweep_case, uint32_t axes);
/* The same with the case's tuning axes that are worth naming. */
const char *spoken_tuned(Arena *arena, const Sweep *sweep, const Case *sweep_case);
/* " at 12000² on node7", with the problem's axes that vary; empty if none does. */
const char *at_problem(Arena *arena, const Sweep *sweep, const Problem *problem);
/* The same to open a sentence: "At 12000², ". */
const char *opening_at_problem(Arena *arena, const Sweep *sweep, const Problem *problem);
/* Appends "4.7× [3.7, 5.2] faster than", or what suits the ratio and the measure instead. */
void text_add_comparison(Text *text, const Sweep *sweep, Estimate speedup, MetricId measure);
/* "in the kernel", "start to exit" or "in triad". */
const char *spoken_measure(Arena *arena, const Sweep *sweep, MetricId measure);

#endif
