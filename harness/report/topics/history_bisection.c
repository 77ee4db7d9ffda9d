/* What `bisect` says that it has found. */
#include "analysis/answer_change.h"
#include "model/revision.h"
#include "report/topics/history.h"
#include "report/topics/topic.h"

static void write_culprit(Text *out, Arena *arena, const RevisionStep *step) {
    const Sweep *sweep = step->lineage->sweep;
    const AxisValue *after = result_revision(sweep, step->after);
    const char *span = history_span(arena, sweep, step->before, step->after);
    if (span)
        text_printf(out, "The cause is %s, where the range skips commits.\n", span);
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
                                        revision_name(arena, result_revision(sweep, step->before)),
                                        revision_name(arena, result_revision(sweep, step->after)),
                                        status_name(step->after->status), step->after->reason,
                                        step_doubt(arena, step)));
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
                        revision_name(arena, result_revision(whole->lineage->sweep, whole->after)),
                        step_change_phrase(arena, whole),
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
                    revision_name(arena, result_revision(sweep, step->after)),
                    step_change_phrase(arena, step), step->pairs);
    else
        text_add(&line, "not measured.");
    if (bisection.state == BISECT_FOUND)
        text_printf(&line, "%s%s", step_caveats(arena, step),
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
                                       revision_name(arena, result_revision(sweep, step.after)),
                                       revision_name(arena, result_revision(sweep, step.before)),
                                       step_doubt(arena, &step)));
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

/* The search goes by end-to-end time where some revision has no ratio in the sweep's measure. That
 * time cannot clear the last revision, so the two ends are also judged as `compare` would. */
static void judge_by_own_measure(Arena *arena, Bisection *outcome, Strings *notes,
                                 const Analysis *analysis, double threshold) {
    const RevisionStep *whole = &outcome->whole;
    if (!whole->pairs)
        return;
    Change change = compare_cases(analysis_summary(analysis, whole->before),
                                  analysis_summary(analysis, whole->after), threshold);
    if (!change.has_figures || change.measure == whole->lineage->measure ||
        change.measure == METRIC_E2E ||
        (change.verdict != VERDICT_SLOWER && change.verdict != VERDICT_INCONCLUSIVE))
        return;
    outcome->state =
        MAX(outcome->state, change.verdict == VERDICT_SLOWER ? BISECT_WORSE : BISECT_OPEN);
    const Sweep *sweep = analysis->sweep;
    strings_printf(arena, notes,
                   "At %s, %s %s. The search went by end-to-end time, since %s is not above 0 in "
                   "every sample.",
                   revision_name(arena, result_revision(sweep, whole->after)),
                   case_name(arena, sweep, whole->after->sweep_case, axes_beside_revision(sweep),
                             VOICE_SPOKEN),
                   change_of_medians_phrase(arena, &change),
                   measure_phrase(arena, sweep, change.measure));
}

BisectState bisection_write(Text *out, const Analysis *analysis, const Strings *only,
                            double threshold, bool *was_compared) {
    Arena arena SCOPED(arena_release) = {0};
    Lineages all = lineages_of(&arena, analysis->dataset), chosen = {0};
    Strings notes = {0};
    LIST(Bisection) outcomes = {0};
    BisectState gravest = BISECT_NONE;
    LIST_EACH (lineage, all) {
        if (!variant_is_chosen((*lineage)->all.items[0]->sweep_case->variant, only))
            continue;
        Bisection outcome = lineage_bisection(*lineage, threshold);
        judge_by_own_measure(&arena, &outcome, &notes, analysis, threshold);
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
                        ? "The last revision is not worse than the first by %g%% or more.\n"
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
    history_add_passed_over(&arena, &notes, &chosen);
    if (gravest < BISECT_WORSE && *was_compared && sweep_has_history(analysis->sweep))
        list_push(
            &arena, &notes,
            "A loss that other commits make up for may be hidden; `sweepbench run` finds it.");
    if (gravest == BISECT_FOUND && unfinished)
        strings_printf(&arena, &notes,
                       "The search stopped there, so a loss is not ruled out in %zu more case%s; "
                       "--set or --only picks one.",
                       unfinished, plural(unfinished));
    LIST_EACH (note, notes)
        text_printf(out, "%s\n", *note);
    return answer_leads ? BISECT_WORSE : gravest;
}
