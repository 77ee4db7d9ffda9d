/* Where the work grows with the workers, a rate is taken to count that work, and any other measure
 * to be for the whole problem. Steps per second and microseconds per cell are the other way round.
 * A unit cannot tell which it is, so a time is asked for a second opinion. That is no proof, since
 * the two may span different parts of the program, so the figures stay as they are. */
#include "analysis/scaling.h"
#include "report/topics/topic.h"

/* Whether the measure and the time disagree on the point by about the growth of its work, in the
 * direction that the wrong kind of measure would give. */
static bool work_seems_miscounted(const Curve *curve, const Summary *point, Estimate by_time) {
    static const double SLACK = 0.25;
    const Sweep *sweep = point->sweep;
    double work = scaling_work_ratio(sweep, point->sweep_case, curve->reference->sweep_case);
    double lead = point->own_speedup.value / (by_time.value * work);
    double power = sweep->metrics.items[curve->measure].higher_is_better ? -1 : 1;
    return work > 1 && fabs(log(lead) / log(work) - power) < SLACK;
}

void scaling_add_warnings(Arena *arena, Strings *warnings, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    LIST_EACH (curve, analysis->curves) {
        const Summary *last = curve->points.items[curve->points.count - 1];
        const Metric *measure = &sweep->metrics.items[curve->measure];
        MetricId timer = summary_timer(last);
        if (!metric_is_user_defined(measure) ||
            !work_seems_miscounted(curve, last, summaries_ratio(curve->reference, last, timer)))
            continue;
        strings_add_once(
            arena, warnings,
            arena_printf(arena,
                         "The efficiency may be wrong: it takes %s to %s, but %s suggests that it "
                         "%s. If so, use `--measure %s`.",
                         measure->name,
                         measure->higher_is_better ? "count the growing work"
                                                   : "be for the whole problem",
                         measure_phrase(arena, sweep, timer),
                         measure->higher_is_better ? "does not" : "is per unit of work",
                         sweep->metrics.items[timer].stem));
    }
}
