#include "report/topics/tuning/brief.h"

#include "analysis/analysis.h"
#include "analysis/tuning.h"
#include "cases/cases.h"
#include "report/words/names.h"
#include "results/tuned.h"

enum { MOST_TIES_NAMED = 3, MOST_INFLUENCES_NAMED = 3 };

const char *tries_phrase(Arena *arena, const SearchStory *story) {
    const size_t counts[] = {story->failed, story->wrong, story->cut_short, story->skipped};
    const char *const names[] = {"failed", "wrong", CUT_SHORT, "skipped"};
    Text out = {0};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (counts[i])
            text_printf(&out, "%s%zu %s", out.length ? ", " : " (", counts[i], names[i]);
    text_add(&out, out.length ? ")" : "");
    return arena_printf(arena, "%zu tuning%s tried%s", story->tried.count,
                        plural(story->tried.count), text_finish(&out, arena));
}

const char *untimed_phrase(Arena *arena, const SearchStory *story) {
    const VariantSummary *tunings = story->tunings;
    if (!story->cut_short || !tunings->best || measure_times_whole_process(tunings->measure))
        return NULL;
    return arena_printf(arena,
                        "%zu tuning%s cut short before giving the measure, and may be better; "
                        "`tune --retry-failed` runs %s in full",
                        story->cut_short, story->cut_short == 1 ? " was" : "s were",
                        story->cut_short == 1 ? "it" : "them");
}

const char *other_measure_phrase(Arena *arena, const VariantSummary *tunings) {
    const Sweep *sweep = tunings->cases.items->sweep;
    MetricId wanted = sweep->measures.items[0];
    size_t ok = 0, lacking = 0;
    LIST_EACH (summary, tunings->cases) {
        ok += summary_is_ok(summary);
        lacking += summary_is_ok(summary) && !summary->values[wanted].count;
    }
    /* Kernel time is the measure by default, even for a program that never gives one. */
    bool expected = wanted != METRIC_KERNEL || lacking < ok || tunings->variant->kernel_from;
    if (tunings->measure == wanted || !lacking || !expected)
        return NULL;
    return arena_printf(arena, "ranked by %s, since %zu of %zu tuning%s gave no %s",
                        measure_phrase(arena, sweep, tunings->measure), lacking, ok, plural(ok),
                        measure_phrase(arena, sweep, wanted));
}

const char *ties_phrase(Arena *arena, const VariantSummary *tunings, size_t most) {
    Tuning tuning = tuning_of(arena, tunings);
    const Sweep *sweep = tunings->best->sweep;
    Text text = {0};
    for (size_t i = 0; i < tuning.ties.count && i < most; i++) {
        const Case *tie = tuning.ties.items[i]->sweep_case;
        uint32_t axes =
            axes_that_differ(sweep, tie, tunings->best->sweep_case) & axes_of_tuning(sweep);
        text_add_item(&text, "; ", values_name(arena, sweep, tie->values, axes, VOICE_LISTED));
    }
    if (tuning.ties.count > most)
        text_printf(&text, "; and %zu more", tuning.ties.count - most);
    if (tuning.unjudged)
        text_add_item(&text, "; ",
                      arena_printf(arena, "too few samples to judge %zu", tuning.unjudged));
    return text.length ? text_finish(&text, arena) : "none";
}

static void add_line(Text *out, const char *label, const char *text) {
    text_printf(out, "  %-11s ", label);
    text_add_one_line(out, text);
    text_add_char(out, '\n');
}

static void add_figures(Text *out, Arena *arena, const Summary *best) {
    MetricId measure = best->tunings->measure;
    bool may_be_lucky = set_has(best->result->flags, FLAG_SEARCH_ONLY);
    add_line(out, measure_name(best->sweep, measure),
             arena_printf(arena, "%s, from %zu %ssample%s%s",
                          with_interval(arena, rounded_median(best, measure), ""), best->samples,
                          summary_is_fresh(best) ? "fresh " : "", plural(best->samples),
                          may_be_lucky ? "; it has not been raced, and may be lucky" : ""));
    if (!best->baseline || best->baseline == best)
        return;
    Estimate speedup = best->speedup[summaries_measure(best, best->baseline)];
    const char *baseline = tuned_name(arena, best->baseline, VOICE_LISTED);
    if (estimate_exists(speedup))
        add_line(out, "speedup",
                 arena_printf(arena, "%s over %s", ratio_phrase(arena, speedup), baseline));
    else if (!summary_is_ok(best->baseline))
        add_line(out, "speedup", arena_printf(arena, "none, since %s has no result", baseline));
}

static void add_influences(Text *out, Arena *arena, const SearchStory *story) {
    Influences influences = search_influences(arena, story);
    Text text = {0};
    for (size_t i = 0; i < influences.count && i < MOST_INFLUENCES_NAMED; i++) {
        const Influence *influence = &influences.items[i];
        text_printf(&text, "%s%s %.0f%%", i ? ", " : "",
                    story->tunings->best->sweep->axes.items[influence->axis].name,
                    100 * influence->share);
    }
    if (text.length)
        add_line(out, "matter most", text_finish(&text, arena));
}

static bool add_variant(Text *out, Arena *arena, const VariantSummary *tunings) {
    SearchStory story = search_story(arena, tunings);
    const Summary *first = tunings->cases.items, *best = tunings->best;
    const Sweep *sweep = first->sweep;
    text_add_one_line(out, arena_printf(arena, "%s%s: %s", tunings->variant->name,
                                        at_problem(arena, sweep, first->sweep_case->problem),
                                        tries_phrase(arena, &story)));
    text_add_char(out, '\n');
    if (!best) {
        add_line(out, "none works", first->result->reason ? first->result->reason : "");
        return first->result->status == STATUS_SKIPPED;
    }
    const char *tuning =
        values_name(arena, sweep, best->sweep_case->values, axes_of_tuning(sweep), VOICE_LISTED);
    if (*tuning)
        add_line(out, "best", tuning);
    const char *other_measure = other_measure_phrase(arena, tunings);
    if (other_measure)
        add_line(out, "warning", other_measure);
    add_figures(out, arena, best);
    unsigned flags = best->flags | summary_baseline_flags(best);
    if (flags)
        add_line(out, "flags", flags_phrase(arena, flags, ", "));
    if (story.tried.count > 1)
        add_line(out, "ties", ties_phrase(arena, tunings, MOST_TIES_NAMED));
    const char *untimed = untimed_phrase(arena, &story);
    if (untimed)
        add_line(out, "not ranked", untimed);
    add_influences(out, arena, &story);
    return true;
}

bool search_brief_write(Text *out, const Dataset *dataset, const Strings *only) {
    Analysis analysis;
    analysis_build(&analysis, dataset);
    bool all_well = true;
    LIST_EACH (tunings, analysis.variants) {
        Arena arena SCOPED(arena_release) = {0};
        if (variant_is_chosen(tunings->variant, only))
            all_well = add_variant(out, &arena, tunings) && all_well;
    }
    LIST_EACH (notice, dataset->notices)
        text_printf(out, "%s\n", *notice);
    analysis_release(&analysis);
    return all_well;
}
