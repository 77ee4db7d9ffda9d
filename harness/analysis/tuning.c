#include "analysis/tuning.h"

Tuning tuning_of(Arena *arena, const VariantSummary *tunings) {
    Tuning tuning = {0};
    double most = 0;
    LIST_EACH (summary, tunings->cases) {
        Estimate ratio = summaries_ratio(summary, tunings->best, tunings->measure);
        if (!estimate_exists(ratio))
            continue;
        tuning.tunings++;
        if (ratio.value > most) {
            most = ratio.value;
            tuning.worst = summary;
        }
        if (summary == tunings->best)
            continue;
        if (!estimate_has_interval(ratio))
            tuning.unjudged++;
        else if (ratio.lo <= 1)
            list_push(arena, &tuning.ties, summary);
    }
    return tuning;
}

uint32_t axes_that_differ(const Sweep *sweep, const Case *a, const Case *b) {
    uint32_t axes = 0;
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        axes |= (uint32_t)(a->values[axis] != b->values[axis]) << axis;
    return axes;
}
