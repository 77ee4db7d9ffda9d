#include "analysis/steps.h"

#include "analysis/analysis.h"
#include "cases/cases.h"
#include "model/observed.h"
#include "model/revision.h"

/* Of the lineages without a step, at most this share gets one confirmed. */
static const double FALSE_ALARM_RATE = 0.01;
/* Of the losses of just the threshold, `bisect` says of at most this share that there is none. */
static const double MISS_RATE = 0.05;
/* A step is taken for the whole loss if a few pairs of the ends come this near, in logarithms. */
static const double ALIKE = 0.05;
/* A step may need this many pairs, however few "max_repeats" allows. */
enum { ENOUGH_PAIRS = 30 };

typedef struct {
    const Sample *sample;
    size_t place;
} PlacedSample;

static int by_order_taken(const void *a, const void *b) {
    uint32_t left = ((const PlacedSample *)a)->sample->order;
    uint32_t right = ((const PlacedSample *)b)->sample->order;
    return (left > right) - (left < right);
}

static double value_of(const Lineage *lineage, const Sample *sample) {
    const Variant *variant = lineage->working.items[0]->sweep_case->variant;
    return sample_time(sample, variant_metric(lineage->sweep, variant, lineage->measure));
}

bool lineage_has_measured(const Lineage *lineage, const CaseResult *result) {
    return !result->pending && !(result->stale && lineage->has_current);
}

size_t lineage_most_pairs(const Lineage *lineage) {
    return (size_t)MAX(lineage->sweep->sampling.max_repeats, ENOUGH_PAIRS);
}

static void find_working(Arena *arena, Lineage *lineage) {
    LIST_EACH (result, lineage->all)
        if (!lineage_has_measured(lineage, *result) || (*result)->status == STATUS_OK)
            list_push(arena, &lineage->working, *result);
        else
            list_push(arena, &lineage->passed_over, *result);
}

/* A pair that was taken for another measure may lack the observer that gives this one. */
static bool serves_in_pair(const Sweep *sweep, const CaseResult *result, const Sample *sample) {
    unsigned due = observers_for_role(sweep, result->sweep_case->variant, ROLE_PAIR);
    return sample->role == ROLE_PAIR && sample_counts(sample) &&
           (!due || sample_was_watched(sample, (ObserverKind)__builtin_ctz(due)));
}

static void find_pairs(Arena *arena, Lineage *lineage) {
    LIST(PlacedSample) taken = {0};
    for (size_t place = 0; place < lineage->working.count; place++) {
        const CaseResult *result = lineage->working.items[place];
        if (lineage_has_measured(lineage, result))
            LIST_EACH (sample, result->version->extras)
                if (serves_in_pair(lineage->sweep, result, sample))
                    list_push(arena, &taken, (PlacedSample){sample, place});
    }
    if (taken.count)
        qsort(taken.items, taken.count, sizeof *taken.items, by_order_taken);
    HashIndex tested SCOPED(hash_index_release) = {0};
    for (size_t i = 1; i < taken.count; i++) {
        bool rises = taken.items[i - 1].place < taken.items[i].place;
        PlacedSample from = taken.items[i - rises], to = taken.items[i - !rises];
        if (from.sample->run != to.sample->run || from.sample->round != to.sample->round ||
            from.place == to.place)
            continue;
        list_push(arena, &lineage->pairs,
                  (RevisionPair){from.place, to.place, from.sample, to.sample});
        if (to.place == from.place + 1)
            lineage->places_tested += hash_index_add(&tested, hash_word(0, to.place));
        if (isnan(value_of(lineage, from.sample) + value_of(lineage, to.sample)))
            lineage->measure = METRIC_E2E;
        i++; /* No sample is in two pairs, even if a damaged record has three in a round. */
    }
}

