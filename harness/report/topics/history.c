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

static const AxisValue *revision_of(const Sweep *sweep, const CaseResult *result) {
    return case_revision(sweep, result->sweep_case);
}

static const char *spoken_lineage(Arena *arena, const Sweep *sweep, const CaseResult *result) {
    return case_name(arena, sweep, result->sweep_case, axes_beside_revision(sweep), VOICE_SPOKEN);
}

static const char *with_subject(Arena *arena, const AxisValue *revision) {
    const char *name = revision_name(arena, revision), *subject = revision_subject(revision);
    return *subject ? arena_printf(arena, "%s (%s)", name, subject) : name;
}

/* "between v1 and v2", or NULL if the later revision can be blamed. */
static const char *span_of(Arena *arena, const Sweep *sweep, const CaseResult *before,
                           const CaseResult *after) {
    return history_skips_commits(sweep, before, after)
               ? arena_printf(arena, "between %s and %s",
                              revision_name(arena, revision_of(sweep, before)),
                              revision_name(arena, revision_of(sweep, after)))
               : NULL;
}

static const char *cause_of(Arena *arena, const RevisionStep *step) {
    const Sweep *sweep = step->lineage->sweep;
    const char *span = span_of(arena, sweep, step->before, step->after);
    return span ? span : revision_subject(revision_of(sweep, step->after));
}

/* It begins a sentence. */
static const char *place_of(Arena *arena, const Sweep *sweep, const CaseResult *before,
                            const CaseResult *after) {
    const char *span = span_of(arena, sweep, before, after);
    return span ? capitalised(arena, span)
                : arena_printf(arena, "At %s", with_subject(arena, revision_of(sweep, after)));
}

/* "takes 1.08× [1.06, 1.09] as long start to exit as at v1" */
static const char *change_phrase(Arena *arena, const RevisionStep *step) {
    const Sweep *sweep = step->lineage->sweep;
    MetricId measure = step->lineage->measure;
    SpokenSpeedup said = spoken_speedup(arena, sweep, ratio_inverse(step->loss), measure);
    return arena_printf(arena, "%s %s %s %s at %s", said.verb, said.amount,
                        spoken_measure(arena, sweep, measure), said.than,
                        revision_name(arena, revision_of(sweep, step->before)));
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

/* Any revision that does not work between a step's two sides may be its true cause. */
static const char *doubt_of(Arena *arena, const RevisionStep *step) {
    const Sweep *sweep = step->lineage->sweep;
    size_t between =
        revision_of(sweep, step->after)->position - revision_of(sweep, step->before)->position - 1;
    return between ? arena_printf(arena,
                                  " The cause may also be in the %zu revision%s between them, "
                                  "which could not be measured.",
                                  between, plural(between))
                   : "";
}

static void add_step_findings(Arena *arena, Strings *findings, const Story *story) {
    Strings told = {0};
    LIST_EACH (step, story->steps.confirmed) {
        const Sweep *sweep = step->lineage->sweep;
        const AxisValue *revision = revision_of(sweep, step->after);
        size_t known = told.count;
        strings_add_once(arena, &told, revision->text);
        if (told.count > known && told.count <= MOST_FINDINGS)
            strings_printf(arena, findings, "%s, %s %s.%s",
                           place_of(arena, sweep, step->before, step->after),
                           spoken_lineage(arena, sweep, step->after), change_phrase(arena, step),
                           doubt_of(arena, step));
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
            const AxisValue *revision = revision_of(sweep, after);
            if (!answer_changes((*each)->working.items[i - 1], after) ||
                strings_contain(&told, revision->text))
                continue;
            list_push(arena, &told, revision->text);
            strings_printf(arena, findings, "%s, %s began to give another answer.",
                           place_of(arena, sweep, (*each)->working.items[i - 1], after),
                           spoken_lineage(arena, sweep, after));
        }
    }
}

static void add_passed_over(Arena *arena, Strings *findings, const Lineages *lineages) {
    HashIndex seen SCOPED(hash_index_release) = {0};
    Strings names = {0};
    LIST_EACH (lineage, *lineages)
        LIST_EACH (result, (*lineage)->passed_over) {
            const AxisValue *revision = revision_of((*lineage)->sweep, *result);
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
    add_passed_over(arena, findings, &story.lineages);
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
        csv_add_text(out, revision_of(sweep, step->after)->text);
        csv_add_text(out, cause_of(&arena, step));
        csv_add_text(out, step->after->sweep_case->variant->name);
        LIST_EACH (axis, axes)
            csv_add_column(out, &arena, *axis, analysis_summary(analysis, step->after));
        csv_add_estimate(out, step->ratio.estimate);
        csv_add_text(out, measure_name(sweep, step->lineage->measure));
        csv_add_text(out, revision_of(sweep, step->before)->text);
        csv_add_number(out, (double)step->pairs);
        csv_add_text(out, flags_phrase(&arena, step->ratio.flags, " "));
        csv_end_row(out);
    }
}

