/* Each variant's best tuning on each problem, as JSON or as a C header. */
#include "report/export/export.h"

#include "analysis/promise.h"
#include "analysis/tuning.h"
#include "cases/growth.h"
#include "report/columns/grid.h"
#include "report/topics/tuning/brief.h"
#include "report/words/names.h"

#include <ctype.h>
#include <string.h>

static bool has_kernel_time(const VariantSummary *tunings) {
    LIST_EACH (summary, tunings->cases)
        if (summary_is_ok(summary) && isnan(summary_median(summary, METRIC_KERNEL)))
            return false;
    return true;
}

/* A measure that was given only on the command line of `tune` is easily forgotten here. End-to-end
 * time stands in for a kernel time that is missing, in a search as in a ranking. */
static void note_other_measure(Export *export, const Analysis *analysis,
                               const SummaryRefs *winners) {
    const char *asked = NULL;
    LIST_EACH (run, analysis->dataset->runs)
        asked = (*run)->tuned_by ? (*run)->tuned_by : asked;
    const Metric *metrics = analysis->sweep->metrics.items;
    if (!asked || string_equal(asked, metrics[analysis->sweep->measures.items[0]].name))
        return;
    LIST_EACH (best, *winners) {
        const VariantSummary *tunings = (*best)->tunings;
        const char *ranked = metrics[tunings->measure].name, *searched = asked;
        if (string_equal(asked, metrics[METRIC_KERNEL].name) && !has_kernel_time(tunings))
            searched = metrics[METRIC_E2E].name;
        if (!string_equal(ranked, searched))
            strings_add_once(
                export->arena, &export->notices,
                arena_printf(
                    export->arena,
                    "this is the best by %s, but `tune` last searched by %s; `--measure %s` "
                    "gives that winner",
                    ranked, searched, searched));
    }
}

/* Workers that bring their own work are a part of the problem. */
static uint32_t axes_of_work(const Summary *summary) {
    return axes_of_problem(summary->sweep) |
           axes_of_own_size(summary->sweep, summary->sweep_case->variant);
}

/* "tiled at n = 200 with 2 ranks" */
static const char *search_name(Arena *arena, const Summary *example) {
    const Case *own = example->sweep_case;
    const char *size = values_name(arena, example->sweep, own->values,
                                   axes_of_own_size(example->sweep, own->variant), VOICE_SPOKEN);
    return arena_printf(arena, "%s%s%s%s", own->variant->name,
                        at_problem(arena, example->sweep, own->problem), *size ? " with " : "",
                        size);
}

static void note_doubts(Export *export, const Summary *example, const Summary *best) {
    Arena *arena = export->arena;
    const char *name = search_name(arena, example);
    if (!best && example->result->pending)
        strings_printf(arena, &export->notices,
                       "%s is left out, since it has not been tuned as it is now", name);
    else if (!best)
        strings_printf(arena, &export->notices, "%s has no tuning that is known to work", name);
    else if (set_has(best->result->flags, FLAG_SEARCH_ONLY))
        strings_printf(arena, &export->notices,
                       "the best tuning of %s has not been raced, and may be lucky; "
                       "`sweepbench tune` finishes the search",
                       name);
    if (best && set_has(best->result->flags, FLAG_AMBIGUOUS_NUMBER))
        strings_printf(arena, &export->notices,
                       "the best tuning of %s is flagged ambiguous-number; `table` says why", name);
}

/* A measure of 0 or less gives no ratio, so no number of samples makes one precise. */
static bool rules_out_ratio(const Summary *summary) {
    return summary_is_ok(summary) && summary->values[summary_measure(summary)].median.value <= 0;
}

/* An interrupt or a budget can end `run` before a case has the samples that the config asks for. */
static bool lacks_samples(const Summary *summary) {
    const Case *own = summary->sweep_case;
    if (!summary_is_ok(summary) || !summary_was_sampled_by_run(summary))
        return false;
    return case_is_promised(summary->sweep, own)
               ? (set_has(summary->flags, FLAG_IMPRECISE) && !rules_out_ratio(summary) &&
                  !rules_out_ratio(summary->baseline)) ||
                     (int)summary->samples < own->variant->least_repeats
               : (int)summary->samples < own->repeats;
}

