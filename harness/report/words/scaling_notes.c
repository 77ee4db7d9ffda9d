#include "report/words/scaling_notes.h"

#include "report/words/names.h"

const char *scaling_note(Arena *arena, const Summary *summary) {
    const Sweep *sweep = summary->sweep;
    const Summary *reference = summary->reference;
    const char *variant = summary->sweep_case->variant->name;
    if (!reference)
        return NULL;
    if (summary->work_count == WORK_IN_DOUBT)
        return arena_printf(arena,
                            "No efficiency for %s: its unit and the times disagree on whether %s "
                            "allows for the growing work; use `--measure %s`.",
                            variant, sweep->metrics.items[summary->scaling_measure].name,
                            sweep->metrics.items[summary_timer(summary)].stem);
    if (summary->work_count == WORK_LEFT_OUT && summary->sweep_case->variant->growing)
        return arena_printf(arena,
                            "No efficiency for %s: %s is for the whole problem, and neither "
                            "\"grow\" nor \"scaling\" says how its work grows.",
                            variant, measure_phrase(arena, sweep, summary->scaling_measure));
    if (!summary->missing_reference || !estimate_exists(summary->efficiency))
        return NULL;
    return arena_printf(
        arena, "The efficiency of %s%s is relative to %s, not to %s.", curve_name(arena, reference),
        at_problem(arena, sweep, reference->sweep_case->problem), workers_name(arena, reference),
        workers_name(arena, summary->missing_reference));
}

void scaling_add_notes(Arena *arena, Strings *notes, const Analysis *analysis, size_t most) {
    size_t before = notes->count;
    LIST_EACH (summary, analysis->cases) {
        const char *note = summary->reference == summary ? scaling_note(arena, summary) : NULL;
        if (note)
            strings_add_once(arena, notes, note);
        if (notes->count - before > most) {
            notes->items[notes->count - 1] =
                "For other efficiencies, see scaling_note in summary.csv.";
            return;
        }
    }
}

const char *scaling_measures_note(Arena *arena, const SummaryRefs *cases) {
    Strings measures = {0}, uses = {0};
    bool is_usual = true;
    LIST_EACH (each, *cases) {
        const Summary *summary = *each;
        if (!estimate_exists(summary->efficiency))
            continue;
        MetricId id = summary->scaling_measure;
        is_usual = is_usual && (id == METRIC_KERNEL || id == METRIC_E2E);
        const char *measure = measure_phrase(arena, summary->sweep, id);
        strings_add_once(arena, &measures, measure);
        strings_add_once(
            arena, &uses,
            arena_printf(arena, "%s by %s", summary->sweep_case->variant->name, measure));
    }
    if (measures.count > 1)
        return arena_printf(arena, "The figures of scaling are not alike: %s.",
                            strings_joined(arena, &uses, "; "));
    return is_usual ? NULL
                    : arena_printf(arena, "The figures of scaling are by %s.", measures.items[0]);
}
