/* How the cases changed from revision to revision. */
#include "report/topics/history.h"

#include "analysis/answer_change.h"
#include "analysis/trend.h"
#include "model/revision.h"
#include "report/export/csv.h"
#include "report/topics/comparison_table.h"
#include "report/topics/topic.h"
#include "results/case_result.h"

enum { MOST_FINDINGS = 3, MOST_NAMED = 5 };

const AxisValue *result_revision(const Sweep *sweep, const CaseResult *result) {
    return case_revision(sweep, result->sweep_case);
}

static const char *spoken_lineage(Arena *arena, const Sweep *sweep, const CaseResult *result) {
    return case_name(arena, sweep, result->sweep_case, axes_beside_revision(sweep), VOICE_SPOKEN);
}

static const char *with_subject(Arena *arena, const AxisValue *revision) {
    const char *name = revision_name(arena, revision), *subject = revision_subject(revision);
    return *subject ? arena_printf(arena, "%s (%s)", name, subject) : name;
}

static const char *span_between(Arena *arena, const Sweep *sweep, const CaseResult *before,
                                const CaseResult *after) {
    return arena_printf(arena, "between %s and %s",
                        revision_name(arena, result_revision(sweep, before)),
                        revision_name(arena, result_revision(sweep, after)));
}

const char *history_span(Arena *arena, const Sweep *sweep, const CaseResult *before,
                         const CaseResult *after) {
    return history_skips_commits(sweep, before, after) ? span_between(arena, sweep, before, after)
                                                       : NULL;
}

static const char *cause_of(Arena *arena, const RevisionStep *step) {
    const Sweep *sweep = step->lineage->sweep;
    return step_has_one_suspect(step) ? revision_subject(result_revision(sweep, step->after))
                                      : span_between(arena, sweep, step->before, step->after);
}

/* It begins a sentence. */
static const char *place_of(Arena *arena, const Sweep *sweep, const CaseResult *before,
                            const CaseResult *after) {
    const char *span = history_span(arena, sweep, before, after);
    return span ? capitalised(arena, span)
                : arena_printf(arena, "At %s", with_subject(arena, result_revision(sweep, after)));
}

const char *step_change_phrase(Arena *arena, const RevisionStep *step) {
    const Sweep *sweep = step->lineage->sweep;
    MetricId measure = step->lineage->measure;
    SpokenSpeedup said = spoken_speedup(arena, sweep, ratio_inverse(step->loss), measure);
    return arena_printf(arena, "%s %s %s %s at %s", said.verb, said.amount,
                        spoken_measure(arena, sweep, measure), said.than,
                        revision_name(arena, result_revision(sweep, step->before)));
}

const char *change_of_medians_phrase(Arena *arena, const Change *change) {
    const Sweep *sweep = change->after->sweep;
    return arena_printf(arena, "has %s %s, against %s at %s",
                        rounded_median(change->after, change->measure).value,
                        spoken_measure(arena, sweep, change->measure),
                        rounded_median(change->before, change->measure).value,
                        revision_name(arena, result_revision(sweep, change->before->result)));
}

static int by_falling_size(const void *a, const void *b) {
    double left = fabs(log(((const RevisionStep *)a)->loss.value)),
           right = fabs(log(((const RevisionStep *)b)->loss.value));
    return (left < right) - (left > right);
}

typedef struct {
    Lineages lineages;
    HistorySteps steps; /* the confirmed ones go from the largest */
} Story;

static Story story_of(Arena *arena, const Analysis *analysis) {
    if (!sweep_has_history(analysis->sweep))
        return (Story){0};
    Story story = {.lineages = lineages_of(arena, analysis->dataset)};
    story.steps = history_steps(arena, analysis, &story.lineages);
    RevisionSteps *confirmed = &story.steps.confirmed;
    if (confirmed->count)
        qsort(confirmed->items, confirmed->count, sizeof(RevisionStep), by_falling_size);
    return story;
}

const char *step_doubt(Arena *arena, const RevisionStep *step) {
    size_t between = step_passed_over(step);
    return between ? arena_printf(arena,
                                  " The cause may also be in the %zu revision%s between them, "
                                  "which could not be measured.",
                                  between, plural(between))
                   : "";
}

const char *step_caveats(Arena *arena, const RevisionStep *step) {
    return arena_printf(arena, "%s%s", step_doubt(arena, step),
                        answer_changes(step->before, step->after) ? " Its answer differs too."
                                                                  : "");
}

const char *history_flags(Arena *arena, unsigned flags, bool answers_differ) {
    const char *names = flags_phrase(arena, flags, " ");
    return answers_differ ? arena_printf(arena, "other-answer%s%s", *names ? " " : "", names)
                          : names;
}

