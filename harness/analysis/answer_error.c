#include "analysis/answer_error.h"

double summary_answer_error(const Summary *summary) {
    if (summary->baseline == summary || !summary_is_ok(summary) ||
        !summary_is_ok(summary->baseline))
        return NAN;
    double expected = samples_reference(&summary->baseline->result->samples)->values[METRIC_VALUE];
    double largest = NAN;
    LIST_EACH (sample, summary->result->samples)
        if (sample_counts(sample))
            largest = fmax(largest, fabs(sample->values[METRIC_VALUE] - expected));
    return largest == 0 ? 0 : largest / fabs(expected);
}
