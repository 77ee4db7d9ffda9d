#include "report/topics/search/outcome.h"

#include "analysis/surrogate/influence.h"
#include "analysis/tuning.h"
#include "report/words/names.h"
#include "results/tuned.h"
#include "schedule/tune/replay.h"

/* With fewer good trials than this for each axis, the influences would be guesses. */
enum { LEAST_TRIALS_PER_AXIS = 3 };

/* The tunings' values, as a space that only has to name them. */
typedef struct {
    SearchSpace space;
    SearchAxis search_axes[MAX_AXES];
    size_t axes[MAX_AXES]; /* their positions in the sweep */
    Tuner tuner;
    Costing costing;
    const Summary **by_trial;
} Replay;

static bool has_tuning_sample(const Samples *samples) {
    LIST_EACH (sample, *samples)
        if (role_serves_tuning(sample->role))
            return true;
    return false;
}

bool variant_was_searched(const VariantSummary *tunings) {
    LIST_EACH (summary, tunings->cases)
        if (has_tuning_sample(&summary->result->samples))
            return true;
    return false;
}

static void describe_space(Arena *arena, Replay *replay, const VariantSummary *tunings) {
    const Summary *first = tunings->cases.items;
    uint32_t varied = 0;
    LIST_EACH (summary, tunings->cases)
        varied |= axes_that_differ(first->sweep, first->sweep_case, summary->sweep_case);
    replay->space.axes = replay->search_axes;
    for (size_t axis = 0; axis < first->sweep->axes.count; axis++) {
        if (!set_has(varied, axis))
            continue;
        replay->axes[replay->space.axis_count] = axis;
        replay->search_axes[replay->space.axis_count++] =
            search_axis_of(arena, &first->sweep->axes.items[axis].values);
    }
}

static const size_t *tuning_of_case(Arena *arena, const Replay *replay, const Case *sweep_case) {
    size_t *tuning = arena_array(arena, replay->space.axis_count, sizeof *tuning);
    for (size_t i = 0; i < replay->space.axis_count; i++)
        tuning[i] = sweep_case->values[replay->axes[i]]->position;
    return tuning;
}

static void replay_samples(Arena *arena, Replay *replay, const VariantSummary *tunings) {
    describe_space(arena, replay, tunings);
    replay->tuner = (Tuner){.arena = arena, .space = &replay->space};
    replay->costing = (Costing){tunings->cases.items->sweep, tunings->measure};
    StoredTunings stored = {0};
    LIST_EACH (summary, tunings->cases) {
        const CaseResult *result = summary->result;
        if (result->version)
            list_push(
                arena, &stored,
                (StoredTuning){tuning_of_case(arena, replay, summary->sweep_case), result->version,
                               .known_wrong =
                                   result->status == STATUS_WRONG ? result->bad_sample : NULL});
    }
    tuner_replay(&replay->tuner, &replay->costing, &stored);
    replay->by_trial = arena_array(arena, replay->tuner.trials.count, sizeof(Summary *));
    LIST_EACH (summary, tunings->cases) {
        const Trial *trial =
            tuner_find(&replay->tuner, tuning_of_case(arena, replay, summary->sweep_case));
        if (trial)
            replay->by_trial[trial - replay->tuner.trials.items] = summary;
    }
}

static int compare_ties(const void *a, const void *b) {
    const Summary *left = *(const Summary *const *)a, *right = *(const Summary *const *)b;
    MetricId measure = left->tunings->measure;
    if (summary_is_faster(left, right, measure) != summary_is_faster(right, left, measure))
        return summary_is_faster(left, right, measure) ? -1 : 1;
    return (left > right) - (left < right);
}

