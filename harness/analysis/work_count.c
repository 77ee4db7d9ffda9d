/* A measure that the program worked out from a time shows the amount that it counts. For any other
 * the unit decides, unless a time speaks against it. That is no proof of the opposite, since the
 * two may span different parts of the program. */
#include "analysis/work_count.h"

#include "results/metric_samples.h"

/* Printed digits leave this much, and times that are only alike scatter by more. */
static const double ROUNDING = 0.005;
/* In powers of the growth of the work. */
static const double SLACK = 0.25;
static const double IMPLAUSIBLE_EFFICIENCY = 1.25;

static bool is_same(double a, double b) {
    return fabs(a / b - 1) <= ROUNDING;
}

/* A rate times the time, or the time over a cost. It is NAN unless all samples agree on it. */
static double amount_counted(const Summary *summary, MetricId measure, MetricId timer) {
    Arena arena SCOPED(arena_release) = {0};
    double power = summary->sweep->metrics.items[measure].higher_is_better ? 1 : -1, first = NAN;
    Samples samples = samples_for_metric(&arena, summary->sweep, summary->result, measure);
    timer = variant_metric(summary->sweep, summary->sweep_case->variant, timer);
    LIST_EACH (sample, samples) {
        double amount = sample->values[timer] * pow(sample->values[measure], power);
        first = sample == samples.items ? amount : first;
        if (!is_same(amount, first))
            return NAN;
    }
    return first;
}

WorkCount work_count_of(const Summary *first, const Summary *last, MetricId measure, double work,
                        double growth) {
    const Metric *metric = &last->sweep->metrics.items[measure];
    WorkCount by_unit = metric_counts_work(metric) ? WORK_COUNTED : WORK_LEFT_OUT;
    if (work == 1 || !metric_is_user_defined(metric))
        return by_unit;
    MetricId timer = summary_timer(last);
    double counted = amount_counted(last, measure, timer) / amount_counted(first, measure, timer);
    /* A process's time may be all start-up, and then the same in both cases by no fault of the
     * measure's. So it takes the program's own time to overrule a unit. */
    if (timer != METRIC_E2E && (is_same(counted, 1) || is_same(counted, work)))
        return is_same(counted, 1) ? WORK_LEFT_OUT : WORK_COUNTED;

    double gain = summaries_ratio(first, last, measure).value;
    /* A serial set-up makes any process scale worse than a time within it. */
    if (timer == METRIC_E2E && metric_is_time(metric) &&
        gain * work / growth < IMPLAUSIBLE_EFFICIENCY)
        return by_unit;
    double power = log(gain / summaries_ratio(first, last, timer).value) / log(work);
    return fabs(power - (by_unit == WORK_LEFT_OUT)) < SLACK ? WORK_IN_DOUBT : by_unit;
}
