#include "schedule/tune/replay.h"

#include "analysis/estimate.h"
#include "model/observed.h"
#include "results/answers.h"

double cost_value(const Costing *costing, double cost) {
    return costing->sweep->metrics.items[costing->measure].higher_is_better ? -cost : cost;
}

/* The median of a metric over the samples of a list that were taken in a role, or NAN. */
static double median_in_role(const Samples *samples, SampleRole role, MetricId metric) {
    LIST(double) values = {0};
    LIST_EACH (sample, *samples)
        if (sample->role == role && sample->status == STATUS_OK && !sample_is_discarded(sample) &&
            isfinite(sample->values[metric]))
            list_push(NULL, &values, sample->values[metric]);
    double median = distribution_of(values.items, values.count).median.value;
    free(values.items);
    return median;
}

/* A sample that ran under no probe has the value that the tuning's observed samples gave. */
static double measured(const Sweep *sweep, const CaseVersion *version, const Sample *sample,
                       MetricId measure) {
    const Variant *variant = version->sweep_case->variant;
    MetricId metric = variant_metric(sweep, variant, measure);
    return isnan(sample->values[metric]) &&
                   observer_giving(sweep, variant, measure) & PROBING_OBSERVERS
               ? median_in_role(&version->extras, ROLE_OBSERVED, metric)
               : sample->values[metric];
}

/* It is INFINITY for a sample that failed, lacks the measure or has a wrong answer. */
static double cost_of_sample(Costing *costing, const StoredTuning *stored, const Sample *sample,
                             Text *why_wrong) {
    const Sweep *sweep = costing->sweep;
    const Case *sweep_case = stored->version->sweep_case;
    if (sample->status != STATUS_OK || sample == stored->known_wrong)
        return INFINITY;
    References references = answer_references(stored->version, stored->baseline);
    if (answer_check(sweep, sweep_case, sample, references, why_wrong) == VERIFIED_WRONG)
        return INFINITY;
    LIST_EACH (measure, sweep->measures)
        if (costing->measure == NO_METRIC &&
            isfinite(measured(sweep, stored->version, sample, *measure)))
            costing->measure = *measure;
    double value = costing->measure == NO_METRIC
                       ? NAN
                       : measured(sweep, stored->version, sample, costing->measure);
    return isfinite(value) ? cost_value(costing, value) : INFINITY;
}

typedef struct {
    const StoredTuning *stored;
    const Sample *sample;
} Event;

typedef LIST(Event) Events;

static void add_events(Events *events, const StoredTuning *stored, const Samples *samples) {
    LIST_EACH (sample, *samples)
        if ((sample->role == ROLE_TIMED || role_serves_tuning(sample->role)) &&
            !sample_is_discarded(sample))
            list_push(NULL, events, (Event){stored, sample});
}

static int compare_events(const void *a, const void *b) {
    uint32_t left = ((const Event *)a)->sample->order, right = ((const Event *)b)->sample->order;
    return (left > right) - (left < right);
}

/* The cost of a tuning whose first sample is good, and costs `first`. */
static double trial_cost(const Costing *costing, const CaseVersion *version, double first) {
    MetricId metric =
        variant_metric(costing->sweep, version->sweep_case->variant, costing->measure);
    double median = median_in_role(&version->samples, ROLE_TIMED, metric);
    return isnan(median) ? first : cost_value(costing, median);
}

void tuner_take_sample(Tuner *tuner, Costing *costing, const StoredTuning *stored,
                       const Sample *sample, Text *why_wrong) {
    double cost = cost_of_sample(costing, stored, sample, why_wrong);
    /* Such a sample says nothing about which tuning is best, unless it rules its own out. */
    if (isfinite(cost) &&
        (sample->role == ROLE_BASELINE || sample_is_of_other_race(sample, costing->sweep)))
        return;
    if (!tuner_find(tuner, stored->tuning))
        tuner_add_sample(tuner, STAGE_SEARCH, stored->tuning,
                         isinf(cost) ? cost : trial_cost(costing, stored->version, cost));
    else if (sample->role == ROLE_RACE || isinf(cost))
        tuner_add_sample(tuner, STAGE_RACE, stored->tuning, cost);
    else if (sample->role == ROLE_FINAL)
        tuner_add_sample(tuner, STAGE_FINAL, stored->tuning, cost);
}

void tuner_replay(Tuner *tuner, Costing *costing, const StoredTunings *tunings) {
    Events events = {0};
    LIST_EACH (stored, *tunings) {
        add_events(&events, stored, &stored->version->samples);
        add_events(&events, stored, &stored->version->extras);
    }
    if (events.count)
        qsort(events.items, events.count, sizeof *events.items, compare_events);
    Text ignored = {0};
    LIST_EACH (event, events)
        tuner_take_sample(tuner, costing, event->stored, event->sample, &ignored);
    text_release(&ignored);
    free(events.items);
}
