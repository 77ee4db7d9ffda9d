#include "analysis/lost_efficiency.h"

#include "analysis/scaling.h"
#include "cases/resources.h"
#include "results/metric_samples.h"

/* A program's timer may leave out a short region, such as one that starts the threads. */
static const double SPANNED_SHARE = 0.9;
static const double POOR_EFFICIENCY = 0.85, NOTABLE_LOSS = 0.1;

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

/* A kernel time that is itself the time in regions would hide the serial part. */
static MetricId choose_timer(const FollowedCases *cases) {
    LIST_EACH (followed, *cases)
        if (followed->summary->sweep_case->variant->kernel_from ||
            !(followed->values[METRIC_KERNEL] >=
              SPANNED_SHARE * observed(followed, OBSERVED_PARALLEL)))
            return METRIC_E2E;
    return METRIC_KERNEL;
}

static double cpus_of(const FollowedCase *followed) {
    return case_resources(followed->summary->sweep, followed->summary->sweep_case).cpus;
}

static ThreadSeconds thread_seconds(const FollowedCase *followed, MetricId timer, double threads) {
    return (ThreadSeconds){.available_s = threads * followed->values[timer],
                           .in_teams_s = observed(followed, OBSERVED_IN_TEAMS),
                           .busy_s = observed(followed, OBSERVED_BUSY),
                           .imbalance_s = observed(followed, OBSERVED_IMBALANCE)};
}

static LossPoint point_against(const FollowedCase *first, const FollowedCase *followed,
                               MetricId timer) {
    const Summary *summary = followed->summary;
    /* The config need not know of all threads, as when each rank starts a fixed number. */
    double mean_team = observed(first, OBSERVED_IN_TEAMS) / observed(first, OBSERVED_PARALLEL);
    double first_threads = fmax(cpus_of(first), round(mean_team));
    double growth = cpus_of(followed) / cpus_of(first);
    double work =
        scaling_work_ratio(summary->sweep, summary->sweep_case, first->summary->sweep_case);
    ThreadSeconds seconds = thread_seconds(followed, timer, first_threads * growth);
    return (LossPoint){
        .summary = summary,
        .losses = losses_between(thread_seconds(first, timer, first_threads), seconds, work),
        .lock_share = observed(followed, OBSERVED_LOCKED_OUT) / seconds_of(seconds, LOSS_WAITING),
        .timed_efficiency =
            estimate_scaled(summaries_ratio(first->summary, summary, timer), work / growth)};
}

LossCurve curve_losses(Arena *arena, const Sweep *sweep, const Curve *curve) {
    FollowedCases cases = followed_cases(arena, sweep, curve);
    LossCurve losses = {.timer = choose_timer(&cases)};
    for (size_t i = 0; cases.count > 1 && i < cases.count; i++)
        list_push(arena, &losses.points, point_against(cases.items, &cases.items[i], losses.timer));
    return losses;
}

/* The observed samples are few, so the timed ones must bear out that efficiency is lost. */
static bool is_notable(const LossPoint *point) {
    Estimate timed = point->timed_efficiency;
    return (estimate_has_interval(timed) ? timed.hi : timed.value) < POOR_EFFICIENCY &&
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
