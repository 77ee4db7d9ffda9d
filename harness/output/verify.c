#include "output/verify.h"

#include "cases/cases.h"
#include "output/printed_answer.h"

#include <math.h>

const char *verified_name(Verified verified) {
    static const char *const names[] = {[VERIFIED_UNCHECKED] = "unchecked",
                                        [VERIFIED_BY_CHECKSUM] = "checksum",
                                        [VERIFIED_BY_VALUE] = "value",
                                        [VERIFIED_BY_PROGRAM] = "expect",
                                        [VERIFIED_WRONG] = "wrong"};
    return names[verified];
}

static bool hashes_output(const Variant *variant) {
    LIST_EACH (rule, variant->output.metric_rules)
        if (rule_hashes(rule))
            return true;
    return false;
}

bool checksums_agree(const Sample *a, const Sample *b) {
    return string_equal(a->checksum, b->checksum) ||
           (a->checksum_is_former && string_equal(a->checksum, b->former_checksum)) ||
           (b->checksum_is_former && string_equal(b->checksum, a->former_checksum));
}

bool checksum_is_evidence(const Sample *sample) {
    Hash hash;
    return !sample->checksum_is_partial && !printed_answer_is_void(sample->checksum) &&
           !(hash_parse(sample->checksum, &hash) && hash == HASH_OF_NOTHING);
}

static double margin(const VariantOutput *output, double value) {
    return fmax(output->tolerance * fabs(value), output->absolute_tolerance);
}

Verified verify_sample(const Sweep *sweep, const Variant *variant, const Sample *sample,
                       const Sample *reference, Text *why) {
    if (!reference)
        return VERIFIED_UNCHECKED;
    bool by_checksum = sample->checksum && reference->checksum &&
                       !variant->output.verify_by_value &&
                       !sweep->baseline->output.verify_by_value &&
                       sample->checksum_is_partial == reference->checksum_is_partial;
    if (by_checksum && !checksums_agree(sample, reference)) {
        text_add(why, "checksum ");
        text_add_one_line(why, sample->checksum);
        text_printf(why, " differs from %s ",
                    variant == sweep->baseline && !(variant->axes & axes_of_tuning(sweep))
                        ? "its own"
                        : "the baseline's");
        text_add_one_line(why, reference->checksum);
        if (hashes_output(variant) != hashes_output(sweep->baseline))
            text_add(why, "; one is the hash of an output and the other is printed by the program, "
                          "so take both the same way");
        return VERIFIED_WRONG;
    }
    double value = sample->values[METRIC_VALUE], expected = reference->values[METRIC_VALUE];
    /* An approximate baseline is as far from an exact variant as the other way round. */
    const VariantOutput *loosest = &variant->output, *of_baseline = &sweep->baseline->output;
    if (of_baseline->verify_by_value && margin(of_baseline, expected) > margin(loosest, expected))
        loosest = of_baseline;
    if (fabs(value - expected) > margin(loosest, expected)) {
        text_printf(why, "value %s differs from the baseline's %s by more than the tolerance of %g",
                    number_text(value).string, number_text(expected).string, loosest->tolerance);
        if (loosest->absolute_tolerance > 0)
            text_printf(why, " and the absolute_tolerance of %g", loosest->absolute_tolerance);
        else if (expected == 0)
            text_add(why, "; near zero, give an \"absolute_tolerance\"");
        return VERIFIED_WRONG;
    }
    if (by_checksum && checksum_is_evidence(sample))
        return VERIFIED_BY_CHECKSUM;
    return isnan(value) || isnan(expected) ? VERIFIED_UNCHECKED : VERIFIED_BY_VALUE;
}

static double value_of(Answer answer) {
    return answer.sample->values[METRIC_VALUE];
}

Verified answers_compared_by(Answer a, Answer b) {
    if (!a.sample || !b.sample)
        return VERIFIED_UNCHECKED;
    if (a.sample->checksum && b.sample->checksum && !a.variant->output.verify_by_value &&
        !b.variant->output.verify_by_value && !a.sample->checksum_is_partial &&
        !b.sample->checksum_is_partial)
        return VERIFIED_BY_CHECKSUM;
    return isnan(value_of(a)) || isnan(value_of(b)) ? VERIFIED_UNCHECKED : VERIFIED_BY_VALUE;
}

static bool checksums_differ(Answer a, Answer b) {
    return answers_compared_by(a, b) == VERIFIED_BY_CHECKSUM &&
           !checksums_agree(a.sample, b.sample);
}

double answer_margin(Answer answer) {
    return margin(&answer.variant->output, value_of(answer));
}

/* Each value may be off by its own tolerance, in opposite directions. */
bool answers_differ(Answer a, Answer b) {
    return a.sample && b.sample &&
           (checksums_differ(a, b) ||
            fabs(value_of(a) - value_of(b)) > answer_margin(a) + answer_margin(b));
}

bool answer_is_lost(Answer before, Answer after) {
    return after.sample && !after.sample->checksum_is_partial &&
           answers_compared_by(before, before) != VERIFIED_UNCHECKED &&
           answers_compared_by(before, after) == VERIFIED_UNCHECKED;
}

void answers_describe(Text *why, Answer answer, const char *whose, Answer other) {
    bool by_checksum = checksums_differ(answer, other);
    ShortText value = number_text(value_of(answer)), other_value = number_text(value_of(other));
    text_add(why, by_checksum ? "checksum " : "value ");
    text_add_one_line(why, by_checksum ? answer.sample->checksum : value.string);
    text_add(why, " differs from ");
    text_add_one_line(why, whose);
    text_add_char(why, ' ');
    text_add_one_line(why, by_checksum ? other.sample->checksum : other_value.string);
}

void verify_demand_answer(const Variant *variant, Sample *sample) {
    if (sample->status != STATUS_OK || !variant->output.verify_by_value ||
        !isnan(sample->values[METRIC_VALUE]))
        return;
    sample->status = STATUS_FAILED;
    sample->reason = "it is to be verified by value, but reported none";
}
