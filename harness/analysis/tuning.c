/* Of many tunings with a sample or two each, some look fastest by luck. So the best is first sought
 * among those with the firmest figures, and it gives way to another only if that is shown to beat
 * it. */
#include "analysis/tuning.h"

#include "analysis/run_links.h"
#include "cases/growth.h"

/* Where no case has two samples to show the noise, a smaller ratio than this may be noise. */
static const double NOISE_WITHOUT_INTERVAL = 1.1;

/* A tuning that is shown to be within this ratio of the best is a tie, however few its samples. */
static const double CLOSE_TIE = 1.03;

/* Few or scattered samples show nothing to be worse. That is no reason to prefer a case whose
 * median is further behind than this. */
static const double FAR_BEHIND = 1.25;

/* What a case's figures rest on, from the weakest up. */
typedef enum { ONE_TRY, RACED, TIMED, FRESH } Evidence;

bool summary_is_fresh(const Summary *summary) {
    const Sample *first = samples_reference(&summary->result->samples);
    return first && role_traits[first->role].fresh;
}

static Evidence evidence_of(const Summary *summary) {
    if (set_has(summary->result->flags, FLAG_SEARCH_ONLY))
        return summary->samples > 1 ? RACED : ONE_TRY;
    return summary_is_fresh(summary) ? FRESH : TIMED;
}

/* Cases with too few samples to know their own noise are judged by that of the whole field. */
typedef struct {
    MetricId measure;
    Scatter scatter;
} Yardstick;

static Yardstick yardstick_of(const SummaryRefs *field, MetricId measure) {
    Yardstick yardstick = {.measure = measure};
    LIST_EACH (summary, *field)
        scatter_add(&yardstick.scatter, summary_without_drift(*summary, measure));
    return yardstick;
}

static Ratio compare(const Summary *a, const Summary *b, Yardstick yardstick) {
    return summaries_compare_with(a, b, yardstick.measure, yardstick.scatter);
}

/* Load may pass, but a case with more threads than CPUs is at a disadvantage by design. */
static int grounds_for_doubt(const Summary *summary) {
    unsigned flags = summary->result->flags;
    return set_has(flags, FLAG_OVERSUBSCRIBED) ? 2 : flags_show_disturbance(flags);
}

/* The lead that a doubtful case needs over a cleaner one of another run. Its flag says that its run
 * was unlike the other, and even controls miss how spare threads win a larger share of a loaded
 * machine. */
static double lead_needed(const Summary *ahead, const Summary *behind, MetricId measure) {
    if (grounds_for_doubt(ahead) <= grounds_for_doubt(behind))
        return 1;
    FootingKind kind = summaries_footing(ahead, measure, behind, measure).kind;
    bool controls_tell =
        kind == FOOTING_LINKED && !set_has(ahead->result->flags, FLAG_OVERSUBSCRIBED);
    return kind == FOOTING_SAME_RUNS || controls_tell ? 1 : 2;
}

static Estimate lag_behind(const Summary *summary, const Summary *other, Yardstick yardstick) {
    return estimate_scaled(compare(summary, other, yardstick).estimate,
                           1 / lead_needed(other, summary, yardstick.measure));
}

static bool is_shown_worse(const Summary *summary, const Summary *other, Yardstick yardstick) {
    Estimate ratio = lag_behind(summary, other, yardstick);
    if (estimate_has_interval(ratio))
        return ratio_order(ratio) == ORDER_ABOVE;
    return estimate_exists(ratio) ? ratio.value > NOISE_WITHOUT_INTERVAL
                                  : summary_is_faster(other, summary, yardstick.measure);
}

static bool may_take_place_of(const Summary *summary, const Summary *other, Yardstick yardstick) {
    return !is_shown_worse(summary, other, yardstick) &&
           !(lag_behind(summary, other, yardstick).value > FAR_BEHIND);
}

