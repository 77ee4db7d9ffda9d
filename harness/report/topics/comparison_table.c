#include "report/topics/comparison_table.h"

#include "model/revision.h"
#include "report/export/csv.h"
#include "report/table/cells.h"
#include "report/topics/causes.h"
#include "report/words/names.h"
#include "results/case_result.h"

static const struct {
    const char *name;
    RowTone tone;
} verdicts[VERDICT_COUNT] = {
    [VERDICT_UNCHANGED] = {"no change", ROW_PLAIN},
    [VERDICT_SMALL] = {"within threshold", ROW_PLAIN},
    [VERDICT_FASTER] = {"faster", ROW_STRONG},
    [VERDICT_SLOWER] = {"slower", ROW_BAD},
    [VERDICT_INCONCLUSIVE] = {"inconclusive", ROW_FAINT},
    [VERDICT_BROKEN] = {"broken", ROW_BAD},
    [VERDICT_OTHER_ANSWER] = {"different answer", ROW_BAD},
    [VERDICT_STALE] = {"stale", ROW_BAD},
    [VERDICT_MENDED] = {"mended", ROW_STRONG},
    [VERDICT_UNMEASURED] = {"not compared", ROW_FAINT},
    [VERDICT_OTHER_MACHINE] = {"different machines", ROW_FAINT},
    [VERDICT_RATIO_ONLY] = {"not judged", ROW_PLAIN},
    [VERDICT_ONLY_OLD] = {"only in old", ROW_FAINT},
    [VERDICT_ONLY_NEW] = {"only in new", ROW_FAINT},
};

typedef enum {
    FEW_SAMPLES,
    UNLINKED,
    FEW_DIGITS,
    WIDENED,
    OTHER_UNIT,
    OTHER_PATTERN,
    OTHER_QUANTITY,
    OTHER_PROBLEM,
    LOST_ANSWER,
    LOST_MEASURE,
    OTHER_MACHINE,
    STALE
} Caveat;

static const struct {
    const char *brief; /* beside an inconclusive verdict; the first that applies is shown */
    const char *warning;
} caveats[] = {
    [FEW_SAMPLES] =
        {"too few samples",
         "no change can be shown with fewer than 4 samples on each side; raise \"repeats\""},
    [UNLINKED] = {"separate runs",
                  "the sides are from separate runs or parts of one, so the interval allows for "
                  "drift; to see a small change, "
                  "measure both in one run, as revisions or with --variants OLD,NEW"},
    [FEW_DIGITS] = {"timer too coarse",
                    "the timer is coarse; print more digits, or use a larger problem"},
    [WIDENED] = {"many cases",
                 "among so many cases the change may be luck; more samples will tell"},
    [OTHER_UNIT] = {NULL, "the old unit of the measure does not convert to the new"},
    [OTHER_PATTERN] = {NULL, "each side's measure is read by its own pattern and unit, which "
                             "differ; if the old ones were wrong, so is the ratio"},
    [OTHER_QUANTITY] =
        {NULL, "the measure has another formula, scale, match, observer or range on each side, so "
               "end-to-end time is compared"},
    [OTHER_PROBLEM] = {NULL,
                       "a linked or derived value differs, so the sides solve different problems"},
    [LOST_ANSWER] = {NULL,
                     "the new side does not print the checksum or value that the old one does"},
    [LOST_MEASURE] = {NULL, "the new side does not print the measure that the old one does, so "
                            "end-to-end time is compared; see that it still does its work"},
    [OTHER_MACHINE] = {NULL, "no ratio between classes of machine; --across-machines gives one"},
    [STALE] = {NULL,
               "the new side has changed since it was measured; `sweepbench run` measures it"},
};

static bool has_lost_measure(const Change *change) {
    return change->has_figures &&
           summary_reports(change->before, change->before->sweep->measures.items[0]) &&
           !summary_reports(change->after, change->after->sweep->measures.items[0]);
}

static bool caveat_applies(Caveat caveat, const Change *change) {
    bool open = change->verdict == VERDICT_INCONCLUSIVE;
    const bool applies[] = {
        [FEW_SAMPLES] =
            open && MIN(change->before->samples, change->after->samples) < MIN_SAMPLES_FOR_VERDICT,
        [UNLINKED] = change->ratio.unlinked && change->verdict != VERDICT_RATIO_ONLY,
        [FEW_DIGITS] = open && set_has(change->ratio.flags, FLAG_COARSE_TIMER),
        [WIDENED] = change->widened,
        [OTHER_UNIT] = isnan(change->unit_factor),
        [OTHER_PATTERN] = change->has_figures && change->measure != METRIC_E2E &&
                          change->reading == READ_ELSEWHERE,
        [OTHER_QUANTITY] = change->has_figures && change->reading == READ_OTHERWISE,
        [OTHER_PROBLEM] = change->is_of_two_problems,
        [LOST_ANSWER] = change->verdict == VERDICT_OTHER_ANSWER &&
                        answer_is_lost(result_answer(change->before->result),
                                       result_answer(change->after->result)),
        [LOST_MEASURE] = has_lost_measure(change),
        [OTHER_MACHINE] = change->verdict == VERDICT_OTHER_MACHINE,
        [STALE] = change->verdict == VERDICT_STALE};
    return applies[caveat];
}

