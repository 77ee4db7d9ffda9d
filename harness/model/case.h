/* A case: one variant with a value for each axis that it uses. */
#ifndef MODEL_CASE_H
#define MODEL_CASE_H

#include "model/variant.h"

/* One combination of problem axes. Cases on the same problem can be divided by one another. */
typedef struct {
    const AxisValue **values; /* by axis position; NULL for tuning axes and those not used */
    size_t position;          /* in Sweep.problems */
} Problem;

typedef struct Case {
    const Variant *variant;
    const Problem *problem;
    const AxisValue **values; /* by axis position; NULL where the variant does not use the axis */
    /* The baseline variant on this problem, at the case's own values on Sweep.baseline_match and at
     * the first value of its other tuning axes. It may be the case itself, or NULL if there is
     * none. */
    const struct Case *baseline;
    /* The same with no axis matched, so that all answers to a problem are held against one. */
    const struct Case *answer_baseline;
    /* In weak scaling, the value of Sweep.scaling.grown_axis before it grew. NULL in strong scaling
     * and for variants without the scaling axis, which run every grown problem. */
    const AxisValue *ungrown;
    int repeats;
    bool excepted;   /* an exception set the repeats, so "precision" does not */
    Hash identity;   /* of the variant's name and the values: the same in every config and run */
    size_t position; /* in Sweep.cases */
} Case;

#endif