/* A winner may have had no rivals: `tune --only` tries one tuning of the baseline's variant,
 * and after `tune` the sweep does not even list the other tunings. */
static void note_missing_rivals(Export *export, const VariantSummary *tunings,
                                const Summary *best) {
    const Sweep *sweep = best->sweep;
    uint32_t work = axes_of_work(best);
    uint32_t open = tunings->variant->axes & axes_of_tuning(sweep) & axes_that_vary(sweep) & ~work;
    size_t listed = 0, pending = 0, unfinished = 0;
    LIST_EACH (rival, tunings->cases) {
        if (axes_that_differ(sweep, rival->sweep_case, best->sweep_case) & work)
            continue;
        listed++;
        pending += rival->result->pending;
        unfinished += lacks_samples(rival);
    }
    if (pending || (listed == 1 && open && variant_was_searched(tunings)))
        strings_printf(export->arena, &export->notices,
                       "%s has been measured with only %zu of its tunings",
                       search_name(export->arena, best), listed - pending);
    if (unfinished && listed > 1)
        strings_printf(
            export->arena, &export->notices,
            "the best tuning of %s may be lucky: %zu of its %zu tunings have fewer samples "
            "than the config asks for; `sweepbench run` takes the rest",
            search_name(export->arena, best), unfinished, listed);
}

/* Adds the variant's best tuning on the problem, or one for each amount of work. */
static void add_winners(Export *export, const VariantSummary *tunings, SummaryRefs *winners) {
    Arena *arena = export->arena;
    const Summary *first = tunings->cases.items;
    SummaryRefs cases = {0};
    LIST_EACH (summary, tunings->cases)
        list_push(arena, &cases, summary);
    Grid grid = grid_of(arena, &cases, (GridRequest){0});
    LIST_EACH (cell, grid.cells) {
        const Summary *shown = (*cell)->summary;
        bool works = shown->values[tunings->measure].count;
        note_doubts(export, shown, works ? shown : NULL);
        if (!works)
            continue;
        note_missing_rivals(export, tunings, shown);
        list_push(arena, winners, shown);
    }
    SearchStory story = search_story(arena, tunings);
    const char *doubts[] = {other_measure_phrase(arena, tunings), untimed_phrase(arena, &story)};
    for (size_t i = 0; i < COUNT_OF(doubts); i++)
        if (doubts[i])
            strings_printf(arena, &export->notices, "%s%s: %s", tunings->variant->name,
                           at_problem(arena, first->sweep, first->sweep_case->problem), doubts[i]);
}

static void add_values(cJSON *object, const Summary *summary, uint32_t axes) {
    for (size_t axis = 0; axis < summary->sweep->axes.count; axis++) {
        const AxisValue *value = summary->sweep_case->values[axis];
        const char *name = summary->sweep->axes.items[axis].name;
        if (!value || !set_has(axes, axis))
            continue;
        if (isfinite(value->number) && string_equal(value->text, number_text(value->number).string))
            json_add_number(object, name, value->number);
        else
            json_add_string(object, name, value->text);
    }
}

void export_best(Export *export, const Analysis *analysis) {
    text_add(&export->pending, "[");
    SummaryRefs winners = {0};
    LIST_EACH (tunings, analysis->variants)
        add_winners(export, tunings, &winners);
    note_other_measure(export, analysis, &winners);
    LIST_EACH (each, winners) {
        const Summary *best = *each;
        const VariantSummary *tunings = best->tunings;
        Estimate median = best->values[tunings->measure].median;
        cJSON *row = cJSON_CreateObject();
        json_add_string(row, "variant", tunings->variant->name);
        add_values(cJSON_AddObjectToObject(row, "problem"), best, axes_of_work(best));
        add_values(cJSON_AddObjectToObject(row, "tuning"), best, axes_of_tuning(analysis->sweep));
        json_put(row, "value", json_exact(median.value));
        json_put(row, "lo", json_exact(median.lo));
        json_put(row, "hi", json_exact(median.hi));
        json_add_number(row, "samples", (double)best->samples);
        export_add_row(export, row);
    }
    text_add(&export->pending, "\n]\n");
}

static void add_identifier(Text *out, const char *text) {
    for (; *text; text++)
        text_add_char(out, (char)(isalnum((unsigned char)*text) ? *text : '_'));
}

/* A value stands as -D would give it, unless it could end the line or open a comment or a string.
 * Such a value becomes a string literal. */