const Summary *fastest_clean_case(const SummaryRefs *cases, MetricId measure) {
    const Summary *fastest = NULL;
    LIST_EACH (summary, *cases)
        if (!fastest || summary_is_faster(*summary, fastest, measure))
            fastest = *summary;
    Yardstick yardstick = yardstick_of(cases, measure);
    const Summary *best = fastest;
    LIST_EACH (summary, *cases) {
        int doubt = grounds_for_doubt(*summary), best_doubt = grounds_for_doubt(best);
        if ((doubt < best_doubt ||
             (doubt == best_doubt && summary_is_faster(*summary, best, measure))) &&
            (fastest->result->stale || !(*summary)->result->stale) &&
            may_take_place_of(*summary, fastest, yardstick))
            best = *summary;
    }
    LIST_EACH (summary, *cases)
        if (best != fastest && !may_take_place_of(best, *summary, yardstick))
            best = fastest;
    return best;
}

/* How many times better than its median the case's luckiest sample was, in whatever role. */
static double greatest_luck(const Summary *summary, MetricId measure) {
    bool higher = summary->sweep->metrics.items[measure].higher_is_better;
    double median = summary->values[measure].median.value, luck = 1;
    const Samples *lists[] = {&summary->result->samples, &summary->result->extras};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        LIST_EACH (sample, *lists[i])
            if (sample_counts(sample))
                luck = fmax(luck, pow(sample_time(sample, measure) / median, higher ? 1 : -1));
    return luck;
}

/* A rival with few samples must do better than the leader ever did, and pass a test that allows for
 * the number of rivals, each of which had its chance to be lucky. */
static bool beats_leader(const Summary *rival, const Summary *leader, Yardstick yardstick,
                         double leaders_luck, size_t rivals) {
    Ratio ratio = compare(leader, rival, yardstick);
    if (rival->samples >= MIN_SAMPLES_FOR_INTERVAL || !estimate_exists(ratio.estimate))
        return is_shown_worse(leader, rival, yardstick);
    if (!estimate_has_interval(ratio.estimate))
        return ratio.estimate.value > leaders_luck * NOISE_WITHOUT_INTERVAL;
    return ratio.estimate.value > leaders_luck && ratio_p(&ratio) < 0.05 / (double)rivals;
}

/* Takes the cases with the firmest evidence out of the list, and returns the best of them. */
static const Summary *take_leader(SummaryRefs *cases, MetricId measure) {
    Evidence firmest = ONE_TRY;
    LIST_EACH (summary, *cases)
        firmest = evidence_of(*summary) > firmest ? evidence_of(*summary) : firmest;
    SummaryRefs firm = {0};
    size_t kept = 0;
    LIST_EACH (summary, *cases) {
        if (evidence_of(*summary) == firmest)
            list_push(NULL, &firm, *summary);
        else
            cases->items[kept++] = *summary;
    }
    cases->count = kept;
    const Summary *leader = fastest_clean_case(&firm, measure);
    free(firm.items);
    return leader;
}

/* Keeps the cases that have the measure. The time of an old version of the program says nothing
 * against a tuning of the present one. */
static void keep_contenders(SummaryRefs *cases, MetricId measure) {
    bool any_is_current = false;
    LIST_EACH (summary, *cases)
        any_is_current =
            any_is_current || ((*summary)->values[measure].count && !(*summary)->result->stale);
    size_t kept = 0;
    LIST_EACH (summary, *cases)
        if ((*summary)->values[measure].count && !(any_is_current && (*summary)->result->stale))
            cases->items[kept++] = *summary;
    cases->count = kept;
}

static SummaryRefs contenders(const VariantSummary *tunings, MetricId measure) {
    SummaryRefs cases = {0};
    LIST_EACH (summary, tunings->cases)
        list_push(NULL, &cases, summary);
    keep_contenders(&cases, measure);
    return cases;
}

/* It overwrites the items of the list. */
static const Summary *best_contender(SummaryRefs rivals, MetricId measure) {
    Yardstick yardstick = yardstick_of(&rivals, measure);
    const Summary *leader = NULL;
    while (rivals.count) {
        leader = take_leader(&rivals, measure);
        double luck = greatest_luck(leader, measure);
        size_t kept = 0;
        LIST_EACH (rival, rivals)
            if (beats_leader(*rival, leader, yardstick, luck, rivals.count))
                rivals.items[kept++] = *rival;
        rivals.count = kept;
    }
    return leader;
}

