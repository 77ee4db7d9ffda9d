#include "analysis/lost_efficiency.h"

#include "analysis/scaling.h"
#include "cases/resources.h"
#include "results/metric_samples.h"

/* A program's timer may leave out a short region, such as one that starts the threads. */
static const double SPANNED_SHARE = 0.9;
static const double POOR_EFFICIENCY = 0.85, NOTABLE_LOSS = 0.1;
/* Starting and joining a team takes no longer than this, even with threads that must be woken. */
static const double SLOWEST_REGION_START_S = 1e-4;

static double seconds_of(ThreadSeconds seconds, LossCause cause) {
    switch (cause) {
    case LOSS_SERIAL:
        return fmax(0, seconds.available_s - seconds.in_teams_s);
    case LOSS_IMBALANCE:
        return seconds.imbalance_s;
    case LOSS_WAITING:
        return fmax(0, seconds.in_teams_s - seconds.busy_s - seconds.imbalance_s);
    default:
        return seconds.busy_s;
    }
}

/* A part can shrink, as work does when it comes to fit the caches. The parts that grew then share
 * the loss that is left. */
Losses losses_between(ThreadSeconds first, ThreadSeconds point, double work_ratio) {
    Losses losses = {.efficiency = work_ratio * first.available_s / point.available_s};
    double all_growth = 0;
    for (LossCause cause = 0; cause < LOSS_CAUSES; cause++) {
        losses.lost[cause] =
            fmax(0, seconds_of(point, cause) - work_ratio * seconds_of(first, cause));
        all_growth += losses.lost[cause];
    }
    for (LossCause cause = 0; all_growth > 0 && cause < LOSS_CAUSES; cause++)
        losses.lost[cause] *= fmax(0, 1 - losses.efficiency) / all_growth;
    return losses;
}

LossCause losses_largest(const Losses *losses) {
    LossCause largest = 0;
    for (LossCause cause = 1; cause < LOSS_CAUSES; cause++)
        if (losses->lost[cause] > losses->lost[largest])
            largest = cause;
    return largest;
}

typedef struct {
    const Summary *summary;
    const double *values; /* of its median observed sample */
} FollowedCase;

typedef LIST(FollowedCase) FollowedCases;

static double observed(const FollowedCase *followed, ObservedId id) {
    return followed->values[observed_id(followed->summary->sweep, id)];
}

static FollowedCases followed_cases(Arena *arena, const Sweep *sweep, const Curve *curve) {
    FollowedCases cases = {0};
    LIST_EACH (point, curve->points) {
        const Sample *sample = median_seen_by(arena, sweep, (*point)->result, OBSERVER_OPENMP);
        if (sample && sample->values[observed_id(sweep, OBSERVED_IN_TEAMS)] > 0)
            list_push(arena, &cases, (FollowedCase){*point, sample->values});
    }
    return cases;
}

static double seconds_by(const FollowedCase *followed, MetricId timer) {
    const Summary *summary = followed->summary;
    return followed->values[variant_metric(summary->sweep, summary->sweep_case->variant, timer)];
}

static bool is_elapsed_time(const Sweep *sweep, MetricId id) {
    const Metric *metric = &sweep->metrics.items[id];
    return id == METRIC_WALL || id == METRIC_E2E || id == observed_id(sweep, OBSERVED_PARALLEL) ||
           (metric_is_time(metric) && metric_is_printed(metric) && !metric->higher_is_better);
}

MetricId timer_scaling_as(const Summary *first, const Summary *last, MetricId measure) {
    static const MetricId times[] = {METRIC_KERNEL, METRIC_E2E};
    static const double ALIKE = 0.05;
    if (is_elapsed_time(first->sweep, measure))
        return measure;
    double speedup = summaries_ratio(first, last, measure).value;
    for (size_t i = 0; i < COUNT_OF(times); i++)
        if (fabs(summaries_ratio(first, last, times[i]).value / speedup - 1) <= ALIKE)
            return times[i];
    return NO_METRIC;
}