static const char *verdict_with_cause(Arena *arena, const Change *change) {
    const char *name = verdicts[change->verdict].name;
    for (Caveat i = 0; change->verdict == VERDICT_INCONCLUSIVE && i < COUNT_OF(caveats); i++)
        if (caveats[i].brief && caveat_applies(i, change))
            return arena_printf(arena, "%s (%s)", name, caveats[i].brief);
    return name;
}

/* An axis with one value on each side must still be named if the two sides' values differ. */
static uint32_t telling_axes(const Sweep *sweep, const Sweep *other) {
    uint32_t axes = axes_worth_naming(sweep);
    for (size_t i = 0; i < sweep->axes.count; i++) {
        const Axis *axis = &sweep->axes.items[i];
        bool same = false;
        LIST_EACH (twin, other->axes)
            same |= string_equal(twin->name, axis->name) && twin->values.count == 1 &&
                    axis->values.count == 1 &&
                    string_equal(twin->values.items[0]->text, axis->values.items[0]->text);
        axes |= (uint32_t)!same << i;
    }
    return axes;
}

static const char *change_name(Arena *arena, const Comparison *comparison, const Change *change) {
    const Sweep *before = comparison->before, *after = comparison->after;
    if (comparison->of_revisions)
        return case_name(arena, after, (change->after ? change->after : change->before)->sweep_case,
                         axes_worth_naming(after) & ~axes_behind(after, sweep_revision_axis(after)),
                         VOICE_LISTED);
    if (!change->after)
        return case_name(arena, before, change->before->sweep_case, telling_axes(before, after),
                         VOICE_LISTED);
    const Case *sweep_case = change->after->sweep_case;
    const char *name =
        case_name(arena, after, sweep_case, telling_axes(after, before), VOICE_LISTED);
    if (!comparison->of_variants || !change->before)
        return name;
    uint32_t its_own = axes_worth_naming(before) & ~sweep_case->variant->axes;
    return arena_printf(
        arena, "%s against %s", name,
        case_name(arena, before, change->before->sweep_case, its_own, VOICE_LISTED));
}

static MetricId side_measure(const Change *change, const Summary *side) {
    MetricId own = side->sweep->measures.items[0];
    if (!change->has_figures)
        return summary_reports(side, own) ? own : METRIC_E2E;
    return side == change->before ? change->measure_before : change->measure;
}

/* Both sides are in the new one's unit, if they were compared. */
static double side_median(const Change *change, const Summary *side) {
    double factor = side == change->before && change->has_figures ? change->unit_factor : 1;
    return side ? factor * side->values[side_measure(change, side)].median.value : NAN;
}

static void add_side(Table *table, const char *heading, const Change *change, const Summary *side) {
    if (summary_is_ok(side) && side->values[side_measure(change, side)].count)
        table_add_median(table, heading, side, side_measure(change, side));
    else
        table_add_number(table, heading,
                         side && !summary_is_ok(side) ? status_word(side->result) : "", NAN);
}

static const char *tested_measure(const Change *change) {
    return change->has_figures ? measure_name(change->after->sweep, change->measure) : NULL;
}

static void add_change(Table *table, const Comparison *comparison, const Change *change) {
    Arena *arena = table->arena;
    const Sweep *sweep = comparison->after;
    bool timed = metric_is_time(&sweep->metrics.items[sweep->measures.items[0]]);
    const char *p = isnan(change->p) ? "" : arena_printf(arena, "%.2g", change->p);
    table_add_row(table, verdicts[change->verdict].tone, false);
    table_add_text(table, "case", change_name(arena, comparison, change));
    table_add_text(table, timed ? "time" : "measure", tested_measure(change));
    add_side(table, "old", change, change->before);
    add_side(table, "new", change, change->after);
    table_add_ratio(table, "new / old", change->ratio.estimate);
    table_add_number(table, "p (Holm)", p, change->p);
    table_add_text(table, "verdict", verdict_with_cause(arena, change));
    table_add_text(table, "flags", flags_phrase(arena, change->ratio.flags, " "));
}

