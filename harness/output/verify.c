#include "output/verify.h"

#include <math.h>

static bool hashes_output(const Variant *variant) {
    LIST_EACH (rule, variant->metric_rules)
        if (rule->metric == NO_METRIC && !rule->pattern)
            return true;
    return false;
}

Verified verify_sample(const Sweep *sweep, const Variant *variant, const Sample *sample,
                       const Sample *reference, Text *why) {
    if (!reference)
        return VERIFIED_UNCHECKED;
    bool by_checksum = sample->checksum && reference->checksum && !variant->verify_by_value &&
                       !sweep->baseline->verify_by_value;
    if (by_checksum && !string_equal(sample->checksum, reference->checksum)) {
        text_add(why, "checksum ");
        text_add_one_line(why, sample->checksum);
        text_printf(why, " differs from %s ",
                    variant == sweep->baseline ? "its own" : "the baseline's");
        text_add_one_line(why, reference->checksum);
        if (hashes_output(variant) != hashes_output(sweep->baseline))
            text_add(why, "; one is the hash of an output and the other is printed by the program, "
                          "so take both the same way");
        return VERIFIED_WRONG;
    }
    double value = sample->values[METRIC_VALUE], expected = reference->values[METRIC_VALUE];
    /* An approximate baseline is as far from an exact variant as the other way round. */
    double tolerance = sweep->baseline->verify_by_value
                           ? fmax(variant->tolerance, sweep->baseline->tolerance)
                           : variant->tolerance;
    if (fabs(value - expected) > tolerance * fabs(expected)) {
        text_printf(why, "value %s differs from the baseline's %s by more than the tolerance of %g",
                    number_text(value).string, number_text(expected).string, tolerance);
        return VERIFIED_WRONG;
    }
    if (by_checksum)
        return VERIFIED_BY_CHECKSUM;
    return isnan(value) || isnan(expected) ? VERIFIED_UNCHECKED : VERIFIED_BY_VALUE;
}

bool answers_differ(Answer a, Answer b) {
    const Sample *first = a.sample, *second = b.sample;
    const Variant *one = a.variant, *other = b.variant;
    if (!first || !second)
        return false;
    if (first->checksum && second->checksum && !one->verify_by_value && !other->verify_by_value &&
        !string_equal(first->checksum, second->checksum))
        return true;
    /* Each may be off by its own tolerance, in opposite directions. */
    double value = first->values[METRIC_VALUE];
    return fabs(second->values[METRIC_VALUE] - value) >
           (one->tolerance + other->tolerance) * fabs(value);
}
