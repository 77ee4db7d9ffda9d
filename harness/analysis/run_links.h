/* Puts two cases on a common footing when their samples come from different runs.
 *
 * The machine's speed differs between runs, and differently for different variants. A ratio is
 * sound when each side's level in one common run is known from that side's own variant, which
 * run_levels.h works out. The times that a report shows stay as they were measured. */
#pragma once

#include "analysis/summary.h"

/* Controls that leave a factor of 2 open show their own disturbance, not the machine's speed. */
#define WIDEST_LINK_MARGIN M_LN2

typedef enum {
    FOOTING_SAME_RUNS, /* the two were measured side by side, and need no correction */
    FOOTING_LINKED,    /* they were not, and `shift` makes up for it */
    FOOTING_UNLINKED   /* they were not, and their ratio includes an unknown drift */
} FootingKind;

/* What ratio_of needs. The margin of the shift is independent of the noise of `a` and `b`. Those
 * have any shift between a case's own runs taken out, so they serve only for their ratio. */
typedef struct {
    FootingKind kind;
    const Distribution *a, *b; /* they last as long as their analyses */
    Shift shift;
    const Run *run; /* if they are linked, the common run whose ratio this gives; else NULL */
} Footing;

/* It is cheap, and swapping the sides only changes the sign of the shift. The two may be of
 * different analyses, in which one metric can have two ids. */
Footing summaries_footing(const Summary *a, MetricId a_metric, const Summary *b, MetricId b_metric);

/* The case's values with the shifts between its own runs taken out, if those are known. */
const Distribution *summary_without_drift(const Summary *summary, MetricId metric);

/* The factor by which the metric of the case's variant was greater in run `to` than in run `from`,
 * or 1 if nothing links them. */
double summary_drift(const Summary *summary, MetricId metric, const Run *from, const Run *to);

/* Fills in Analysis.run_levels and every summary's spreads. It needs only their values. */
void run_links_analyse(Analysis *analysis);
