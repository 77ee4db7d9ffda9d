#include "report/topics/comparison_table.h"

#include "report/export/csv.h"
#include "report/words/names.h"

#include <stdio.h>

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

static bool is_unlinked(const Change *change) {
    return change->ratio.unlinked && change->verdict != VERDICT_RATIO_ONLY;
}

static bool lacks_samples(const Change *change) {
    return change->verdict == VERDICT_INCONCLUSIVE &&
           (change->before->samples < MIN_SAMPLES_FOR_VERDICT ||
            change->after->samples < MIN_SAMPLES_FOR_VERDICT);
}

static bool lacks_digits(const Change *change) {
    return change->verdict == VERDICT_INCONCLUSIVE &&
           set_has(change->ratio.flags, FLAG_COARSE_TIMER);
}

static bool was_widened(const Change *change) {
    return change->widened;
}

static bool has_other_unit(const Change *change) {
    return isnan(change->unit_factor);
}

static bool is_from_other_machine(const Change *change) {
    return change->verdict == VERDICT_OTHER_MACHINE;
}

static bool is_stale(const Change *change) {
    return change->verdict == VERDICT_STALE;
}

static const struct {
    bool (*applies)(const Change *change);
    const char *brief; /* beside an inconclusive verdict; the first that applies is shown */
    const char *warning;
} caveats[] = {
    {lacks_samples, "too few samples",
     "no change can be shown with fewer than 4 samples on each side; raise \"repeats\""},
    {is_unlinked, "separate runs",
     "the sides are from separate runs, so the interval allows for drift; to see a small change, "
     "measure both in one run and use --variants OLD,NEW"},
    {lacks_digits, "timer too coarse",
     "the timer is coarse; print more digits, or use a larger problem"},
    {was_widened, "many cases",
     "among so many cases the change may be luck, so the interval is widened to the level of "
     "Holm's "
     "test"},
    {has_other_unit, NULL, "the old unit of the measure does not convert to the new"},
    {is_from_other_machine, NULL,
     "no ratio between classes of machine; --across-machines gives one"},
    {is_stale, NULL,
     "the new side has changed since it was measured; `sweepbench run` measures it"},
};

static const char *verdict_with_cause(Arena *arena, const Change *change) {
    const char *name = verdicts[change->verdict].name;
    for (size_t i = 0; change->verdict == VERDICT_INCONCLUSIVE && i < COUNT_OF(caveats); i++)
        if (caveats[i].brief && caveats[i].applies(change))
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

static void add_side(Table *table, const Change *change, const Summary *side) {
    if (side && !summary_is_ok(side))
        table_add_text(table, status_name(side->result->status));
    else if (side && side->values[side_measure(change, side)].count)
        table_add_median(table, side, side_measure(change, side));
    else
        table_add_text(table, NULL);
}

static const char *flags_of(Arena *arena, const Change *change) {
    Text names = {0};
    flags_describe(&names, change->ratio.flags, " ");
    return text_finish(&names, arena);
}

static const char *tested_measure(const Change *change) {
    return change->has_figures ? measure_name(change->after->sweep, change->measure) : NULL;
}

static void add_change(Table *table, const Comparison *comparison, const Change *change) {
    char p[16] = "";
    if (!isnan(change->p))
        snprintf(p, sizeof p, "%.2g", change->p);
    table_add_row(table, verdicts[change->verdict].tone, false);
    table_add_text(table, change_name(table->arena, comparison, change));
    table_add_text(table, tested_measure(change));
    add_side(table, change, change->before);
    add_side(table, change, change->after);
    table_add_ratio(table, change->ratio.estimate);
    table_add_number(table, p, change->p);
    table_add_text(table, verdict_with_cause(table->arena, change));
    table_add_text(table, flags_of(table->arena, change));
}

static const char *tally(Arena *arena, const Comparison *comparison) {
    Text line = {0};
    size_t regressions = comparison_regressions(comparison);
    text_printf(&line, "%zu regression%s in %zu case%s", regressions, plural(regressions),
                comparison->changes.count, plural(comparison->changes.count));
    const char *separator = ":";
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (comparison->verdicts[verdict]) {
            text_printf(&line, "%s %zu %s", separator, comparison->verdicts[verdict],
                        verdicts[verdict].name);
            separator = ",";
        }
    }
    text_add_char(&line, '.');
    return text_finish(&line, arena);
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
        csv_add_text(out, flags_of(arena, change));
        csv_end_row(out);
    }
}

static Table comparison_table(Arena *arena, const Comparison *comparison, const char *title) {
    const Sweep *sweep = comparison->after;
    const char *kind =
        metric_is_time(&sweep->metrics.items[sweep->measures.items[0]]) ? "time" : "measure";
    const Column columns[] = {{"case", false},    {kind, false},       {"old", true},
                              {"new", true},      {"new / old", true}, {"p (Holm)", true},
                              {"verdict", false}, {"flags", false}};
    Table table = {.arena = arena, .title = title};
    list_push(
        arena, &table.lead,
        comparison->of_machines
            ? "Medians, with the 95% interval of their ratio. Machines get no verdict."
            : arena_printf(arena,
                           "Medians, with the 95%% interval of their ratio. A change needs p of at "
                           "most 0.05 and more than %g%%.",
                           100 * comparison->threshold));
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_add_column(&table, columns[i].heading, columns[i].numeric);
    LIST_EACH (change, comparison->changes)
        add_change(&table, comparison, change);
    table_drop_empty_columns(&table);
    if (!comparison->of_machines)
        list_push(arena, &table.notes, tally(arena, comparison));
    return table;
}

void comparison_write(Text *out, const Comparison *comparison, const char *before,
                      const char *after, Format format) {
    Arena arena SCOPED(arena_release) = {0};
    if (format == FORMAT_CSV) {
        write_csv(out, &arena, comparison);
    } else {
        Table table = comparison_table(&arena, comparison,
                                       arena_printf(&arena, "Old: %s. New: %s.", before, after));
        table_write(out, &table, format);
        table_release(&table);
    }
}

Strings comparison_warnings(Arena *arena, const Comparison *comparison) {
    Strings warnings = {0};
    for (size_t i = 0; i < COUNT_OF(caveats); i++) {
        size_t count = 0;
        LIST_EACH (change, comparison->changes)
            count += caveats[i].applies(change);
        if (count)
            list_push(
                arena, &warnings,
                arena_printf(arena, "%zu case%s: %s", count, plural(count), caveats[i].warning));
    }
    bool any_pair = false;
    LIST_EACH (change, comparison->changes)
        any_pair |= summary_is_ok(change->before) && summary_is_ok(change->after);
    if (!any_pair && !comparison->verdicts[VERDICT_OTHER_ANSWER])
        list_push(arena, &warnings, "no case has a good result on both sides, so none was tested");
    return warnings;
}
