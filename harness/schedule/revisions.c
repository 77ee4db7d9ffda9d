#include "schedule/revisions.h"

#include "analysis/analysis.h"
#include "analysis/answer_change.h"
#include "analysis/steps.h"
#include "search/change_point.h"

/* Each case gets this many pairs of the two ends before any gets more, so that the search begins
 * with the plainest loss. */
enum { FIRST_PAIRS = 2 };
/* One case never gets more than this many times max_repeats pairs. */
enum { PAIRS_PER_MAX_REPEAT = 50 };
/* Working out a proposal reads all pairs, so in a long search each is used several times. */
enum { PAIRS_PER_FURTHER_USE = 40 };

/* The run's samples so far. */
typedef struct {
    Arena arena;
    Dataset dataset;
    Lineages lineages;
} Standing;

/* A build that failed in an earlier run does not count if the plan tries it again. */
static void standing_take(Standing *standing, const Schedule *schedule) {
    const Plan *plan = schedule->plan;
    *standing = (Standing){0};
    const CaseVersion **versions =
        arena_array(&standing->arena, plan->cases.count, sizeof(CaseVersion *));
    LIST_EACH (planned, plan->cases) {
        bool is_retried = planned->state == PLAN_UNSTARTED && !planned->set_aside &&
                          planned->version->samples.count == 1 &&
                          planned->version->samples.items[0].provisional;
        versions[planned->sweep_case->position] = is_retried ? NULL : planned->version;
    }
    dataset_of_versions(&standing->dataset, plan->sweep, versions, &plan->versions);
    standing->lineages = lineages_of(&standing->arena, &standing->dataset);
}

static void standing_release(Standing *standing) {
    dataset_release(&standing->dataset);
    arena_release(&standing->arena);
}

static PlannedCase *planned_of(const Schedule *schedule, const CaseResult *result) {
    return schedule_case(schedule, result->sweep_case);
}

/* Every open step gets a pair in turn, so that a spell of load cannot decide any of them. */
bool strategy_confirm_steps(Schedule *schedule, Error *error) {
    bool ok = true, goes_on = schedule->executor.store && sweep_has_history(schedule->plan->sweep);
    while (ok && goes_on) {
        Standing standing SCOPED(standing_release);
        Analysis analysis SCOPED(analysis_release);
        standing_take(&standing, schedule);
        analysis_build_speedups(&analysis, &standing.dataset);
        HistorySteps steps = history_steps(&standing.arena, &analysis, &standing.lineages);
        goes_on = false;
        LIST_EACH (step, steps.open) {
            PlannedCase *before = planned_of(schedule, step->before),
                        *after = planned_of(schedule, step->after);
            if (ok && plan_may_run(before) && plan_may_run(after)) {
                goes_on = true;
                ok = schedule_take_pair(schedule, before, after, error);
            }
        }
    }
    return ok;
}

/* The search within one lineage. */
typedef struct {
    size_t pairs, working; /* when the proposal was made */
    size_t earlier_pairs;  /* those of them that are from before this search */
    Proposal proposal;
    bool is_over, is_on_ends;
} Hunt;

/* A search begins with the ends of its range. What was stored before that, as on the nights when
 * the range was shorter, must not use up its allowance. */
static size_t pairs_before_search(const Lineage *lineage) {
    size_t count = 0;
    LIST_EACH (pair, lineage->pairs) {
        if (pair->from == 0 && pair->to == lineage->working.count - 1)
            break;
        count++;
    }
    return count;
}

static size_t own_pairs(const Hunt *hunt) {
    return hunt->pairs - hunt->earlier_pairs;
}

/* A loss that is gradual, or just at the threshold, would keep the search going for ever. So it
 * ends well after any one step would have shown through this much noise. */
static bool has_had_enough(const Hunt *hunt, const Sweep *sweep, double threshold) {
    double needed = 100 + 300 * pow(hunt->proposal.noise / threshold, 2);
    return (double)own_pairs(hunt) >=
           fmin(needed, PAIRS_PER_MAX_REPEAT * (double)sweep->sampling.max_repeats);
}

/* The search is for one step, and would never leave a known one that is not to blame. So such steps
 * are taken out, and it begins at the recovery, for which the first revision can stand. */
static Proposal propose(const Lineage *lineage, double threshold, BisectState state) {
    Arena arena SCOPED(arena_release) = {0};
    Contrasts contrasts = {0};
    size_t start = lineage_recovery(lineage, threshold), count = lineage->working.count;
    if (start == count - 1) /* Only broken revisions follow it. */
        return (Proposal){.to = start};
    const double *cleared = lineage_cleared_levels(&arena, lineage, threshold);
    LIST_EACH (pair, lineage->pairs) {
        size_t from = pair->from ? pair->from : start;
        double rest = pair_loss(lineage, pair) - (cleared[pair->to] - cleared[pair->from]);
        if (from >= start && pair->to > start)
            list_push(&arena, &contrasts, (Contrast){from - start, pair->to - start, rest});
    }
    Proposal proposal = change_point_propose(count - start, &contrasts, threshold);
    proposal.from += start;
    proposal.to += start;
    /* Only the first itself can show whether the last is worse than it. */
    if (state == BISECT_OPEN && proposal.from == start && proposal.to == count - 1)
        proposal.from = 0;
    return proposal;
}

