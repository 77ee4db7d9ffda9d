#include "analysis/search_story.h"

#include "analysis/surrogate/surrogate.h"
#include "analysis/tuning.h"
#include "base/random.h"
#include "cases/cases.h"
#include "results/tuned.h"

#include <math.h>

enum { LEARNING_STEPS = 20, CHANGES_PER_AXIS = 400 };
/* With fewer good tries than this for each axis, the influences would be guesses. */
enum { LEAST_TRIES_PER_AXIS = 3 };

bool variant_was_searched(const VariantSummary *tunings) {
    LIST_EACH (summary, tunings->cases)
        LIST_EACH (sample, summary->result->samples)
            if (role_serves_tuning(sample->role) && sample->role != ROLE_PAIR)
                return true;
    return false;
}

/* The earlier of `first`, which may be NULL, and the list's first sample that tried the tuning. */
static const Sample *first_try(const Samples *samples, const Sample *first) {
    LIST_EACH (sample, *samples)
        if (role_traits[sample->role].counts && !sample_is_discarded(sample) &&
            (!first || sample->order < first->order))
            first = sample;
    return first;
}

/* A tuning that `run` measured first, or whose measure an observer gives, stands at its median.
 * One from another run than the best's is brought to that run, or drift would pass for its effect.
 */
static double value_seen(const Summary *summary, const Sample *first) {
    MetricId measure = summary->tunings->measure;
    double median = summary->values[measure].median.value;
    const Summary *best = summary->tunings->best;
    if (best && first->run != samples_main_run(&best->result->samples)) {
        Estimate ratio = summaries_quotient(summary, measure, best, measure, (Scatter){0}).estimate;
        if (estimate_exists(ratio))
            return ratio.value * best->values[measure].median.value;
    }
    bool has_own = first->role == ROLE_SEARCH && isfinite(first->values[measure]);
    return has_own && !isnan(median) ? first->values[measure] : median;
}

static int by_order_tried(const void *a, const void *b) {
    uint32_t left = ((const TriedTuning *)a)->order, right = ((const TriedTuning *)b)->order;
    return (left > right) - (left < right);
}

SearchStory search_story(Arena *arena, const VariantSummary *tunings) {
    SearchStory story = {.tunings = tunings};
    LIST_EACH (summary, tunings->cases) {
        const CaseResult *result = summary->result;
        const Sample *first = first_try(&result->extras, first_try(&result->samples, NULL));
        if (!first || (result->stale && tunings->best && !tunings->best->result->stale))
            continue;
        double value = value_seen(summary, first);
        list_push(arena, &story.tried, (TriedTuning){summary, first->order, value});
        if (result->status == STATUS_WRONG)
            story.wrong++;
        else if (result->status == STATUS_SKIPPED && string_starts_with(result->reason, CUT_SHORT))
            story.cut_short++;
        else if (result->status == STATUS_SKIPPED)
            story.skipped++;
        else if (isnan(value))
            story.failed++;
        else
            story.good++;
    }
    if (story.tried.count)
        qsort(story.tried.items, story.tried.count, sizeof(TriedTuning), by_order_tried);
    return story;
}

/* A search does not try an axis's values evenly, so averages by value would credit one axis with
 * the effect of another. Instead the model is asked how a trial's score would move if one axis
 * alone changed. That also finds an axis that matters only together with another. */
static double mean_squared_change(const SearchSpace *space, const Surrogate *model, size_t axis,
                                  size_t *changed) {
    Random random = {0};
    double sum = 0;
    for (size_t i = 0; i < CHANGES_PER_AXIS; i++) {
        const size_t *tuning = surrogate_ranked(model, i % surrogate_trial_count(model));
        tuning_copy(space, changed, tuning);
        changed[axis] = random_below(&random, space->axes[axis].size);
        double change = surrogate_score(model, changed) - surrogate_score(model, tuning);
        sum += change * change;
    }
    return sum / CHANGES_PER_AXIS;
}

