#include "analysis/limits.h"

RateKind limit_rate_kind(const Summary *limit) {
    return limit->sweep_case->variant->limit == LIMIT_FLOPS ? RATE_FLOPS : RATE_BYTES;
}

/* The rate is worked out sample by sample, since the amount of work may differ between them. */
static Estimate median_rate(const Summary *summary, MetricId metric) {
    double *rates = memory_zeroed(summary->samples, sizeof *rates);
    size_t count = 0;
    LIST_EACH (sample, summary->result->samples) {
        double rate = sample->values[metric] / sample_time(sample, summary_timer(summary));
        if (sample_counts(sample) && rate > 0 && isfinite(rate))
            rates[count++] = rate;
    }
    Estimate median = distribution_of(rates, count).median;
    free(rates);
    return median;
}

static void add_rates(Summary *summary) {
    if (!summary_is_ok(summary))
        return;
    if (!summary->sweep_case->variant->skips_work)
        summary->rate[RATE_FLOPS] = median_rate(summary, METRIC_FLOPS);
    summary->rate[RATE_BYTES] = median_rate(summary, METRIC_BYTES);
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

static void add_share(const Analysis *analysis, Summary *summary) {
    LIST_EACH (limit, analysis->limits) {
        RateKind kind = limit_rate_kind(limit);
        double share = summary->rate[kind].value / limit->rate[kind].value;
        if (isnan(share) || !limit_applies(analysis->sweep, limit, summary))
            continue;
        summary->limit[kind] = limit;
        /* A variant that skips work has no FLOP rate, and its byte share alone would make it look
         * idle when it is bound by arithmetic. */
        if (!summary->sweep_case->variant->skips_work && !(share <= summary->limit_share)) {
            summary->limit_share = share;
            summary->bound = kind;
        }
    }
}

void limits_analyse(Analysis *analysis) {
    LIST_EACH (limit, analysis->limits)
        add_rates(limit);
    LIST_EACH (summary, analysis->cases) {
        add_rates(summary);
        add_share(analysis, summary);
    }
}