static Table step_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Table table = {arena, .title = "Confirmed steps"};
    Story story = story_of(arena, analysis);
    LIST_EACH (step, story.steps.confirmed) {
        table_add_row(&table, step->loss.value > 1 ? ROW_BAD : ROW_STRONG, false);
        table_add_text(&table, "revision", revision_name(arena, revision_of(sweep, step->after)));
        table_add_text(&table, "subject", cause_of(arena, step));
        table_add_text(&table, "case",
                       case_name(arena, sweep, step->after->sweep_case, axes_beside_revision(sweep),
                                 VOICE_LISTED));
        table_add_text(&table, "measure", measure_name(sweep, step->lineage->measure));
        table_add_ratio(&table, "new / old", step->ratio.estimate);
        table_add_decimal(&table, "pairs", (double)step->pairs, 0);
    }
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

static void write_culprit(Text *out, Arena *arena, const RevisionStep *step) {
    const Sweep *sweep = step->lineage->sweep;
    const AxisValue *after = revision_of(sweep, step->after);
    const char *span = span_of(arena, sweep, step->before, step->after);
    if (span)
        text_printf(out, "The cause is %s, which are not parent and child.\n", span);
    else
        text_printf(out, "%s %s\n", after->text,
                    *revision_subject(after) ? revision_subject(after) : "(the working tree)");
}

static void write_break(Text *out, Arena *arena, Bisection bisection) {
    const RevisionStep *step = &bisection.step;
    const Sweep *sweep = step->lineage->sweep;
    RunCount runs = runs_of(step->after);
    if (!bisection.untried)
        write_culprit(out, arena, step);
    else if (bisection.untried == step->after)
        text_printf(out,
                    "No commit is confirmed: %zu failure%s in %zu run%s may be chance. "
                    "--retry-failed sets failures aside.\n",
                    runs.failed, plural(runs.failed), runs.all, plural(runs.all));
    text_add_one_line(out, arena_printf(arena, "%s: works at %s, and not at %s (%s: %s).%s",
                                        case_name(arena, sweep, step->after->sweep_case,
                                                  axes_beside_revision(sweep), VOICE_LISTED),
                                        revision_name(arena, revision_of(sweep, step->before)),
                                        revision_name(arena, revision_of(sweep, step->after)),
                                        status_name(step->after->status), step->after->reason,
                                        doubt_of(arena, step)));
    text_add_char(out, '\n');
}

/* The commit that was found need not be why the last revision is as it is. */
static const char *other_changes(Arena *arena, Bisection bisection, double threshold) {
    const RevisionStep *whole = &bisection.whole;
    Estimate step = bisection.step.loss;
    if (!(whole->loss.lo > step.hi * (1 + threshold) || step.lo > whole->loss.hi * (1 + threshold)))
        return "";
    return arena_printf(arena,
                        " But at %s it %s, so other commits have %s; `sweepbench run` charts them.",
                        revision_name(arena, revision_of(whole->lineage->sweep, whole->after)),
                        change_phrase(arena, whole),
                        whole->loss.value > step.value ? "added to the loss"
                                                       : "gained, and may have undone this one");
}

static void write_outcome(Text *out, Arena *arena, Bisection bisection, double threshold) {
    const RevisionStep *step = &bisection.step;
    const Sweep *sweep = step->lineage->sweep;
    if (bisection.state == BISECT_FOUND)
        write_culprit(out, arena, step);
    Text line SCOPED(text_release) = {0};
    text_printf(&line, "%s: ",
                case_name(arena, sweep, step->after->sweep_case, axes_beside_revision(sweep),
                          VOICE_LISTED));
    if (step->pairs)
        text_printf(&line, "at %s it %s, in %zu pairs.",
                    revision_name(arena, revision_of(sweep, step->after)),
                    change_phrase(arena, step), step->pairs);
    else
        text_add(&line, "not measured.");
    if (bisection.state == BISECT_FOUND)
        text_printf(&line, "%s%s%s", doubt_of(arena, step),
                    answer_changes(step->before, step->after) ? " Its answer differs too." : "",
                    other_changes(arena, bisection, threshold));
    if (bisection.state == BISECT_OPEN && step->pairs)
        text_printf(&line, " A loss of %g%% is not ruled out.", 100 * threshold);
    text_add_one_line(out, text_string(&line));
    text_add_char(out, '\n');
}