/* Effects on time multiply, so the model is of the costs' logarithms. A cost is negative where
 * higher values are better. */
static const Surrogate *model_of(Arena *arena, const SearchSpace *space, const Trial *trials,
                                 size_t count) {
    LIST(Trial) logarithms = {0};
    for (const Trial *trial = trials; trial < trials + count; trial++) {
        double logarithm = trial->cost < 0 ? -log(-trial->cost) : log(trial->cost);
        if (isfinite(logarithm))
            list_push(arena, &logarithms, (Trial){trial->tuning, .cost = logarithm});
    }
    if (logarithms.count < 2)
        return NULL;
    Surrogate *model = surrogate_new(arena, space, SCORE_BY_COST);
    for (size_t step = 0; step < LEARNING_STEPS; step++) {
        surrogate_fit(model, logarithms.items, logarithms.count);
        surrogate_learn(model);
    }
    surrogate_fit(model, logarithms.items, logarithms.count);
    return model;
}

void influence_of_axes(const SearchSpace *space, const Trial *trials, size_t count,
                       double *shares) {
    Arena arena SCOPED(arena_release) = {0};
    const Surrogate *model = model_of(&arena, space, trials, count);
    size_t *changed = arena_array(&arena, space->axis_count, sizeof *changed);
    double total = 0;
    for (size_t axis = 0; axis < space->axis_count; axis++) {
        shares[axis] = model ? mean_squared_change(space, model, axis, changed) : 0;
        total += shares[axis];
    }
    for (size_t axis = 0; axis < space->axis_count; axis++)
        shares[axis] = total > 1e-9 ? shares[axis] / total : 0;
}

static int by_share(const void *a, const void *b) {
    const Influence *left = a, *right = b;
    if (left->share != right->share)
        return left->share > right->share ? -1 : 1;
    return (left->axis > right->axis) - (left->axis < right->axis);
}

/* `axes` has the position in the sweep of each of the space's `count` axes. */
static Trial trial_of(Arena *arena, const TriedTuning *tried, const size_t *axes, size_t count) {
    const Summary *summary = tried->summary;
    size_t *tuning = arena_array(arena, count, sizeof *tuning);
    for (size_t i = 0; i < count; i++)
        tuning[i] = summary->sweep_case->values[axes[i]]->position;
    bool higher = summary->sweep->metrics.items[summary->tunings->measure].higher_is_better;
    return (Trial){tuning, .cost = higher ? -tried->value : tried->value};
}

Influences search_influences(Arena *arena, const SearchStory *story) {
    const Summary *first = story->tunings->cases.items;
    const Sweep *sweep = first->sweep;
    uint32_t varied = 0;
    LIST_EACH (tried, story->tried)
        varied |= axes_that_differ(sweep, first->sweep_case, tried->summary->sweep_case);
    SearchAxis search_axes[MAX_AXES];
    SearchSpace space = {.axes = search_axes};
    size_t axes[MAX_AXES];
    for (size_t axis = 0; axis < sweep->axes.count; axis++) {
        if (!set_has(varied & axes_of_tuning(sweep), axis))
            continue;
        axes[space.axis_count] = axis;
        search_axes[space.axis_count++] = search_axis_of(arena, &sweep->axes.items[axis].values);
    }
    Influences influences = {0};
    if (space.axis_count < 2 || story->good < LEAST_TRIES_PER_AXIS * space.axis_count)
        return influences;
    LIST(Trial) trials = {0};
    LIST_EACH (tried, story->tried)
        list_push(arena, &trials, trial_of(arena, tried, axes, space.axis_count));
    double shares[MAX_AXES];
    influence_of_axes(&space, trials.items, trials.count, shares);
    for (size_t i = 0; i < space.axis_count; i++)
        if (shares[i] > 0)
            list_push(arena, &influences, (Influence){axes[i], shares[i]});
    if (influences.count)
        qsort(influences.items, influences.count, sizeof(Influence), by_share);
    return influences;
}