Lineages lineages_of(Arena *arena, const Dataset *dataset) {
    const Sweep *sweep = dataset->sweep;
    int axis = sweep_revision_axis(sweep);
    Lineages lineages = {0};
    HashIndex index SCOPED(hash_index_release) = {0};
    const CaseResult **by_position = arena_array(arena, sweep->cases.count, sizeof(CaseResult *));
    LIST_EACH (result, dataset->cases) {
        const Case *sweep_case = result->sweep_case;
        by_position[sweep_case->position] = result;
        if (!variant_uses(sweep_case->variant, axis))
            continue;
        Hash key = hash_word(values_digest(sweep, sweep_case->values, ~(1u << axis)),
                             sweep_case->variant->position);
        Lineage *lineage = hash_index_get(&index, key);
        if (!lineage) {
            lineage = arena_new(arena, Lineage);
            *lineage =
                (Lineage){sweep, .by_position = by_position, .measure = sweep->measures.items[0]};
            hash_index_set(&index, key, lineage);
            list_push(arena, &lineages, lineage);
        }
        list_push(arena, &lineage->all, result);
        lineage->has_current |= !result->pending && !result->stale;
    }
    LIST_EACH (lineage, lineages) {
        find_working(arena, *lineage);
        find_pairs(arena, *lineage);
    }
    return lineages;
}

static bool higher_is_better(const Lineage *lineage) {
    return lineage->sweep->metrics.items[lineage->measure].higher_is_better;
}

double pair_loss(const Lineage *lineage, const RevisionPair *pair) {
    double change = log(value_of(lineage, pair->after) / value_of(lineage, pair->before));
    return higher_is_better(lineage) ? -change : change;
}

static Distribution side_of(const Lineage *lineage, const CaseResult *result, double *values,
                            size_t count) {
    Distribution side = distribution_of(values, count);
    distribution_set_step(&side, samples_step(&result->version->extras, lineage->measure));
    return side;
}

/* An interval is right once, but pairs are judged after each one. So a step must also win a bet. A
 * lot decides a pair's order, so it falls above or below the true ratio as by a coin's toss,
 * whatever the machine does. The bet stakes on one sign throughout, more where the pair's
 * difference is larger, and is averaged over both signs and over stakes. Such a fair bet reaches
 * odds of N once in N times. */
static double odds_against(Arena *arena, double supposed, const double *quotients, size_t count) {
    static const double stakes[] = {0.2, 0.5, 1.2, 3, 8};
    double *sizes = arena_array(arena, count, sizeof *sizes), sum = 0;
    for (size_t i = 0; i < count; i++)
        sizes[i] = fabs(log(quotients[i] / supposed));
    double typical = distribution_of(sizes, count).median.value;
    size_t bets = 2 * COUNT_OF(stakes);
    for (size_t bet = 0; typical > 0 && bet < bets; bet++) {
        double stake = bet % 2 ? stakes[bet / 2] : -stakes[bet / 2], log_odds = 0;
        for (size_t i = 0; i < count; i++)
            log_odds +=
                log1p(tanh(stake * fmax(-1, fmin(1, log(quotients[i] / supposed) / typical))));
        sum += exp(log_odds);
    }
    return sum / (double)bets;
}

/* The step's odds are against its loss being `supposed`. */
static RevisionStep step_between(const Lineage *lineage, size_t from, size_t to, double supposed) {
    RevisionStep step = {lineage, lineage->working.items[from], lineage->working.items[to],
                         .ratio = NO_RATIO, .loss = NO_ESTIMATE};
    size_t most = step.after->version ? step.after->version->extras.count : 0;
    if (!most)
        return step;
    Arena arena SCOPED(arena_release) = {0};
    double *before = arena_array(&arena, 3 * most, sizeof *before), *after = before + most,
           *quotients = after + most;
    unsigned flags = 0;
    LIST_EACH (pair, lineage->pairs) {
        if (pair->from != from || pair->to != to)
            continue;
        before[step.pairs] = value_of(lineage, pair->before);
        after[step.pairs] = value_of(lineage, pair->after);
        quotients[step.pairs] = after[step.pairs] / before[step.pairs];
        flags |= pair->before->flags | pair->after->flags;
        step.pairs++;
    }
    if (!step.pairs)
        return step;
    step.odds = odds_against(&arena, higher_is_better(lineage) ? 1 / supposed : supposed, quotients,
                             step.pairs);
    Distribution top = side_of(lineage, step.after, after, step.pairs),
                 bottom = side_of(lineage, step.before, before, step.pairs);
    step.ratio = ratio_of_pairs(distribution_of(quotients, step.pairs), &top, &bottom);
    step.ratio.flags = flags | (unsigned)(step.before->stale || step.after->stale)
                                   << FLAG_OLD_VERSION;
    Estimate ratio = step.ratio.estimate;
    step.loss = higher_is_better(lineage) ? ratio_inverse(ratio) : ratio;
    return step;
}