static const char *step_flags(Arena *arena, const RevisionStep *step) {
    return history_flags(arena, step->ratio.flags, answer_changes(step->before, step->after));
}

static void add_step_findings(Arena *arena, Strings *findings, const Story *story) {
    Strings told = {0};
    LIST_EACH (step, story->steps.confirmed) {
        const Sweep *sweep = step->lineage->sweep;
        const AxisValue *revision = result_revision(sweep, step->after);
        size_t known = told.count;
        strings_add_once(arena, &told, revision->text);
        if (told.count > known && told.count <= MOST_FINDINGS)
            strings_printf(arena, findings, "%s, %s %s.%s",
                           place_of(arena, sweep, step->before, step->after),
                           spoken_lineage(arena, sweep, step->after),
                           step_change_phrase(arena, step), step_caveats(arena, step));
    }
    if (told.count > MOST_FINDINGS)
        strings_printf(arena, findings, "changes.csv has the steps at %zu more revision%s.",
                       told.count - MOST_FINDINGS, plural(told.count - MOST_FINDINGS));
    size_t open = story->steps.open.count, undecided = story->steps.undecided.count;
    if (open)
        strings_printf(arena, findings,
                       "%zu possible step%s not been checked; `sweepbench run` does that.", open,
                       open == 1 ? " has" : "s have");
    if (undecided)
        strings_printf(
            arena, findings,
            "%zu possible step%s neither confirmed nor ruled out within \"max_repeats\" pairs.",
            undecided, undecided == 1 ? " was" : "s were");
}

static void add_answer_findings(Arena *arena, Strings *findings, const Lineages *lineages) {
    Strings told = {0};
    LIST_EACH (each, *lineages) {
        const Sweep *sweep = (*each)->sweep;
        for (size_t i = 1; i < (*each)->working.count && told.count < MOST_FINDINGS; i++) {
            const CaseResult *after = (*each)->working.items[i];
            const AxisValue *revision = result_revision(sweep, after);
            if (!answer_changes((*each)->working.items[i - 1], after) ||
                strings_contain(&told, revision->text))
                continue;
            list_push(arena, &told, revision->text);
            bool is_lost =
                answer_is_lost(result_answer((*each)->working.items[i - 1]), result_answer(after));
            strings_printf(arena, findings, "%s, %s %s.",
                           place_of(arena, sweep, (*each)->working.items[i - 1], after),
                           spoken_lineage(arena, sweep, after),
                           is_lost ? "stopped printing its answer"
                                   : "began to give another answer");
        }
    }
}

/* Steps are found by ratios, so a change to or from a value of 0 or less would go untold. */
static void add_findings_without_ratio(Arena *arena, Strings *findings, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Lineages lineages = lineages_of(arena, analysis->dataset);
    size_t told = 0;
    LIST_EACH (each, lineages)
        for (size_t i = 1; i < (*each)->working.count; i++) {
            const CaseResult *before = (*each)->working.items[i - 1],
                             *after = (*each)->working.items[i];
            Change change = compare_cases(analysis_summary(analysis, before),
                                          analysis_summary(analysis, after), STEP_THRESHOLD);
            if ((change.verdict == VERDICT_SLOWER || change.verdict == VERDICT_FASTER) &&
                !estimate_exists(change.ratio.estimate) && told++ < MOST_FINDINGS)
                strings_printf(arena, findings, "%s, %s %s.", place_of(arena, sweep, before, after),
                               spoken_lineage(arena, sweep, after),
                               change_of_medians_phrase(arena, &change));
        }
    if (told)
        strings_printf(arena, findings,
                       "A value of 0 or less leaves no ratio, so changes.csv lacks %zu change%s.",
                       told, plural(told));
}

void history_add_passed_over(Arena *arena, Strings *findings, const Lineages *lineages) {
    HashIndex seen SCOPED(hash_index_release) = {0};
    Strings names = {0};
    LIST_EACH (lineage, *lineages)
        LIST_EACH (result, (*lineage)->passed_over) {
            const AxisValue *revision = result_revision((*lineage)->sweep, *result);
            if (hash_index_add(&seen, hash_string(0, revision->text)) && names.count < MOST_NAMED)
                list_push(arena, &names, with_subject(arena, revision));
        }
    if (seen.count > names.count)
        strings_printf(arena, &names, "and %zu more", seen.count - names.count);
    if (seen.count)
        strings_printf(arena, findings, "Passed over, for failing to build or run: %s.",
                       strings_joined(arena, &names, ", "));
}

/* Only what `bisect` visited has figures after it, which is too little to rule out a step. */
static bool is_measured_throughout(const Analysis *analysis) {
    LIST_EACH (summary, analysis->cases)
        if (summary->result->pending || set_has(summary->flags, FLAG_SEARCH_ONLY))
            return false;
    return analysis->ok_cases > 0;
}

