/* Disturbance can only lower a peak, so a limit is the best of its samples and not their median. A
 * case that still exceeds it shows that it is no limit, and then no share of it is given. */
#include "analysis/limits.h"

#include "results/metric_samples.h"

RateKind limit_rate_kind(const Summary *limit) {
    return limit->sweep_case->variant->limit == LIMIT_FLOPS ? RATE_FLOPS : RATE_BYTES;
}

/* The rate is worked out sample by sample, since the amount of work may differ between them. It is
 * NAN if the sample has none, or does not count. */
static double sample_rate(const Summary *summary, const Sample *sample, MetricId metric) {
    double rate = sample->values[metric] / sample_time(sample, summary_timer(summary));
    return rate > 0 && isfinite(rate) ? rate : NAN;
}

static bool has_clean_sample(const Summary *limit) {
    LIST_EACH (sample, limit->result->samples)
        if (sample_counts(sample) && !sample_is_disturbed(sample))
            return true;
    return false;
}

/* Disturbed samples are used only if there is no other. */
static Estimate peak_rate(const Summary *limit, MetricId metric) {
    bool clean_only = has_clean_sample(limit);
    Estimate peak = NO_ESTIMATE;
    LIST_EACH (sample, limit->result->samples)
        if (!clean_only || !sample_is_disturbed(sample))
            peak.value = fmax(peak.value, sample_rate(limit, sample, metric));
    return peak;
}

static Estimate median_rate(const Summary *summary, MetricId metric) {
    Arena arena SCOPED(arena_release) = {0};
    Samples samples =
        samples_for_metric(&arena, summary->sweep, summary->result, summary_timer(summary));
    double *rates = arena_array(&arena, samples.count, sizeof *rates);
    size_t count = 0;
    LIST_EACH (sample, samples) {
        double rate = sample_rate(summary, sample, metric);
        if (!isnan(rate))
            rates[count++] = rate;
    }
    return distribution_of(rates, count).median;
}

static void add_rates(Summary *summary, Estimate (*rate_of)(const Summary *, MetricId)) {
    if (!summary_is_ok(summary))
        return;
    if (!summary->sweep_case->variant->skips_work)
        summary->rate[RATE_FLOPS] = rate_of(summary, METRIC_FLOPS);
    summary->rate[RATE_BYTES] = rate_of(summary, METRIC_BYTES);
}

static double threads_of(const Sweep *sweep, const Summary *summary) {
    const AxisValue *threads = case_threads(sweep, summary->sweep_case);
    return threads ? threads->number : 1;
}

static bool limit_applies(const Sweep *sweep, const Summary *limit, const Summary *summary) {
    bool gpu = summary->sweep_case->variant->gpu;
    return limit->sweep_case->variant->gpu == gpu && summaries_share_machine(limit, summary) &&
           (gpu || threads_of(sweep, limit) == threads_of(sweep, summary));
}

static double share_of(const Summary *limit, const Summary *summary) {
    RateKind kind = limit_rate_kind(limit);
    return summary->rate[kind].value / limit->rate[kind].value;
}

/* Data that stay in cache outrun main memory with no fault in the limit, so a bandwidth is doubted
 * only if all of its samples were disturbed. */
static bool shows_limit_too_low(const Summary *limit, const Summary *summary) {
    return share_of(limit, summary) > WHOLE_LIMIT &&
           (limit_rate_kind(limit) == RATE_FLOPS || !has_clean_sample(limit));
}

static void find_limits(Analysis *analysis, Summary *summary) {
    LIST_EACH (limit, analysis->limits) {
        RateKind kind = limit_rate_kind(limit);
        /* The arithmetic limit is that of doubles. */
        if (kind == RATE_FLOPS && summary->sweep_case->variant->less_precise)
            continue;
        if (isnan(share_of(limit, summary)) || !limit_applies(analysis->sweep, limit, summary))
            continue;
        summary->limit[kind] = limit;
        if (shows_limit_too_low(limit, summary) &&
            (!limit->exceeded_by || share_of(limit, summary) > share_of(limit, limit->exceeded_by)))
            limit->exceeded_by = summary;
    }
}

static void add_share(Summary *summary) {
    /* Such a variant is held to no arithmetic limit, and its byte share alone would make it look
     * idle when it is bound by arithmetic. */
    bool has_share = variant_approach(summary->sweep_case->variant) == APPROACH_FULL;
    for (RateKind kind = 0; kind < RATE_COUNT && has_share; kind++) {
        const Summary *limit = summary->limit[kind];
        if (limit && !(share_of(limit, summary) <= summary->limit_share)) {
            summary->limit_share = share_of(limit, summary);
            summary->bound = kind;
        }
    }
    if (!isnan(summary->limit_share) && summary->limit[summary->bound]->exceeded_by) {
        summary->limit_is_unreliable = true;
        summary->limit_share = NAN;
    }
    for (RateKind kind = 0; kind < RATE_COUNT; kind++)
        if (summary->limit[kind] && summary->limit[kind]->exceeded_by)
            summary->limit[kind] = NULL;
}

void limits_analyse(Analysis *analysis) {
    LIST_EACH (limit, analysis->limits)
        add_rates(limit, peak_rate);
    LIST_EACH (summary, analysis->cases) {
        add_rates(summary, median_rate);
        find_limits(analysis, summary);
    }
    LIST_EACH (summary, analysis->cases)
        add_share(summary);
}
