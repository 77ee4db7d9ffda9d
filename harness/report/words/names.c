#include "report/words/names.h"

#include "analysis/scaling.h"
#include "analysis/steps.h"
#include "analysis/trend.h"
#include "model/revision.h"

#include <ctype.h>

enum { LONGEST_FILE_STEM = 40 };

uint32_t axes_worth_naming(const Sweep *sweep) {
    return axes_that_vary(sweep) | (sweep->scaling.axis < 0 ? 0 : 1u << sweep->scaling.axis);
}

uint32_t axes_naming_curves(const Sweep *sweep) {
    return axes_of_tuning(sweep) & axes_that_vary(sweep) & ~axes_along_curves(sweep);
}

uint32_t tuning_axes_worth_naming(const Sweep *sweep) {
    return axes_of_tuning(sweep) & axes_worth_naming(sweep);
}

const char *tuned_name(Arena *arena, const Summary *summary, Voice voice) {
    const Sweep *sweep = summary->sweep;
    return case_name(arena, sweep, summary->sweep_case, tuning_axes_worth_naming(sweep), voice);
}

const char *curve_name(Arena *arena, const Summary *point) {
    const Sweep *sweep = point->sweep;
    return case_name(arena, sweep, point->sweep_case, axes_naming_curves(sweep), VOICE_SPOKEN);
}

const char *workers_name(Arena *arena, const Summary *point) {
    uint32_t scaled = 1u << point->sweep->scaling.axis;
    return values_name(arena, point->sweep, point->sweep_case->values, scaled, VOICE_SPOKEN);
}

const char *baseline_name(Arena *arena, const Sweep *sweep, const Case *baseline) {
    uint32_t matched = axes_matched_in_baseline(sweep) & sweep->baseline->axes;
    Text name = {0};
    text_add(&name, case_name(arena, sweep, baseline, tuning_axes_worth_naming(sweep) & ~matched,
                              VOICE_LISTED));
    const char *before = " at each case's own ";
    for (size_t i = 0; i < sweep->axes.count; i++) {
        if (set_has(matched, i)) {
            text_printf(&name, "%s%s", before, sweep->axes.items[i].name);
            before = " and ";
        }
    }
    return text_finish(&name, arena);
}

const char *speedup_axis_label(Arena *arena, const SummaryRefs *cases) {
    Strings names = {0};
    bool compared = false;
    LIST_EACH (summary, *cases) {
        const Summary *baseline = (*summary)->baseline;
        compared = compared || baseline != *summary;
        if (names.count < 2)
            strings_add_once(arena, &names, tuned_name(arena, baseline, VOICE_LISTED));
    }
    if (!compared)
        return NULL;
    return names.count == 1 ? arena_printf(arena, "Speedup over %s", names.items[0])
                            : arena_printf(arena, "Speedup over %s at matching settings",
                                           cases->items[0]->sweep->baseline->name);
}

const char *problem_name(Arena *arena, const Sweep *sweep, const Problem *problem,
                         uint32_t except) {
    uint32_t axes = axes_that_vary(sweep);
    for (size_t i = 0; i < sweep->axes.count; i++)
        axes |= (uint32_t)!sweep->axes.items[i].quiet << i;
    return values_name(arena, sweep, problem->values, axes & ~except, VOICE_LISTED);
}

uint32_t axes_of_names(const Sweep *sweep) {
    uint32_t axes = 0;
    for (size_t i = 0; i < sweep->axes.count; i++)
        axes |= (uint32_t)!axis_is_numeric(&sweep->axes.items[i]) << i;
    if (sweep_has_history(sweep)) /* It has a chart of its own, and the others show its end. */
        axes &= ~axes_behind(sweep, sweep_revision_axis(sweep));
    return axes & axes_of_problem(sweep) & axes_that_vary(sweep);
}

bool problems_are_peers(const Sweep *sweep, const Problem *a, const Problem *b) {
    uint32_t others = axes_of_problem(sweep) & ~axes_of_names(sweep);
    return values_key(0, sweep, a->values, others) == values_key(0, sweep, b->values, others);
}