static void add_define(Text *out, const char *prefix, const char *name, const char *value) {
    static const char harmless[] = "_ +-.,:=<>()[]*&|!~%";
    text_printf(out, "#define %s", prefix);
    add_identifier(out, name);
    Text literal SCOPED(text_release) = {0};
    bool plain = true;
    for (const unsigned char *byte = (const unsigned char *)value; *byte; byte++) {
        bool safe = isalnum(*byte) || strchr(harmless, *byte);
        plain = plain && safe;
        text_printf(&literal, safe || *byte == '/' ? "%c" : "\\%03o", *byte);
    }
    text_printf(out, plain ? " %s\n" : " \"%s\"\n", text_string(&literal));
}

static void add_linked_defines(Text *out, const char *prefix, const Axis *axis,
                               const LinkedValues *members) {
    Arena arena SCOPED(arena_release) = {0};
    LIST_EACH (member, *members)
        if (!string_equal(member->name, "name"))
            add_define(out, prefix, arena_printf(&arena, "%s_%s", axis->name, member->name),
                       member->value.text ? member->value.text
                                          : number_text(member->value.number).string);
}

/* The tuning axes, and the values that are linked to or derived from any of them. */
static void add_defines(Text *out, const Summary *best, const char *prefix) {
    uint32_t tuning = axes_of_tuning(best->sweep);
    for (size_t position = 0; position < best->sweep->axes.count; position++) {
        const Axis *axis = &best->sweep->axes.items[position];
        const AxisValue *value = best->sweep_case->values[position];
        if (!value || !(tuning & (1u << position | axis->derived_from)))
            continue;
        if (axis->sides[0]) {
            add_define(out, prefix, axis->sides[0], number_text(value->x).string);
            add_define(out, prefix, axis->sides[1], number_text(value->y).string);
        } else {
            add_define(out, prefix, axis->name, value->text);
        }
        if (value->linked)
            add_linked_defines(out, prefix, axis, value->linked);
    }
}

/* What sets the winners apart, and so goes into their prefixes. */
typedef struct {
    bool variants_differ;
    uint32_t axes;
    HashIndex taken;
} Prefixes;

static Prefixes prefixes_for(const SummaryRefs *winners) {
    Prefixes prefixes = {0};
    LIST_EACH (best, *winners) {
        const Case *first = winners->items[0]->sweep_case, *own = (*best)->sweep_case;
        prefixes.variants_differ = prefixes.variants_differ || own->variant != first->variant;
        prefixes.axes |= axes_that_differ((*best)->sweep, own, first) & axes_of_work(*best);
    }
    return prefixes;
}

static const char *prefix_of(Arena *arena, const Summary *best, Prefixes *prefixes) {
    const Case *own = best->sweep_case;
    Text words = {0}, prefix = {0};
    if (prefixes->variants_differ)
        text_printf(&words, "%s%s_", isdigit((unsigned char)*own->variant->name) ? "v" : "",
                    own->variant->name);
    for (size_t axis = 0; axis < best->sweep->axes.count; axis++)
        if (set_has(prefixes->axes, axis) && own->values[axis])
            text_printf(&words, "%s_%s_", best->sweep->axes.items[axis].name,
                        own->values[axis]->text);
    add_identifier(&prefix, text_finish(&words, arena));
    /* Two names can give one identifier, as "a-b" and "a.b" do. */
    while (!hash_index_add(&prefixes->taken, hash_string(0, text_string(&prefix))))
        text_printf(&prefix, "%zu_", prefixes->taken.count + 1);
    return text_finish(&prefix, arena);
}

void export_header(Export *export, const Analysis *analysis) {
    SummaryRefs winners = {0};
    LIST_EACH (tunings, analysis->variants)
        if (tunings->variant->axes & axes_of_tuning(analysis->sweep))
            add_winners(export, tunings, &winners);
    note_other_measure(export, analysis, &winners);
    if (!winners.count)
        list_push(export->arena, &export->notices, "no variant has a tuning to define");
    Prefixes prefixes = prefixes_for(&winners);
    LIST_EACH (best, winners) {
        add_defines(&export->pending, *best, prefix_of(export->arena, *best, &prefixes));
        export_flush(export);
    }
    hash_index_release(&prefixes.taken);
}