/* Tells of the first case whose answer changed, if there is one. */
static void write_answer_change(Text *out, Arena *arena, const Lineages *lineages) {
    LIST_EACH (lineage, *lineages) {
        const Sweep *sweep = (*lineage)->sweep;
        AnswerChange change = lineage_answer_change(*lineage);
        RevisionStep step = {*lineage, .before = change.before, .after = change.after};
        if (!change.after)
            continue;
        if (!change.untried)
            write_culprit(out, arena, &step);
        text_add_one_line(out,
                          arena_printf(arena, "%s: at %s it gives another answer than at %s.%s",
                                       case_name(arena, sweep, step.after->sweep_case,
                                                 axes_beside_revision(sweep), VOICE_LISTED),
                                       revision_name(arena, revision_of(sweep, step.after)),
                                       revision_name(arena, revision_of(sweep, step.before)),
                                       doubt_of(arena, &step)));
        text_add_char(out, '\n');
        return;
    }
}

/* A first revision that fails may have been faster than any that works. One that timed out was not,
 * and one that is skipped had nothing to lose. */
static bool spans_range(const RevisionStep *step) {
    if (!step->pairs || !estimate_has_interval(step->loss))
        return false;
    const Lineage *lineage = step->lineage;
    Status first = lineage->all.items[0]->status;
    return first != STATUS_FAILED && first != STATUS_WRONG &&
           step->after == lineage->all.items[lineage->all.count - 1];
}

BisectState bisection_write(Text *out, const Dataset *dataset, const Strings *only,
                            double threshold, bool *was_compared) {
    Arena arena SCOPED(arena_release) = {0};
    Lineages all = lineages_of(&arena, dataset), chosen = {0};
    LIST(Bisection) outcomes = {0};
    BisectState gravest = BISECT_NONE;
    LIST_EACH (lineage, all) {
        if (!variant_is_chosen((*lineage)->all.items[0]->sweep_case->variant, only))
            continue;
        Bisection outcome = lineage_bisection(*lineage, threshold);
        if (outcome.state != BISECT_BROKEN)
            list_push(&arena, &chosen, *lineage);
        if (outcome.state != BISECT_NONE || outcome.step.before)
            list_push(&arena, &outcomes, outcome);
    }
    *was_compared = outcomes.count > 0;
    size_t unfinished = 0;
    LIST_EACH (outcome, outcomes) {
        unfinished += outcome->state == BISECT_OPEN || outcome->state == BISECT_WORSE;
        gravest = MAX(gravest, outcome->state);
        *was_compared = *was_compared && spans_range(&outcome->step);
    }
    Text answer SCOPED(text_release) = {0};
    write_answer_change(&answer, &arena, &chosen);
    /* The first line has the commit to blame. */
    bool answer_leads = answer.length && gravest < BISECT_WORSE;
    if (answer_leads)
        text_add(out, text_string(&answer));
    else if (gravest == BISECT_WORSE)
        text_add(out, "The last revision is worse, but no one commit is confirmed as the cause. "
                      "The loss may be gradual; `sweepbench run` charts it.\n");
    else if (gravest < BISECT_FOUND && *was_compared)
        text_printf(out,
                    gravest == BISECT_NONE
                        ? "No commit made things worse by %g%% or more.\n"
                        : "No commit was found to make things worse by %g%% or more.\n",
                    100 * threshold);
    else if (gravest < BISECT_FOUND)
        text_add(out, "Too little could be measured to tell.\n");
    LIST_EACH (outcome, outcomes)
        if (outcome->state == BISECT_BROKEN)
            write_break(out, &arena, *outcome);
        else if (outcome->state == MIN(gravest, BISECT_FOUND) && outcome->step.before)
            write_outcome(out, &arena, *outcome, threshold);
    if (!answer_leads)
        text_add(out, text_string(&answer));
    Strings notes = {0};
    add_passed_over(&arena, &notes, &chosen);
    if (gravest == BISECT_FOUND && unfinished)
        strings_printf(&arena, &notes,
                       "The search stopped there, so a loss is not ruled out in %zu more case%s; "
                       "--set or --only picks one.",
                       unfinished, plural(unfinished));
    LIST_EACH (note, notes)
        text_printf(out, "%s\n", *note);
    return answer_leads ? BISECT_WORSE : gravest;
}
