/* Works out the case that a point of the space stands for. This is private to cases/.
 *
 * The steps are: pick the point's values, grow the problem, test the conditions, look for an
 * exception, and work out the derived values. A derived value is worked out only when it is first
 * needed, so a condition can guard against a division by zero, and what is left out costs little.
 */
#pragma once

#include "cases/space.h"

/* A draft points into itself, so it cannot be copied. */
typedef struct {
    Case sweep_case; /* it has no repeats if the config leaves it out */
    const AxisValue *values[MAX_AXES];
    AxisValue derived[MAX_AXES]; /* by axis position; these are not interned */
    /* If the config leaves the case out, it does so for every point with the same choices on these
     * axes. Otherwise the set has all axes. */
    uint32_t decided_by;
} Draft;

/* Starts a draft of the variant that has no values yet. */
void draft_begin(Draft *draft, const Variant *variant);
bool draft_of_point(Space *space, const Point *point, Draft *draft, Error *error);
/* Works out the derived values that the draft lacks, and adds its case to the sweep, or only
 * copies it if it is unlisted. */
bool draft_add(Space *space, Draft *draft, Case **added, Error *error);

/* The key in Space.excepted for a value that an exception names. */
Hash exception_digest(const Sweep *sweep, size_t exception, size_t axis, const AxisValue *value);