/* It would be confirmed if no other place had been tested, so later tests cannot take that back. */
static bool is_plain(const RevisionStep *step, double threshold) {
    return step->odds * FALSE_ALARM_RATE >= 1 &&
           (ratio_order(step->loss) == ORDER_ABOVE || ratio_order(step->loss) == ORDER_BELOW) &&
           fmax(step->loss.value, 1 / step->loss.value) >= 1 + threshold;
}

static bool is_confirmed(const RevisionStep *step, double threshold) {
    return is_plain(step, threshold) &&
           step->odds * FALSE_ALARM_RATE >= (double)step->lineage->places_tested;
}

/* A commit that does not build says nothing about a crash or a timeout. */
static bool breaks_like(const CaseResult *result, const CaseResult *last) {
    return !result->stale && result->bad_sample && result->status == last->status &&
           result->bad_sample->provisional == last->bad_sample->provisional;
}

RunCount runs_of(const CaseResult *result) {
    RunCount count = {0};
    const Samples *lists[] = {&result->samples, &result->extras};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        LIST_EACH (sample, *lists[i]) {
            count.all++;
            count.failed += sample->status == STATUS_FAILED || sample->status == STATUS_WRONG;
        }
    return count;
}

/* Both revisions may crash or be wrong now and then. So all failures must have fallen on the later
 * one more often than chance would have it, as in Fisher's exact test. A timeout costs too much to
 * repeat. */
static bool may_be_chance(const RevisionStep *step) {
    if (step->after->status == STATUS_TIMEOUT || step->after->bad_sample->provisional)
        return false;
    RunCount before = runs_of(step->before), after = runs_of(step->after);
    double chance = 1;
    for (size_t i = 0; i < after.failed; i++)
        chance *= (double)(after.all - i) / (double)(after.all + before.all - i);
    return chance > FALSE_ALARM_RATE;
}

/* The case that says whether this one's answer is wrong, if the search is for such an answer. */
static const CaseResult *judge_of(const Lineage *lineage, const CaseResult *result,
                                  const CaseResult *last) {
    const Case *baseline = result->sweep_case->answer_baseline;
    bool has_answer = result->status == STATUS_OK || result->status == STATUS_WRONG;
    return last->status == STATUS_WRONG && has_answer && baseline
               ? lineage->by_position[baseline->position]
               : NULL;
}

/* The untried revisions are halved, and then the two that are left run until chance is ruled out.
 */
static Bisection find_break(const Lineage *lineage, const CaseResult *last) {
    RevisionStep step = {lineage, .ratio = NO_RATIO, .loss = NO_ESTIMATE};
    Arena arena SCOPED(arena_release) = {0};
    LIST(const CaseResult *) untried = {0};
    const CaseResult *lacking = NULL;
    LIST_EACH (each, lineage->all) {
        const CaseResult *judge = judge_of(lineage, *each, last);
        if (!lineage_has_measured(lineage, *each)) {
            if (!step.after)
                list_push(&arena, &untried, *each);
        } else if (judge && !lineage_has_measured(lineage, judge)) {
            lacking = judge;
        } else if ((*each)->status == STATUS_OK && (!judge || judge->status == STATUS_OK)) {
            step.before = *each;
            step.after = NULL;
            untried.count = 0;
        } else if (!step.after && breaks_like(*each, last)) {
            step.after = *each;
        }
    }
    Bisection bisection = {step.before && step.after ? BISECT_BROKEN : BISECT_OPEN, .step = step};
    if (bisection.state == BISECT_OPEN)
        bisection.step.before = NULL;
    if (lacking)
        bisection.untried = lacking;
    else if (untried.count)
        bisection.untried = untried.items[step.before ? untried.count / 2 : 0];
    else if (step.before && step.after && may_be_chance(&step))
        bisection.untried = step.after;
    return bisection;
}

static bool is_no_worse_than_first(const Lineage *lineage, size_t place, double threshold) {
    RevisionStep bounded = step_between(lineage, 0, place, 1 + threshold);
    return bounded.odds * MISS_RATE >= 1 && bounded.loss.hi < 1 + threshold;
}