void history_add_findings(Arena *arena, Strings *findings, const Analysis *analysis) {
    if (sweep_revisions(analysis->sweep).count < 2)
        return;
    Story story = story_of(arena, analysis);
    /* Two revisions have no steps, and a history can change in steps that are too small to name. */
    const char *ends = story.steps.confirmed.count
                           ? NULL
                           : history_ends_sentence(arena, analysis, story.lineages.count);
    if (ends)
        list_push(arena, findings, ends);
    size_t before = findings->count;
    add_step_findings(arena, findings, &story);
    add_findings_without_ratio(arena, findings, analysis);
    if (story.lineages.count && findings->count == before && is_measured_throughout(analysis))
        strings_printf(arena, findings, "No step of %g%% or more was found in %zu revisions.",
                       100 * STEP_THRESHOLD, sweep_revisions(analysis->sweep).count);
    if (story.steps.unseen > 2 * STEP_THRESHOLD && is_measured_throughout(analysis))
        strings_printf(arena, findings,
                       "Noise may hide steps below %.0f%%; more \"repeats\", or `sweepbench "
                       "bisect`, would show them.",
                       100 * story.steps.unseen);
    if (history_has_drift(analysis, &story.lineages))
        strings_printf(arena, findings,
                       "The machine's speed differed between runs. The history chart takes that "
                       "out; the times in tables are as measured.");
    history_add_warnings(arena, findings, analysis);
    history_add_passed_over(arena, findings, &story.lineages);
}

void history_add_warnings(Arena *arena, Strings *warnings, const Analysis *analysis) {
    if (sweep_revisions(analysis->sweep).count < 2)
        return;
    Lineages lineages = lineages_of(arena, analysis->dataset);
    add_answer_findings(arena, warnings, &lineages);
}

void history_write_csv(Text *out, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Arena arena SCOPED(arena_release) = {0};
    Story story = story_of(&arena, analysis);
    ColumnRefs axes =
        columns_of_axes(&arena, sweep, ~axes_behind(sweep, sweep_revision_axis(sweep)));
    text_add(out, "revision,subject,variant,");
    LIST_EACH (axis, axes)
        csv_add_text(out, (*axis)->name);
    text_add(out, "ratio,ratio_lo,ratio_hi,measure,previous_revision,pairs,flags\r\n");
    LIST_EACH (step, story.steps.confirmed) {
        csv_add_text(out, result_revision(sweep, step->after)->text);
        csv_add_text(out, cause_of(&arena, step));
        csv_add_text(out, step->after->sweep_case->variant->name);
        LIST_EACH (axis, axes)
            csv_add_column(out, &arena, *axis, analysis_summary(analysis, step->after));
        csv_add_estimate(out, step->ratio.estimate);
        csv_add_text(out, measure_name(sweep, step->lineage->measure));
        csv_add_text(out, result_revision(sweep, step->before)->text);
        csv_add_number(out, (double)step->pairs);
        csv_add_text(out, step_flags(&arena, step));
        csv_end_row(out);
    }
}

static Table step_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Table table = {arena, .title = "Confirmed steps"};
    Story story = story_of(arena, analysis);
    LIST_EACH (step, story.steps.confirmed) {
        bool is_gain = step->loss.value < 1 && !answer_changes(step->before, step->after);
        table_add_row(&table, is_gain ? ROW_STRONG : ROW_BAD, false);
        table_add_text(&table, "revision",
                       revision_name(arena, result_revision(sweep, step->after)));
        table_add_text(&table, "subject", cause_of(arena, step));
        table_add_text(&table, "case",
                       case_name(arena, sweep, step->after->sweep_case, axes_beside_revision(sweep),
                                 VOICE_LISTED));
        table_add_text(&table, "measure", measure_name(sweep, step->lineage->measure));
        table_add_ratio(&table, "new / old", step->ratio.estimate);
        table_add_decimal(&table, "pairs", (double)step->pairs, 0);
        table_add_text(&table, "flags", step_flags(arena, step));
    }
    table_drop_empty_columns(&table);
    return table;
}

static Table ends_table(Arena *arena, const Analysis *analysis) {
    Comparison comparison SCOPED(comparison_release) =
        compare_revisions(analysis, DEFAULT_THRESHOLD);
    return comparison_table(arena, &comparison, "The last revision against the first");
}

static void fill_section(Section *section, const Analysis *analysis) {
    if (sweep_revisions(analysis->sweep).count < 2)
        return;
    Story story = story_of(section->arena, analysis);
    history_add_charts(section, analysis, &story.lineages, &story.steps.confirmed);
    section_add_table(section, step_table, OPEN_UNLESS_HUGE);
    section_add_table(section, ends_table, OPEN_IF_SHORT);
}

const Topic topic_history = {"revisions", "Revisions", history_add_findings, fill_section};
