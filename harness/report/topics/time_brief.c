#include "report/topics/time_brief.h"

#include "analysis/answer_change.h"
#include "model/revision.h"
#include "report/table/cells.h"
#include "report/topics/history.h"
#include "report/words/names.h"

/* More comparisons than this are easier to read as a column. */
enum { MOST_SENTENCES = 3 };

/* There is none over a case itself, or unless both are ok and agree. */
static Estimate speedup_over(const Summary *summary, const Summary *rival) {
    if (rival == summary->counterpart && answer_differs_from_first(summary->result))
        return NO_ESTIMATE;
    return rival != summary && summary_is_ok(summary) && summary_is_ok(rival)
               ? summaries_ratio(rival, summary, summaries_measure(rival, summary))
               : NO_ESTIMATE;
}

/* It leaves out what the two have in common. */
static const char *name_beside(Arena *arena, const Summary *summary, const Summary *other) {
    const Sweep *sweep = summary->sweep;
    const Case *own = summary->sweep_case;
    if (own->variant != other->sweep_case->variant)
        return arena_printf(arena, "'%s'",
                            case_name(arena, sweep, own, axes_that_vary(sweep), VOICE_TYPED));
    if (summary->counterpart == other || other->counterpart == summary)
        return revision_name(arena, case_revision(sweep, own));
    return values_name(arena, sweep, own->values, axes_that_vary(sweep), VOICE_TYPED);
}

/* With several pairs of revisions, each sentence must say which it is about. */
static const char *opening(Arena *arena, const Summary *summary, const Summary *rival) {
    const Sweep *sweep = summary->sweep;
    uint32_t axes = axes_that_vary(sweep) & ~axes_behind(sweep, sweep_revision_axis(sweep));
    if (rival != summary->counterpart || (!axes && sweep->variants.count == 1))
        return "";
    return arena_printf(arena,
                        "'%s': ", case_name(arena, sweep, summary->sweep_case, axes, VOICE_TYPED));
}

static const char *sentence(Arena *arena, const Summary *summary, const Summary *rival) {
    const Sweep *sweep = summary->sweep;
    MetricId measure = summaries_measure(rival, summary);
    Estimate speedup = speedup_over(summary, rival);
    const char *start = opening(arena, summary, rival), *own = name_beside(arena, summary, rival),
               *other = name_beside(arena, rival, summary);
    const char *where = measure == METRIC_E2E
                            ? ""
                            : arena_printf(arena, " %s", spoken_measure(arena, sweep, measure));
    Order order = ratio_order(speedup);
    if (order == ORDER_UNKNOWN)
        return arena_printf(arena, "%sToo few samples to tell %s from %s.", start, own, other);
    SpokenSpeedup said = spoken_speedup(arena, sweep, speedup, measure);
    const char *clause =
        arena_printf(arena, "%s %s %s %s %s", own, said.verb, said.amount, said.than, other);
    return order == ORDER_TIED
               ? arena_printf(arena, "%sNo clear difference%s: %s.", start, where, clause)
               : arena_printf(arena, "%s%s%s.", start, clause, where);
}

/* One command on several problems has no baselines, so its first case stands in. */
static const Summary *rival_of(const Analysis *analysis, const Summary *summary) {
    const Sweep *sweep = analysis->sweep;
    return sweep->variants.count == 1 && sweep->cases.count == sweep->problems.count &&
                   sweep_revision_axis(sweep) < 0
               ? analysis->cases.items
               : summary->baseline;
}

static void add_row(Table *table, const Summary *summary, const Summary *rival,
                    bool with_speedups) {
    const Sweep *sweep = summary->sweep;
    Arena *arena = table->arena;
    bool ok = summary_is_ok(summary), differs = answer_differs_from_first(summary->result);
    table_add_row(table, ok && !differs ? ROW_PLAIN : ROW_BAD, false);
    table_add_text(table, "command", summary->sweep_case->variant->name);
    table_add_axes(table, summary, axes_that_vary(sweep));
    LIST_EACH (measure, sweep->measures) {
        Estimate median = summary->values[*measure].median;
        table_add_quantity(table, measure_name(sweep, *measure),
                           (Quantity){median, sweep->metrics.items[*measure].unit, true});
    }
    if (!sweep_has_measure(sweep, METRIC_CPU_TIME))
        table_add_seconds(table, "CPU", summary_median(summary, METRIC_CPU_TIME));
    table_add_decimal(table, "runs", ok ? (double)summary->samples : NAN, 0);
    if (with_speedups) {
        bool is_baseline = summary == rival && (sweep->cases.count > sweep->problems.count ||
                                                sweep_revision_axis(sweep) < 0);
        table_add_ratio(table, "speedup",
                        is_baseline ? (Estimate){1, 1, 1} : speedup_over(summary, rival));
        table_add_ratio(table, "speedup over first revision",
                        speedup_over(summary, summary->counterpart));
    }
    /* The interval shows how precise the figure is. */
    table_add_text(table, "notes",
                   ok ? history_flags(arena, summary->flags & ~(1u << FLAG_IMPRECISE), differs)
                      : status_word(summary->result));
}

void time_brief_write(Text *out, const Analysis *analysis, bool colour) {
    Arena arena SCOPED(arena_release) = {0};
    Strings sentences = {0};
    LIST_EACH (summary, analysis->cases) {
        const Summary *rivals[] = {rival_of(analysis, summary), summary->counterpart};
        for (size_t i = 0; i < COUNT_OF(rivals) && sentences.count <= MOST_SENTENCES; i++)
            if (estimate_exists(speedup_over(summary, rivals[i])))
                list_push(&arena, &sentences, sentence(&arena, summary, rivals[i]));
    }
    Table table SCOPED(table_release) = {.arena = &arena};
    LIST_EACH (summary, analysis->cases)
        add_row(&table, summary, rival_of(analysis, summary), sentences.count > MOST_SENTENCES);
    table_drop_empty_columns(&table);
    table_write_text(out, &table, colour);
    if (sentences.count > MOST_SENTENCES)
        sentences.count = 0;
    history_add_warnings(&arena, &sentences, analysis);
    if (sentences.count)
        text_printf(out, "\n%s\n", strings_joined(&arena, &sentences, "\n"));
}