const char *measure_name(const Sweep *sweep, MetricId measure) {
    return sweep->metrics.items[measure].label;
}

const char *measure_phrase(Arena *arena, const Sweep *sweep, MetricId measure) {
    const Metric *metric = &sweep->metrics.items[measure];
    return metric_is_time(metric) ? arena_printf(arena, "%s time", metric->label) : metric->label;
}

const char *scaling_kind(const Sweep *sweep) {
    if (sweep->scaling.weak)
        return "weak scaling";
    return sweep->metrics.items[sweep->measures.items[0]].higher_is_better ? "scaling"
                                                                           : "strong scaling";
}

const char *capitalised(Arena *arena, const char *text) {
    char *copy = arena_string(arena, text);
    *copy = (char)toupper((unsigned char)*copy);
    return copy;
}

const char *failure_path(Arena *arena, const CaseResult *result) {
    if (!result->bad_sample)
        return NULL;
    char stem[LONGEST_FILE_STEM + 1] = "";
    size_t length = 0;
    for (const char *at = result->sweep_case->variant->name; *at && length < LONGEST_FILE_STEM;
         at++)
        if (isalnum((unsigned char)*at) || (length && *at == '-'))
            stem[length++] = *at;
    return arena_printf(arena, "failures/%s-%s.txt", length ? stem : "case",
                        hash_text(result->sweep_case->identity).string);
}

const char *status_word(const CaseResult *result) {
    return result->pending ? "not measured" : status_name(result->status);
}

Rounded rounded_median(const Summary *summary, MetricId metric) {
    return rounded_quantity(summary->values[metric].median,
                            summary->sweep->metrics.items[metric].unit);
}

const char *with_interval(Arena *arena, Rounded rounded, const char *sign) {
    return arena_printf(arena, "%s%s%s%s", rounded.value, sign, *rounded.interval ? " " : "",
                        rounded.interval);
}

const char *ratio_phrase(Arena *arena, Estimate ratio) {
    return with_interval(arena, rounded_ratio(ratio), "\u00D7");
}

const char *flags_phrase(Arena *arena, unsigned flags, const char *separator) {
    Text names = {0};
    flags_describe(&names, flags, separator);
    return text_finish(&names, arena);
}

const char *opening_at_problem(Arena *arena, const Sweep *sweep, const Problem *problem) {
    const char *at = at_problem(arena, sweep, problem);
    return *at ? arena_printf(arena, "%s, ", capitalised(arena, at + 1)) : "";
}

SpokenSpeedup spoken_speedup(Arena *arena, const Sweep *sweep, Estimate speedup, MetricId measure) {
    bool timed = metric_is_time(&sweep->metrics.items[measure]), behind = speedup.value < 1;
    Estimate ratio = behind ? ratio_inverse(speedup) : speedup;
    bool clear = lead_is_clear(ratio);
    SpokenSpeedup words = {"is", timed ? "as fast" : "as good", "as", behind};
    if (behind && timed)
        words = (SpokenSpeedup){"takes", "as long", "as", behind};
    else if (behind)
        words = (SpokenSpeedup){"is", clear ? "worse" : "as bad", clear ? "than" : "as", behind};
    else if (clear)
        words = (SpokenSpeedup){"is", timed ? "faster" : "better", "than", behind};
    words.amount = arena_printf(arena, "%s %s", ratio_phrase(arena, ratio), words.amount);
    return words;
}

const char *spoken_measure(Arena *arena, const Sweep *sweep, MetricId measure) {
    if (measure == METRIC_KERNEL || measure == METRIC_E2E)
        return measure == METRIC_KERNEL ? "in the kernel" : "start to exit";
    return arena_printf(arena, "in %s", measure_phrase(arena, sweep, measure));
}

const char *answer_error_phrase(Arena *arena, const Summary *summary) {
    double percent = 100 * summary_answer_error(summary);
    if (!summary->sweep_case->variant->less_precise || !isfinite(percent))
        return NULL;
    /* Two significant digits, without an exponent. */
    int decimals = percent > 0 ? (int)fmax(0, 1 - floor(log10(percent))) : 0;
    return arena_printf(arena, "off by %.*f%%", decimals, percent);
}
