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
    [VERDICT_NO_POWER] = {"too few samples", ROW_FAINT},
    [VERDICT_TOO_COARSE] = {"timer too coarse", ROW_FAINT},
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
    return change->before && change->after && summary_is_ok(change->before) &&
                   summary_is_ok(change->after)
               ? (side == change->before ? change->measure_before : change->measure)
               : summary_measure(side);
}

static Estimate side_time(const Change *change, const Summary *side) {
    return side ? side->values[side_measure(change, side)].median : NO_ESTIMATE;
}

static void add_side(Table *table, const Change *change, const Summary *side) {
    if (side && !summary_is_ok(side))
        table_add_text(table, status_name(side->result->status));
    else if (side)
        table_add_median(table, side, side_measure(change, side));
    else
        table_add_text(table, NULL);
}

static const char *flags_of(Arena *arena, const Change *change) {
    Text names = {0};
    unsigned flags = (change->before ? change->before->result->flags : 0) |
                     (change->after ? change->after->result->flags : 0);
    /* The flag other-run is about the baseline, which plays no part here. */
    flags_describe(&names, flags & ~(1u << FLAG_OTHER_RUN), " ");
    return text_finish(&names, arena);
}

static const char *tested_measure(const Change *change) {
    return estimate_exists(change->ratio) ? measure_name(change->after->sweep, change->measure)
                                          : NULL;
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
    table_add_ratio(table, change->ratio);
    table_add_number(table, p, change->p);
    table_add_text(table, verdicts[change->verdict].name);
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
        csv_add_number(out, side_time(change, change->before).value);
        csv_add_number(out, side_time(change, change->after).value);
        csv_add_estimate(out, change->ratio);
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
    Arena arena = {0};
    if (format == FORMAT_CSV) {
        write_csv(out, &arena, comparison);
    } else {
        Table table = comparison_table(&arena, comparison,
                                       arena_printf(&arena, "Old: %s. New: %s.", before, after));
        table_write(out, &table, format);
        table_release(&table);
    }
    arena_release(&arena);
}

Strings comparison_warnings(Arena *arena, const Comparison *comparison) {
    Strings warnings = {0};
    size_t powerless = comparison->verdicts[VERDICT_NO_POWER];
    size_t stale = comparison->verdicts[VERDICT_STALE];
    size_t elsewhere = comparison->verdicts[VERDICT_OTHER_MACHINE];
    if (comparison->across_runs)
        list_push(arena, &warnings,
                  comparison->of_variants
                      ? "the two variants were not always measured in the same run, so drift can "
                        "pass for change; `run --fresh` interleaves them"
                      : "the two sides are separate runs, so drift can pass for change; to "
                        "interleave them, put both in one sweep and use --variants OLD,NEW");
    if (powerless)
        list_push(arena, &warnings,
                  arena_printf(arena,
                               "no power for %zu case%s: with %zu test%s, no change can be shown "
                               "with fewer than %zu samples on each side; raise \"repeats\"",
                               powerless, plural(powerless), comparison->tests,
                               plural(comparison->tests), comparison->samples_needed));
    if (elsewhere)
        list_push(arena, &warnings,
                  arena_printf(arena,
                               "no ratio for %zu case%s measured on different classes of machine; "
                               "--across-machines gives one",
                               elsewhere, plural(elsewhere)));
    if (stale)
        list_push(arena, &warnings,
                  arena_printf(arena,
                               "the new side of %zu case%s has changed since it was measured; "
                               "`sweepbench run` measures it",
                               stale, plural(stale)));
    if (!comparison->tests && !elsewhere && !stale && !comparison->verdicts[VERDICT_OTHER_ANSWER] &&
        !comparison->verdicts[VERDICT_RATIO_ONLY])
        list_push(arena, &warnings, "no case has a good result on both sides, so none was tested");
    return warnings;
}