static void list_trials(Arena *arena, SearchOutcome *outcome, const Replay *replay) {
    const Summary *best = outcome->tunings->best;
    const Trial *winner = tuner_winner(&replay->tuner);
    outcome->is_settled = outcome->is_fresh && winner &&
                          replay->by_trial[winner - replay->tuner.trials.items] == best;
    LIST_EACH (trial, replay->tuner.trials) {
        const Summary *summary = replay->by_trial[trial - replay->tuner.trials.items];
        const CaseResult *result = summary->result;
        bool good = summary_is_ok(summary) && isfinite(trial->cost);
        bool cut =
            result->status == STATUS_SKIPPED && string_starts_with(result->reason, CUT_SHORT);
        list_push(arena, &outcome->tried,
                  (TriedTuning){summary, good ? cost_value(&replay->costing, trial->cost) : NAN});
        outcome->wrong += result->status == STATUS_WRONG;
        outcome->cut_short += cut;
        outcome->skipped += result->status == STATUS_SKIPPED && !cut;
        outcome->failed +=
            !good && result->status != STATUS_SKIPPED && result->status != STATUS_WRONG;
        outcome->good += good;
        if (good && outcome->is_settled && summary != best && tuner_is_tie(&replay->tuner, trial))
            list_push(arena, &outcome->ties, summary);
    }
    if (outcome->ties.count)
        qsort(outcome->ties.items, outcome->ties.count, sizeof(Summary *), compare_ties);
}

static int compare_influences(const void *a, const void *b) {
    const Influence *left = a, *right = b;
    if (left->share != right->share)
        return left->share > right->share ? -1 : 1;
    return (left->axis > right->axis) - (left->axis < right->axis);
}

static void list_influences(Arena *arena, SearchOutcome *outcome, const Replay *replay) {
    size_t axes = replay->space.axis_count;
    if (axes < 2 || outcome->good < LEAST_TRIALS_PER_AXIS * axes)
        return;
    double shares[MAX_AXES];
    influence_of_axes(&replay->space, replay->tuner.trials.items, replay->tuner.trials.count,
                      shares);
    for (size_t i = 0; i < axes; i++)
        if (shares[i] > 0)
            list_push(arena, &outcome->influences, (Influence){replay->axes[i], shares[i]});
    if (outcome->influences.count)
        qsort(outcome->influences.items, outcome->influences.count, sizeof(Influence),
              compare_influences);
}

SearchOutcome search_outcome(Arena *arena, const VariantSummary *tunings, bool with_influences) {
    SearchOutcome outcome = {.tunings = tunings, .is_fresh = summary_has_won(tunings->best)};
    Replay replay = {0};
    replay_samples(arena, &replay, tunings);
    list_trials(arena, &outcome, &replay);
    if (with_influences)
        list_influences(arena, &outcome, &replay);
    tuner_release(&replay.tuner);
    return outcome;
}

const char *outcome_counts(Arena *arena, const SearchOutcome *outcome) {
    const size_t counts[] = {outcome->failed, outcome->wrong, outcome->cut_short, outcome->skipped};
    const char *const names[] = {"failed", "wrong", CUT_SHORT, "skipped"};
    Text out = {0};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (counts[i])
            text_printf(&out, "%s%zu %s", out.length ? ", " : " (", counts[i], names[i]);
    text_add(&out, out.length ? ")" : "");
    return arena_printf(arena, "%zu tuning%s tried%s", outcome->tried.count,
                        plural(outcome->tried.count), text_finish(&out, arena));
}

const char *outcome_ties(Arena *arena, const SearchOutcome *outcome, size_t most) {
    if (!outcome->is_settled)
        return "not known until the race is run";
    const Summary *best = outcome->tunings->best;
    Text text = {0};
    for (size_t i = 0; i < outcome->ties.count && i < most; i++) {
        const Case *tie = outcome->ties.items[i]->sweep_case;
        text_printf(&text, "%s%s", i ? "; " : "",
                    values_name(arena, best->sweep, tie->values,
                                axes_that_differ(best->sweep, tie, best->sweep_case),
                                VOICE_LISTED));
    }
    if (outcome->ties.count > most)
        text_printf(&text, "; and %zu more", outcome->ties.count - most);
    text_add(&text, outcome->ties.count ? "" : "none");
    return text_finish(&text, arena);
}
