/* The words that reports use for cases, measures and results, beyond those of model/naming.h.
 * Strings belong to the arena or outlive it. */
#pragma once

#include "analysis/analysis.h"
#include "cases/cases.h"
#include "model/naming.h"
#include "report/words/digits.h"

/* The axes that vary, and the scaling axis even if it does not, because a speedup means little
 * without its thread count. */
uint32_t axes_worth_naming(const Sweep *sweep);
uint32_t tuning_axes_worth_naming(const Sweep *sweep);
/* The tuning axes that tell a variant's scaling curves apart. */
uint32_t axes_naming_curves(const Sweep *sweep);

/* The case's name with the tuning axes that are worth naming. */
const char *tuned_name(Arena *arena, const Summary *summary, Voice voice);
/* A point of a scaling curve: its curve ("omp with schedule static"), and its "4 threads". */
const char *curve_name(Arena *arena, const Summary *point);
const char *workers_name(Arena *arena, const Summary *point);
/* tuned_name for a baseline, with the axes on which it is matched to each case. */
const char *baseline_name(Arena *arena, const Sweep *sweep, const Case *baseline);
/* The problem's values, without quiet axes that do not vary and those in the set `except`. */
const char *problem_name(Arena *arena, const Sweep *sweep, const Problem *problem, uint32_t except);
/* The problem axes that vary and hold names, such as a list of benchmarks. No value of one is the
 * largest, so a chart of the largest problem has to show them all. */
uint32_t axes_of_names(const Sweep *sweep);
/* Whether two problems differ on no axis but those. */
bool problems_are_peers(const Sweep *sweep, const Problem *a, const Problem *b);
/* "Speedup over serial", for cases that have speedups. It is NULL if each is its own baseline. */
const char *speedup_axis_label(Arena *arena, const SummaryRefs *cases);
/* The measure as a heading: "kernel", "end-to-end", "triad". */
const char *measure_name(const Sweep *sweep, MetricId measure);
/* The measure within a sentence: "kernel time", "triad". */
const char *measure_phrase(Arena *arena, const Sweep *sweep, MetricId measure);
/* "weak scaling", "strong scaling" or, where a rate hides the size, "scaling". */
const char *scaling_kind(const Sweep *sweep);
const char *capitalised(Arena *arena, const char *text);
/* Where a bad case's output is kept, within the report's folder; NULL if it has none. */
const char *failure_path(Arena *arena, const CaseResult *result);
/* The name of the status, or "not measured". */
const char *status_word(const CaseResult *result);

/* The case's median of a metric, with its unit. */
Rounded rounded_median(const Summary *summary, MetricId metric);
/* The value, then `sign`, and then the interval if there is one. */
const char *with_interval(Arena *arena, Rounded rounded, const char *sign);
/* "15.08× [14.97, 15.20]" */
const char *ratio_phrase(Arena *arena, Estimate ratio);
const char *flags_phrase(Arena *arena, unsigned flags, const char *separator);
/* at_problem to open a sentence: "At 12000², ". */
const char *opening_at_problem(Arena *arena, const Sweep *sweep, const Problem *problem);
/* A speedup in the three parts of a sentence: "is", "4.7× [3.7, 5.2] faster" and "than". One below
 * 1 is said the other way round: "takes", "7.2× [6.6, 7.8] as long" and "as". */
typedef struct {
    const char *verb, *amount, *than;
    bool is_behind;
} SpokenSpeedup;
SpokenSpeedup spoken_speedup(Arena *arena, const Sweep *sweep, Estimate speedup, MetricId measure);
/* "in the kernel", "start to exit" or "in triad". */
const char *spoken_measure(Arena *arena, const Sweep *sweep, MetricId measure);
/* "off by 0.0012%". It is NULL if the case is of full precision, or its error is not known. */
const char *answer_error_phrase(Arena *arena, const Summary *summary);
