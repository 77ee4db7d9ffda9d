#include "report/topics/search/brief.h"

#include "analysis/analysis.h"
#include "cases/cases.h"
#include "report/topics/search/outcome.h"
#include "report/words/names.h"

enum { MOST_TIES_NAMED = 3, MOST_INFLUENCES_NAMED = 3 };

static void add_line(Text *out, const char *label, const char *text) {
    text_printf(out, "  %-11s ", label);
    text_add_one_line(out, text);
    text_add_char(out, '\n');
}

static const char *rounded_text(Arena *arena, Rounded rounded, const char *after) {
    return arena_printf(arena, "%s%s%s%s", rounded.value, after, *rounded.interval ? " " : "",
                        rounded.interval);
}

static void add_figures(Text *out, Arena *arena, const SearchOutcome *outcome) {
    const Summary *best = outcome->tunings->best;
    MetricId measure = outcome->tunings->measure;
    add_line(out, measure_name(best->sweep, measure),
             arena_printf(arena, "%s, from %zu %ssample%s%s",
                          rounded_text(arena, rounded_median(best, measure), ""), best->samples,
                          outcome->is_fresh ? "fresh " : "", plural(best->samples),
                          outcome->is_fresh ? "" : "; it has not been raced, and may be lucky"));
    if (!best->baseline || best->baseline == best)
        return;
    Estimate speedup = best->speedup[summaries_measure(best, best->baseline)];
    const char *baseline = tuned_name(arena, best->sweep, best->baseline->sweep_case, VOICE_LISTED);
    add_line(out, "speedup",
             estimate_exists(speedup)
                 ? arena_printf(arena, "%s over %s",
                                rounded_text(arena, rounded_ratio(speedup), "\u00D7"), baseline)
                 : arena_printf(arena, "none, since %s has no result", baseline));
}

static void add_doubts(Text *out, const Summary *best) {
    Text flags = {0};
    flags_describe(&flags, best->result->flags, ", ");
    if (flags.length)
        add_line(out, "flags", flags.bytes);
    text_release(&flags);
}

static void add_influences(Text *out, Arena *arena, const SearchOutcome *outcome) {
    Text text = {0};
    for (size_t i = 0; i < outcome->influences.count && i < MOST_INFLUENCES_NAMED; i++) {
        const Influence *influence = &outcome->influences.items[i];
        text_printf(&text, "%s%s %.0f%%", i ? ", " : "",
                    outcome->tunings->best->sweep->axes.items[influence->axis].name,
                    100 * influence->share);
    }
    if (text.length)
        add_line(out, "matter most", text_finish(&text, arena));
}

static bool add_variant(Text *out, Arena *arena, const VariantSummary *tunings) {
    SearchOutcome outcome = search_outcome(arena, tunings, true);
    const Summary *first = tunings->cases.items, *best = tunings->best;
    const Sweep *sweep = first->sweep;
    bool has_choice = tunings->cases.count > 1;
    text_add_one_line(out, arena_printf(arena, "%s%s: %s", tunings->variant->name,
                                        at_problem(arena, sweep, first->sweep_case->problem),
                                        outcome_counts(arena, &outcome)));
    text_add_char(out, '\n');
    if (!best) {
        add_line(out, "none works", first->result->reason ? first->result->reason : "");
        return first->result->status == STATUS_SKIPPED;
    }
    const char *tuning =
        values_name(arena, sweep, best->sweep_case->values, axes_of_tuning(sweep), VOICE_LISTED);
    if (*tuning)
        add_line(out, "best", tuning);
    add_figures(out, arena, &outcome);
    add_doubts(out, best);
    if (has_choice && outcome.is_fresh)
        add_line(out, "ties", outcome_ties(arena, &outcome, MOST_TIES_NAMED));
    add_influences(out, arena, &outcome);
    return true;
}

bool search_brief_write(Text *out, const Dataset *dataset, const Strings *only) {
    Analysis analysis;
    analysis_build(&analysis, dataset);
    bool all_well = true;
    LIST_EACH (tunings, analysis.variants) {
        Arena arena = {0};
        if (variant_is_chosen(tunings->variant, only))
            all_well = add_variant(out, &arena, tunings) && all_well;
        arena_release(&arena);
    }
    LIST_EACH (notice, dataset->notices)
        text_printf(out, "%s\n", *notice);
    analysis_release(&analysis);
    return all_well;
}
