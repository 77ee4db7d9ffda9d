/* Questions about the cases and problems of a sweep. */
#pragma once

#include "model/sweep.h"

/* Every axis is in exactly one of these three sets. */
uint32_t axes_derived(const Sweep *sweep);
uint32_t axes_of_problem(const Sweep *sweep);
uint32_t axes_of_tuning(const Sweep *sweep);
/* A digest of the values on the axes in `mask`, with those axes' names. Stored identities are made
 * from it, so it must never change. */
Hash values_digest(const Sweep *sweep, const AxisValue **values, uint32_t mask);

/* The product of the positive numbers on these axes. */
double values_product(const Sweep *sweep, const AxisValue *const *values, uint32_t axes);
/* The product of a problem's numeric values, which is a rough size to order problems by. */
double problem_size(const Sweep *sweep, const Problem *problem);
/* Whether `a` is at least `b` on every numeric axis, the same on the rest, and not `b` itself. */
bool problem_strictly_exceeds(const Sweep *sweep, const Problem *a, const Problem *b);
/* Whether the names given with --only include the variant. No names include all. */
bool variant_is_chosen(const Variant *variant, const Strings *only);
/* The variant's first case on its smallest problem, or NULL if it has no cases. */
const Case *variant_smallest_case(const Sweep *sweep, const Variant *variant);

/* The swept axes that make up the count on the scaling axis. */
uint32_t axes_behind_count(const Sweep *sweep);
/* The tuning axes on which a case's baseline has the case's own value. */
uint32_t axes_matched_in_baseline(const Sweep *sweep);