static const char *tally(Arena *arena, const Comparison *comparison) {
    size_t regressions = comparison_regressions(comparison), cases = comparison->changes.count;
    Strings counts = {0};
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (comparison->verdicts[verdict])
            strings_printf(arena, &counts, "%zu %s", comparison->verdicts[verdict],
                           verdicts[verdict].name);
    return arena_printf(arena, "%zu regression%s in %zu case%s%s%s.", regressions,
                        plural(regressions), cases, plural(cases), counts.count ? ": " : "",
                        strings_joined(arena, &counts, ", "));
}

/* Names the functions that took the extra time, in the first few cases that became slower. */
static void add_extra_times(Arena *arena, Strings *notes, const Comparison *comparison) {
    enum { MOST_CASES = 5 };
    size_t before = notes->count;
    LIST_EACH (change, comparison->changes) {
        if (change->verdict != VERDICT_SLOWER || notes->count - before == MOST_CASES)
            continue;
        ExtraTime extra = profile_extra_time(arena, change->before, change->measure_before,
                                             change->after, change->measure);
        if (extra.lines.count)
            strings_printf(arena, notes, "By the profiles, %s takes %s.",
                           change_name(arena, comparison, change),
                           extra_time_phrase(arena, &extra.lines));
        else if (extra.gap)
            strings_printf(arena, notes,
                           "Where %s takes the extra time could not be seen. On the %s side, %s.",
                           change_name(arena, comparison, change),
                           extra.blind == change->after ? "new" : "old", extra.gap);
    }
}

static void write_csv(Text *out, Arena *arena, const Comparison *comparison) {
    text_add(out, "case,time,old_s,new_s,ratio,ratio_lo,ratio_hi,p_holm,verdict,flags\r\n");
    LIST_EACH (change, comparison->changes) {
        csv_add_text(out, change_name(arena, comparison, change));
        csv_add_text(out, tested_measure(change));
        csv_add_number(out, side_median(change, change->before));
        csv_add_number(out, side_median(change, change->after));
        csv_add_estimate(out, change->ratio.estimate);
        csv_add_number(out, change->p);
        csv_add_text(out, verdicts[change->verdict].name);
        csv_add_text(out, flags_phrase(arena, change->ratio.flags, " "));
        csv_end_row(out);
    }
}

Table comparison_table(Arena *arena, const Comparison *comparison, const char *title) {
    Table table = {.arena = arena, .title = title};
    const char *rule = arena_printf(arena, "A change needs p of at most 0.05 and more than %g%%.",
                                    100 * comparison->threshold);
    strings_printf(arena, &table.lead, "Medians, with the 95%% interval of their ratio. %s",
                   comparison->of_machines ? "Machines get no verdict." : rule);
    LIST_EACH (change, comparison->changes)
        add_change(&table, comparison, change);
    table_drop_empty_columns(&table);
    if (!comparison->of_machines)
        list_push(arena, &table.notes, tally(arena, comparison));
    add_extra_times(arena, &table.notes, comparison);
    return table;
}

/* Markdown is read on a pull request's page, by someone who wants the answer first. */
static void lead_with_verdict(Table *table, const Comparison *comparison) {
    const char *verdict = comparison_regressions(comparison)     ? "Worse"
                          : comparison_unjudged(comparison)      ? "Not settled"
                          : comparison->verdicts[VERDICT_FASTER] ? "Better"
                                                                 : "No worse";
    table->lead.items[0] = arena_printf(table->arena, "%s %s", table->title, table->lead.items[0]);
    /* The first note is the tally. */
    table->title = arena_printf(table->arena, "%s. %s", verdict, table->notes.items[0]);
    table->notes = (Strings){.items = table->notes.items + 1, .count = table->notes.count - 1};
}

void comparison_write(Text *out, const Comparison *comparison, const char *before,
                      const char *after, Format format) {
    Arena arena SCOPED(arena_release) = {0};
    const char *title = arena_printf(&arena, "Old: %s. New: %s.", before, after);
    if (format == FORMAT_CSV) {
        write_csv(out, &arena, comparison);
        return;
    }
    Table table = comparison_table(&arena, comparison, title);
    if (format == FORMAT_MD && !comparison->of_machines)
        lead_with_verdict(&table, comparison);
    table_write(out, table, format);
}

Strings comparison_warnings(Arena *arena, const Comparison *comparison) {
    Strings warnings = {0};
    for (Caveat i = 0; i < COUNT_OF(caveats); i++) {
        size_t count = 0;
        LIST_EACH (change, comparison->changes)
            count += caveat_applies(i, change);
        if (count)
            strings_printf(arena, &warnings, "%zu case%s: %s", count, plural(count),
                           caveats[i].warning);
    }
    bool any_pair = false;
    LIST_EACH (change, comparison->changes)
        any_pair |= summary_is_ok(change->before) && summary_is_ok(change->after);
    if (!any_pair && !comparison->verdicts[VERDICT_OTHER_ANSWER])
        list_push(arena, &warnings, "no case has a good result on both sides, so none was tested");
    return warnings;
}
