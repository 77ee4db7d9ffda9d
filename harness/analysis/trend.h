/* How results change from one problem to the next. */
#pragma once

#include "analysis/summary.h"

/* Problems with a good result that differ on one axis only and come from one class of machine:
 * by rising value, or in the config's order if the values are not numbers. Never empty. */
typedef struct {
    int axis; /* -1 if no axis varies; the slice is then one problem */
    LIST(const ProblemSummary *) problems;
} Slice;

typedef LIST(Slice) Slices;

/* The axis that charts put along the bottom: the resolution or size if it varies, else the problem
 * axis with most values. -1 if none varies. */
int main_axis(const Sweep *sweep);
bool axis_is_numeric(const Axis *axis);
Slices slices_along(Arena *arena, const Analysis *analysis, int axis);
/* Whether problem `a` is the larger, by the product of its numbers. Of two equal ones, the later in
 * the config counts as larger. */
bool problem_is_larger(const Sweep *sweep, const Problem *a, const Problem *b);
/* The problem that a report leads with: the largest that has a speedup, failing that the largest
 * with a good result, else NULL. */
const ProblemSummary *headline_problem(const Analysis *analysis);
/* Where workers bring their own work, the amount at which variants are held against each other (see
 * case_own_size): the largest that two of them ran with enough CPUs, if there is one. */
const AxisValue *headline_own_size(const ProblemSummary *on_problem);
/* The amount that the same workers bring to another problem. A derived size differs there. */
const AxisValue *own_size_carried(const AxisValue *size, const ProblemSummary *from,
                                  const ProblemSummary *to);
/* The longest slice, or among equally long ones the one that ends in the largest problem. It is
 * NULL if there are no slices. */
const Slice *headline_slice(const Sweep *sweep, const Slices *slices);

/* The power of the slice's axis that the variant's time, at its best tuning, follows. There is
 * none unless the values span a factor of 1.5. */
Fit slice_growth(const Slice *slice, const Variant *variant, MetricId measure);

typedef enum { SIDE_ANY, SIDE_CPU, SIDE_GPU } Side;

/* The fastest case of any variant on that side with that approach; or NULL. */
const Summary *problem_fastest(const ProblemSummary *on_problem, Side side, Approach approach,
                               MetricId measure);
/* The same on either side, among the cases that do the work of headline_own_size. */
const Summary *problem_winner(const ProblemSummary *on_problem, Approach approach,
                              MetricId measure);

/* The best CPU case against the best GPU case on one problem. Above 1, the GPU is ahead. Where
 * workers bring their own work, both do the same amount, chosen as by headline_own_size. */
typedef struct {
    const Summary *cpu, *gpu; /* the fastest end to end */
    Estimate kernel_lead, e2e_lead;
} CpuVersusGpu;

typedef struct {
    LIST(CpuVersusGpu) pairs; /* for the slice's problems that have both sides */
    size_t wins;              /* end to end */
    /* The GPU wins this pair and every later one. It is NULL if the GPU does not win the last. */
    const CpuVersusGpu *from;
} Crossover;

/* A lead counts if its interval lies above 1 or, without one, if its value does. */
bool lead_is_clear(Estimate lead);
Crossover slice_crossover(Arena *arena, const Slice *slice, Approach approach);
