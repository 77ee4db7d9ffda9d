#include "cases/family.h"

#include <math.h>

Hash case_tuning_digest(const Sweep *sweep, const Case *sweep_case) {
    Hash digest = hash_word(0, sweep_case->variant->position);
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        if (sweep->axes.items[axis].tuning && !sweep->axes.items[axis].derived_from &&
            sweep_case->values[axis])
            digest = hash_word(digest, sweep_case->values[axis]->position);
    return digest;
}

/* Only a whole number above zero can be a size. Any other value, such as a benchmark's name or a
 * tolerance, makes a family of its own. */
Hash case_family(const Sweep *sweep, const Case *sweep_case) {
    Hash digest = hash_word(case_tuning_digest(sweep, sweep_case), 0);
    for (size_t axis = 0; axis < sweep->axes.count; axis++) {
        const AxisValue *value = sweep_case->problem->values[axis];
        if (value && !(value->number > 0 && value->number == floor(value->number)))
            digest = hash_word(hash_word(digest, axis), value->position);
    }
    return digest;
}