static void revise_hunt(Hunt *hunt, const Lineage *lineage, double threshold, bool *found) {
    if (!hunt->is_on_ends && hunt->working == lineage->working.count &&
        lineage->pairs.count <= hunt->pairs + own_pairs(hunt) / PAIRS_PER_FURTHER_USE)
        return;
    size_t earlier = hunt->working ? MIN(hunt->earlier_pairs, lineage->pairs.count)
                                   : pairs_before_search(lineage);
    *hunt = (Hunt){lineage->pairs.count, lineage->working.count, earlier, .is_over = true};
    Bisection bisection = lineage_bisection(lineage, threshold);
    *found = *found || (bisection.state >= BISECT_FOUND && !bisection.needs_ends);
    if (bisection.state == BISECT_NONE || hunt->working < 2)
        return;
    hunt->proposal = propose(lineage, threshold, bisection.state);
    hunt->is_over = has_had_enough(hunt, lineage->sweep, threshold);
    /* A search that found no step has yet to say whether the last revision is worse. */
    hunt->is_on_ends = bisection.whole.pairs < lineage_most_pairs(lineage) &&
                       (bisection.needs_ends || (hunt->is_over && bisection.state == BISECT_OPEN));
    if (hunt->is_on_ends) {
        hunt->is_over = false;
        hunt->proposal = (Proposal){1, hunt->proposal.noise, 0, hunt->working - 1};
    }
}

static double urgency(const Hunt *hunt) {
    return own_pairs(hunt) < FIRST_PAIRS ? 2 : hunt->proposal.chance;
}

/* Where the last revision is broken, an untried one runs beside one that works, or else alone. */
static bool choose_untried(const Schedule *schedule, const Lineage *lineage, double threshold,
                           PlannedCase *pair[2]) {
    if (!lineage->passed_over.count)
        return false;
    Bisection bisection = lineage_bisection(lineage, threshold);
    if (!bisection.untried)
        return false;
    /* A failure otherwise ends a case's samples, but here it has to be shown to repeat. */
    if (bisection.untried == bisection.step.after)
        planned_of(schedule, bisection.untried)->blocked =
            runs_of(bisection.untried).all >= lineage_most_pairs(lineage);
    const CaseResult *partner = bisection.step.before ? bisection.step.before : bisection.untried;
    if (!plan_may_run(planned_of(schedule, partner)) ||
        !plan_may_run(planned_of(schedule, bisection.untried)))
        return false;
    pair[0] = planned_of(schedule, partner);
    pair[1] = planned_of(schedule, bisection.untried);
    return true;
}

/* Gives the two cases to take next, or false once the search is over. */
static bool choose_pair(const Schedule *schedule, const Standing *standing, Hunt *hunts,
                        double threshold, PlannedCase *pair[2]) {
    const Hunt *best = NULL;
    bool found = false;
    for (size_t i = 0; i < standing->lineages.count; i++) {
        const Lineage *lineage = standing->lineages.items[i];
        Hunt *hunt = &hunts[i];
        if (!lineage->working.count || !planned_of(schedule, lineage->working.items[0])->selected)
            continue;
        if (choose_untried(schedule, lineage, threshold, pair))
            return true;
        revise_hunt(hunt, lineage, threshold, &found);
        if (hunt->is_over || (best && urgency(hunt) <= urgency(best)))
            continue;
        PlannedCase *before = planned_of(schedule, lineage->working.items[hunt->proposal.from]),
                    *after = planned_of(schedule, lineage->working.items[hunt->proposal.to]);
        if (plan_may_run(before) && plan_may_run(after)) {
            best = hunt;
            pair[0] = before;
            pair[1] = after;
        }
    }
    return best && !found;
}

/* It follows the search for a loss, since an answer may have been changed on purpose. */
static bool choose_for_answer(const Schedule *schedule, const Standing *standing,
                              PlannedCase *pair[2]) {
    LIST_EACH (lineage, standing->lineages) {
        AnswerChange change = lineage_answer_change(*lineage);
        if (!change.after || !planned_of(schedule, change.after)->selected)
            continue;
        if (!change.untried)
            return false;
        pair[0] = planned_of(schedule, change.before);
        pair[1] = planned_of(schedule, change.untried);
        return plan_may_run(pair[0]) && plan_may_run(pair[1]);
    }
    return false;
}

bool strategy_bisect(Schedule *schedule, double threshold, Error *error) {
    LIST_EACH (planned, schedule->plan->cases)
        schedule_order(schedule, planned, (SampleOrder){0});
    Hunt *hunts = memory_zeroed(schedule->plan->cases.count, sizeof *hunts);
    bool ok = true;
    while (ok) {
        Standing standing SCOPED(standing_release);
        PlannedCase *pair[2] = {0};
        standing_take(&standing, schedule);
        if (!choose_pair(schedule, &standing, hunts, threshold, pair) &&
            !choose_for_answer(schedule, &standing, pair))
            break;
        ok = schedule_warm_up(schedule, pair[1], error) &&
             schedule_take_pair(schedule, pair[0], pair[1], error);
    }
    free(hunts);
    return ok;
}