size_t lineage_recovery(const Lineage *lineage, double threshold) {
    size_t good = lineage->working.count - 1;
    while (good > 0 && !is_no_worse_than_first(lineage, good, threshold))
        good--;
    for (size_t to = good; to > 0; to--) {
        RevisionStep step = step_between(lineage, to - 1, to, 1);
        if (is_plain(&step, threshold) && step.loss.value > 1)
            return good;
    }
    return 0;
}

/* A loss is undone if the plain steps after it may have won it back at some later revision. Gains
 * and undone losses go into `cleared`, unless that is NULL. Only steps after the recovery count. */
static RevisionStep largest_lasting_loss(const Lineage *lineage, double threshold, bool *any_undone,
                                         double *cleared) {
    RevisionStep largest = {0};
    double lowest = 1; /* of the later revisions' figures, over that of `to` */
    size_t recovery = lineage_recovery(lineage, threshold);
    if (cleared && recovery)
        cleared[recovery] = log(step_between(lineage, 0, recovery, 1).loss.value);
    for (size_t to = lineage->working.count - 1; to > recovery; to--) {
        RevisionStep step = step_between(lineage, to - 1, to, 1);
        if (!is_plain(&step, threshold))
            continue;
        bool is_undone = step.loss.value > 1 && lowest < 1 && step.loss.lo * lowest < 1 + threshold;
        *any_undone = *any_undone || is_undone;
        if (cleared && (is_undone || step.loss.value < 1))
            cleared[to] = log(step.loss.value);
        else if (!is_undone && is_confirmed(&step, threshold) &&
                 step.loss.value >= fmax(1, largest.loss.value))
            largest = step;
        lowest = fmin(1, lowest * step.loss.lo);
    }
    return largest;
}

double *lineage_cleared_levels(Arena *arena, const Lineage *lineage, double threshold) {
    double *levels = arena_array(arena, lineage->working.count, sizeof *levels);
    largest_lasting_loss(lineage, threshold, &(bool){false}, levels);
    for (size_t i = 1; i < lineage->working.count; i++)
        levels[i] += levels[i - 1];
    return levels;
}

Bisection lineage_bisection(const Lineage *lineage, double threshold) {
    const CaseResult *end = lineage->all.items[lineage->all.count - 1];
    if (end->bad_sample && !end->stale)
        return find_break(lineage, end);
    if (!lineage->has_current)
        return (Bisection){.state = BISECT_OPEN};
    /* A case that is skipped wherever it was tried has nothing to lose. */
    if (lineage->working.count < 2)
        return (Bisection){.state = lineage->working.count && !lineage->working.items[0]->pending
                                        ? BISECT_OPEN
                                        : BISECT_NONE};
    size_t last = lineage->working.count - 1;
    RevisionStep whole = step_between(lineage, 0, last, 1);
    if (is_no_worse_than_first(lineage, last, threshold))
        return (Bisection){BISECT_NONE, whole, .whole = whole};
    bool any_undone = false;
    RevisionStep lasting = largest_lasting_loss(lineage, threshold, &any_undone, NULL);
    if (lasting.pairs) {
        bool is_alike = whole.pairs && fabs(log(whole.loss.value / lasting.loss.value)) < ALIKE;
        bool may_be_mended =
            whole.loss.value < 1 + threshold && whole.pairs < lineage_most_pairs(lineage);
        return (Bisection){BISECT_FOUND, lasting, .whole = whole,
                           .needs_ends =
                               may_be_mended || (!is_alike && !estimate_has_interval(whole.loss))};
    }
    BisectState state =
        is_confirmed(&whole, threshold) && whole.loss.value > 1 ? BISECT_WORSE : BISECT_OPEN;
    return (Bisection){state, whole, .whole = whole,
                       .needs_ends = any_undone && state == BISECT_OPEN};
}

/* One revision's figure is noisy, so a few on each side of a place are asked too. */
enum { WINDOW = 5, LEAST_GAPS_FOR_NOISE = 10 };

/* The logarithm of each revision's figure, with the shifts between runs taken out. It stays level
 * where there is no ratio, or only one of the few samples that `bisect` took. */