const Summary *variant_fastest(const VariantSummary *tunings, MetricId measure) {
    SummaryRefs rivals = tunings ? contenders(tunings, measure) : (SummaryRefs){0};
    const Summary *best = best_contender(rivals, measure);
    free(rivals.items);
    return best;
}

const Summary *variant_fastest_at(const VariantSummary *tunings, MetricId measure,
                                  const AxisValue *own_size) {
    if (!tunings)
        return NULL;
    SummaryRefs rivals = {0};
    LIST_EACH (summary, tunings->cases)
        if (case_own_size(summary->sweep, summary->sweep_case) == own_size)
            list_push(NULL, &rivals, summary);
    keep_contenders(&rivals, measure);
    const Summary *best = best_contender(rivals, measure);
    free(rivals.items);
    return best;
}

const Summary *best_tuning_among(SummaryRefs cases) {
    const VariantSummary *tunings = cases.items[0]->tunings;
    LIST_EACH (summary, cases)
        if (*summary == tunings->best)
            return *summary;
    keep_contenders(&cases, tunings->measure);
    return best_contender(cases, tunings->measure);
}

static int by_speed(const void *a, const void *b) {
    const Summary *left = *(const Summary *const *)a, *right = *(const Summary *const *)b;
    MetricId measure = left->tunings->measure;
    int order = summary_is_faster(right, left, measure) - summary_is_faster(left, right, measure);
    return order ? order : (left > right) - (left < right);
}

/* A sample or two on a noisy machine cannot be told from anything, and that makes no tie. */
static bool is_tie(const Summary *summary, Estimate ratio) {
    return estimate_has_interval(ratio) &&
           (evidence_of(summary) >= TIMED || summary->samples >= MIN_SAMPLES_FOR_INTERVAL ||
            ratio.hi < CLOSE_TIE);
}

bool may_owe_lag_to_load(bool is_disturbed, double cost, double best) {
    enum { MOST_SLOWING = 10 };
    return is_disturbed && cost <= (best < 0 ? best / MOST_SLOWING : best * MOST_SLOWING);
}

Tuning tuning_of(Arena *arena, const VariantSummary *tunings) {
    Tuning tuning = {0};
    double most = 0;
    SummaryRefs cases = contenders(tunings, tunings->measure);
    Yardstick yardstick = yardstick_of(&cases, tunings->measure);
    LIST_EACH (summary, cases) {
        Ratio comparison = compare(*summary, tunings->best, yardstick);
        Estimate ratio = comparison.estimate;
        const Sweep *sweep = (*summary)->sweep;
        if (!estimate_exists(ratio) || case_own_size(sweep, (*summary)->sweep_case) !=
                                           case_own_size(sweep, tunings->best->sweep_case))
            continue;
        tuning.tunings++;
        if (ratio.value > most) {
            most = ratio.value;
            tuning.worst = *summary;
        }
        if (*summary == tunings->best)
            continue;
        bool is_behind = ratio_order(ratio) == ORDER_ABOVE;
        tuning.may_owe_to_drift |= comparison.unlinked && !is_behind;
        /* The scatter of the other cases says nothing of how much load has slowed a single try. */
        bool is_disturbed_try =
            evidence_of(*summary) == ONE_TRY && flags_show_disturbance((*summary)->result->flags);
        if (!is_behind && is_tie(*summary, ratio))
            list_push(arena, &tuning.ties, *summary);
        else if (!is_behind || may_owe_lag_to_load(is_disturbed_try, ratio.value, 1))
            tuning.unjudged++;
    }
    free(cases.items);
    if (tuning.ties.count)
        qsort(tuning.ties.items, tuning.ties.count, sizeof *tuning.ties.items, by_speed);
    return tuning;
}

uint32_t axes_that_differ(const Sweep *sweep, const Case *a, const Case *b) {
    uint32_t axes = 0;
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        axes |= (uint32_t)(a->values[axis] != b->values[axis]) << axis;
    return axes;
}
