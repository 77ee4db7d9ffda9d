#include "report/words/marks.h"

#include "model/approach.h"

static const NamedText meanings[WARN_COUNT] = {
    [WARN_NO_DIFFERENCE] = {"?", "may be no change"},
    [WARN_FEW_SAMPLES] = {"~", "too few samples for an interval"},
    [WARN_STALE] = {"!", "stale"},
    [WARN_FLAGGED] = {"*", "flagged"},
    [WARN_PART_OF_SUITE] = {"^", "lacks some benchmarks"},
    [WARN_SKIPS_WORK] = {"\u2020", "skips work"},
    [WARN_LESS_PRECISE] = {"\u2021", "less precise"},
};

Marks marks_of_case(const Summary *summary) {
    unsigned stale = 1u << FLAG_OLD_VERSION, flags = summary->result->flags;
    bool few = summary_has_few_samples(summary);
    return (Marks){(few ? 1u << WARN_FEW_SAMPLES : 0) | (flags & stale ? 1u << WARN_STALE : 0) |
                       (flags & ~stale ? 1u << WARN_FLAGGED : 0),
                   flags & ~stale};
}

Marks marks_of_mean(const SuiteMean *mean) {
    Marks marks = {0};
    if (!mean->covered.count)
        return marks;
    LIST_EACH (summary, mean->covered)
        marks_merge(&marks, marks_of_case(*summary));
    const Sweep *sweep = mean->covered.items[0]->sweep;
    if (mean->covered.count < sweep->axes.items[benchmark_axis(sweep)].values.count)
        marks.warnings |= 1u << WARN_PART_OF_SUITE;
    return marks;
}

Marks marks_of_variant(const Variant *variant) {
    static const unsigned warnings[APPROACH_COUNT] = {[APPROACH_SKIPS_WORK] = 1u << WARN_SKIPS_WORK,
                                                      [APPROACH_LESS_PRECISE] =
                                                          1u << WARN_LESS_PRECISE};
    return (Marks){.warnings = warnings[variant_approach(variant)]};
}

void marks_merge(Marks *into, Marks marks) {
    into->warnings |= marks.warnings;
    into->flags |= marks.flags;
}

const char *marks_use(Arena *arena, Marks *used, Marks marks) {
    marks_merge(used, marks);
    Text symbols = {0};
    for (Warning warning = 0; warning < WARN_COUNT; warning++)
        text_add(&symbols, set_has(marks.warnings, warning) ? meanings[warning].name : "");
    return text_finish(&symbols, arena);
}

const char *marks_legend(Arena *arena, Marks used) {
    Text legend = {0};
    for (Warning warning = 0; warning < WARN_COUNT; warning++) {
        if (!set_has(used.warnings, warning))
            continue;
        text_printf(&legend, "%s%s %s", legend.length ? "; " : "", meanings[warning].name,
                    meanings[warning].value);
        if (warning == WARN_FLAGGED) {
            text_add_char(&legend, ' ');
            flags_describe(&legend, used.flags, ", ");
        }
    }
    return legend.length ? text_finish(&legend, arena) : NULL;
}