static double *levels_of(Arena *arena, const Analysis *analysis, const Lineage *lineage) {
    double *levels = arena_array(arena, lineage->working.count, sizeof *levels);
    for (size_t i = 1; i < lineage->working.count; i++) {
        const Summary *before = analysis_summary(analysis, lineage->working.items[i - 1]),
                      *after = analysis_summary(analysis, lineage->working.items[i]);
        Ratio ratio = summaries_compare(before, after, lineage->measure);
        bool counts = estimate_exists(ratio.estimate) && !set_has(ratio.flags, FLAG_SEARCH_ONLY) &&
                      lineage_has_measured(lineage, before->result) &&
                      lineage_has_measured(lineage, after->result);
        levels[i] = levels[i - 1] + (counts ? log(ratio.estimate.value) : 0);
    }
    return levels;
}

/* The standard deviation of the difference of two neighbours, from the median's size. A short
 * history may be all steps, so it counts as having no noise. */
static double noise_of(Arena *arena, const double *levels, size_t count) {
    static const double DEVIATIONS_PER_MEDIAN = 1.48;
    if (count <= LEAST_GAPS_FOR_NOISE)
        return 0;
    double *sizes = arena_array(arena, count - 1, sizeof *sizes);
    for (size_t i = 1; i < count; i++)
        sizes[i - 1] = fabs(levels[i] - levels[i - 1]);
    return DEVIATIONS_PER_MEDIAN * distribution_of(sizes, count - 1).median.value;
}

static double window_level(const double *levels, size_t from, size_t end) {
    double copy[WINDOW];
    for (size_t i = from; i < end; i++)
        copy[i - from] = levels[i];
    return distribution_of(copy, end - from).median.value;
}

/* The size of the step that there may be just before `at`, or 0. It is either a lasting change of
 * level, or a jump that is plain by itself, as that of a commit which the next one reverts. */
static double suspected_size(const double *levels, size_t count, size_t at, double noise) {
    double least = 0.75 * log1p(STEP_THRESHOLD), jump = levels[at] - levels[at - 1];
    double lasting = window_level(levels, at, MIN(count, at + WINDOW)) -
                     window_level(levels, at - MIN(at, WINDOW), at);
    bool lasts = fabs(lasting) >= fmax(least, 1.25 * noise) && jump / lasting >= 0.25;
    return lasts || fabs(jump) >= fmax(least, 3 * noise) ? fabs(jump) : 0;
}

/* Ruling out half of what was suspected takes far fewer pairs than ruling out the threshold. */
static bool is_dismissed(const RevisionStep *step, double suspected) {
    double bound = fmax(1 + STEP_THRESHOLD, exp(suspected / 2));
    bool is_tied = ratio_order(step->loss) == ORDER_TIED;
    bound = is_tied ? bound : 1 + STEP_THRESHOLD;
    return step->loss.hi < bound && step->loss.lo > 1 / bound;
}

bool sweep_has_history(const Sweep *sweep) {
    int axis = sweep_revision_axis(sweep);
    return axis >= 0 && sweep->axes.items[axis].values.count >= 3;
}

/* A timer that some commit adds must not make the two halves of a history go by two measures. */
static void settle_measure(const Analysis *analysis, Lineage *lineage) {
    LIST_EACH (result, lineage->working)
        if (lineage_has_measured(lineage, *result) &&
            !summary_reports(analysis_summary(analysis, *result), lineage->measure))
            lineage->measure = METRIC_E2E;
}

HistorySteps history_steps(Arena *arena, const Analysis *analysis, const Lineages *lineages) {
    HistorySteps steps = {0};
    LIST_EACH (each, *lineages) {
        settle_measure(analysis, *each);
        size_t count = (*each)->working.count;
        const double *levels = levels_of(arena, analysis, *each);
        double noise = noise_of(arena, levels, count);
        steps.unseen = fmax(steps.unseen, expm1(2 * noise));
        for (size_t at = 1; at < count; at++) {
            RevisionStep step = step_between(*each, at - 1, at, 1);
            double suspected = suspected_size(levels, count, at, noise);
            if (is_confirmed(&step, STEP_THRESHOLD))
                list_push(arena, &steps.confirmed, step);
            else if (suspected > 0 && !is_dismissed(&step, suspected))
                list_push(arena,
                          step.pairs < lineage_most_pairs(*each) ? &steps.open : &steps.undecided,
                          step);
        }
    }
    return steps;
}
