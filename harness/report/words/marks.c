#include "report/words/marks.h"

#include "report/words/characters.h"
#include "report/words/names.h"
#include "report/words/scaling_notes.h"

enum { LONGEST_OMISSION = 160 }; /* suite.csv has every name */

/* What stands in a cell, and what the legend says of a sign. */
static const NamedText meanings[WARN_COUNT] = {
    [WARN_FLAGGED] = {"*", "* flagged"},
    [WARN_SKIPS_WORK] = {"\u2020", "\u2020 skips work"},
    [WARN_LESS_PRECISE] = {"\u2021", "\u2021 less precise"},
    [WARN_STALE] = {" stale", NULL},
    [WARN_PART_OF_SUITE] = {" partial", NULL},
    [WARN_NO_DIFFERENCE] = {"", NULL},
    [WARN_FEW_SAMPLES] = {"", NULL},
};

const char *gap_word(const Summary *summary, MetricId measure) {
    if (!summary_is_ok(summary))
        return status_word(summary->result);
    return summary->values[measure].count ? NULL : "no value";
}

static Marks marks_of_flags(unsigned flags, bool few) {
    unsigned stale = 1u << FLAG_OLD_VERSION;
    flags = flags_that_warn(flags);
    return (Marks){(few ? 1u << WARN_FEW_SAMPLES : 0) | (flags & stale ? 1u << WARN_STALE : 0) |
                       (flags & ~stale ? 1u << WARN_FLAGGED : 0),
                   flags & ~stale};
}

Marks marks_of_figure(const Summary *summary, Estimate figure) {
    return marks_of_flags(summary->flags,
                          !estimate_has_interval(figure) && summary_has_few_samples(summary));
}

Marks marks_of_speedup(const Summary *summary, Estimate speedup) {
    return marks_joined(marks_of_figure(summary, speedup),
                        marks_of_flags(summary_baseline_flags(summary), false));
}

/* The reference's own efficiency is exact, and has no interval with any number of samples. */
Marks marks_of_efficiency(const Summary *summary) {
    return marks_of_flags(summary->scaling_flags, summary != summary->reference &&
                                                      summary->samples < MIN_SAMPLES_FOR_INTERVAL &&
                                                      !estimate_has_interval(summary->efficiency));
}

unsigned staleness_of_scaling(const Summary *summary) {
    return (summary->result->flags | summary->scaling_flags) & 1u << FLAG_OLD_VERSION;
}

const char *scaling_remarks(Arena *arena, const Summary *summary) {
    const char *note = scaling_note(arena, summary);
    return arena_printf(arena, "%s%s%s", note ? " " : "", note ? note : "",
                        staleness_of_scaling(summary) ? " These figures are stale." : "");
}

static Omission *omission_of(Legend *legend, const char *left_out) {
    LIST_EACH (omission, legend->omissions)
        if (string_equal(omission->left_out, left_out))
            return omission;
    list_push(legend->arena, &legend->omissions, (Omission){.left_out = left_out});
    return &legend->omissions.items[legend->omissions.count - 1];
}

Marks marks_of_mean(Legend *legend, const SuiteMean *mean, const char *name) {
    Marks marks = {0};
    if (!mean->covered.count)
        return marks;
    LIST_EACH (summary, mean->covered)
        marks = marks_joined(marks, marks_of_speedup(*summary, mean->speedup));
    const char *left_out = suite_left_out(legend->arena, mean->covered.items[0]->sweep, mean);
    if (*left_out) {
        marks.warnings |= 1u << WARN_PART_OF_SUITE;
        strings_add_once(legend->arena, &omission_of(legend, left_out)->means, name);
    }
    return marks;
}

Marks marks_of_variant(const Variant *variant) {
    static const unsigned warnings[APPROACH_COUNT] = {[APPROACH_SKIPS_WORK] = 1u << WARN_SKIPS_WORK,
                                                      [APPROACH_LESS_PRECISE] =
                                                          1u << WARN_LESS_PRECISE};
    return (Marks){.warnings = warnings[variant_approach(variant)]};
}

Marks marks_joined(Marks a, Marks b) {
    return (Marks){a.warnings | b.warnings, a.flags | b.flags};
}

const char *legend_mark(Legend *legend, Marks marks) {
    legend->used = marks_joined(legend->used, marks);
    Text symbols = {0};
    for (Warning warning = 0; warning < WARN_COUNT; warning++)
        text_add(&symbols, set_has(marks.warnings, warning) ? meanings[warning].name : "");
    return text_finish(&symbols, legend->arena);
}

const char *legend_name(Legend *legend, const char *name, const Variant *variant) {
    const char *symbols = legend_mark(legend, marks_of_variant(variant));
    return arena_printf(legend->arena, "%s%s", name, symbols);
}

void legend_add_notes(const Legend *legend, Strings *notes) {
    Arena *arena = legend->arena;
    Text line = {0};
    for (Warning warning = 0; warning < WARN_COUNT; warning++) {
        if (!set_has(legend->used.warnings, warning) || !meanings[warning].value)
            continue;
        text_add_item(&line, "; ", meanings[warning].value);
        if (warning == WARN_FLAGGED)
            text_printf(&line, " %s", flags_phrase(arena, legend->used.flags, ", "));
    }
    if (line.length)
        list_push(arena, notes, text_finish(&line, arena));
    if (set_has(legend->used.warnings, WARN_NO_DIFFERENCE))
        list_push(arena, notes,
                  "A range is a 95% interval that includes 1: there may be no change.");
    const char *rows = legend->few_samples_of;
    if (set_has(legend->used.warnings, WARN_FEW_SAMPLES))
        strings_printf(arena, notes, "There are too few samples for an interval%s%s.",
                       rows ? ": " : "", rows ? text_shortened(arena, rows, LONGEST_OMISSION) : "");
    LIST_EACH (omission, legend->omissions)
        strings_printf(arena, notes, "The mean of %s leaves out %s.",
                       strings_joined(arena, &omission->means, " and of "),
                       text_shortened(arena, omission->left_out, LONGEST_OMISSION));
}