/* The observer sums over all regions, so the time must have them all within it. */
static const char *why_not_split(const FollowedCases *cases, MetricId timer) {
    if (timer == NO_METRIC)
        return "no time that was observed scales as that does";
    LIST_EACH (followed, *cases)
        if (!(seconds_by(followed, timer) >= SPANNED_SHARE * observed(followed, OBSERVED_PARALLEL)))
            return "some of its parallel regions lie outside that time, as those of a set-up or a "
                   "verifier do, and the observer cannot tell them from the rest";
    return NULL;
}

static double cpus_of(const FollowedCase *followed) {
    return case_resources(followed->summary->sweep, followed->summary->sweep_case).cpus;
}

static ThreadSeconds thread_seconds(const FollowedCase *followed, MetricId timer, double threads) {
    return (ThreadSeconds){.available_s = threads * seconds_by(followed, timer),
                           .in_teams_s = observed(followed, OBSERVED_IN_TEAMS),
                           .busy_s = observed(followed, OBSERVED_BUSY),
                           .imbalance_s = observed(followed, OBSERVED_IMBALANCE)};
}

static double mean_team(const FollowedCase *followed) {
    return observed(followed, OBSERVED_IN_TEAMS) / observed(followed, OBSERVED_PARALLEL);
}

static double wait_per_region_s(const FollowedCase *followed) {
    double waiting_s = seconds_of(thread_seconds(followed, METRIC_E2E, 1), LOSS_WAITING);
    return waiting_s / mean_team(followed) / observed(followed, OBSERVED_REGIONS);
}

static LossPoint point_against(const FollowedCase *first, const FollowedCase *followed,
                               MetricId timer) {
    const Summary *summary = followed->summary;
    /* The config need not know of all threads, as when each rank starts a fixed number. */
    double first_threads = fmax(cpus_of(first), round(mean_team(first)));
    double growth = cpus_of(followed) / cpus_of(first);
    double work =
        scaling_work_ratio(summary->sweep, summary->sweep_case, first->summary->sweep_case);
    ThreadSeconds seconds = thread_seconds(followed, timer, first_threads * growth);
    /* A lone thread has nobody to start or join, so what it waits for is something else. */
    double wait_s = wait_per_region_s(followed);
    bool waits_alone = first_threads == 1 && wait_per_region_s(first) > wait_s / 2;
    return (LossPoint){
        .summary = summary,
        .losses = losses_between(thread_seconds(first, timer, first_threads), seconds, work),
        .lock_share = observed(followed, OBSERVED_LOCKED_OUT) / seconds_of(seconds, LOSS_WAITING),
        .waits_for_starts = wait_s <= SLOWEST_REGION_START_S && !waits_alone,
        .timed_efficiency =
            estimate_scaled(summaries_ratio(first->summary, summary, timer), work / growth)};
}

LossCurve curve_losses(Arena *arena, const Sweep *sweep, const Curve *curve) {
    FollowedCases cases = followed_cases(arena, sweep, curve);
    LossCurve losses = {.timer = curve->measure};
    if (cases.count < 2)
        return losses;
    MetricId timer = timer_scaling_as(cases.items[0].summary, cases.items[cases.count - 1].summary,
                                      curve->measure);
    losses.gap = why_not_split(&cases, timer);
    if (losses.gap)
        return losses;
    losses.timer = timer;
    for (size_t i = 0; i < cases.count; i++)
        list_push(arena, &losses.points, point_against(cases.items, &cases.items[i], losses.timer));
    return losses;
}

bool efficiency_is_poor(Estimate efficiency) {
    return (estimate_has_interval(efficiency) ? efficiency.hi : efficiency.value) < POOR_EFFICIENCY;
}

/* The observed samples are few, so the timed ones must bear out that efficiency is lost. */
static bool is_notable(const LossPoint *point) {
    return efficiency_is_poor(point->timed_efficiency) &&
           point->losses.lost[losses_largest(&point->losses)] >= NOTABLE_LOSS;
}

const LossPoint *losses_notable_point(const LossCurve *curve) {
    const LossPoint *with_room = NULL, *last = NULL;
    LIST_EACH (point, curve->points) {
        last = point;
        with_room = summary_is_oversubscribed(point->summary) ? with_room : point;
    }
    if (with_room && is_notable(with_room))
        return with_room;
    /* Threads that outnumber the CPUs must wait, so such a point would explain nothing. */
    return last && is_notable(last) && losses_largest(&last->losses) != LOSS_WAITING ? last : NULL;
}
