#include "analysis/lost_efficiency.h"

#include "analysis/run_links.h"
#include "analysis/scaling.h"
#include "cases/resources.h"
#include "results/metric_samples.h"

/* A program's timer may leave out a short region, such as one that starts the threads. */
static const double SPANNED_SHARE = 0.9;
/* And it may leave out the little that lies between MPI_Init and its start. */
static const double UNTIMED_SHARE = 0.05;
static const double POOR_EFFICIENCY = 0.85, NOTABLE_LOSS = 0.1, LEAST_SHOWN = 0.005;
/* Starting and joining a team takes no longer than this, even with threads that must be woken. */
static const double SLOWEST_REGION_START_S = 1e-4;

static double all_seconds(ThreadSeconds seconds) {
    double sum = 0;
    for (LossCause cause = 0; cause < LOSS_CAUSES; cause++)
        sum += seconds.by_cause[cause];
    return sum;
}

/* A part can shrink, as work does when it comes to fit the caches. The parts that grew then share
 * the loss that is left. If the observed samples scale unlike the timed ones, a cause gets only
 * what it surely took: any of them could hold all the time that only the observed ones spent. */
Losses losses_between(ThreadSeconds first, ThreadSeconds point, double work_ratio,
                      double efficiency) {
    double ideal_s = work_ratio * all_seconds(first), timed_s = ideal_s / efficiency;
    Losses losses = {efficiency, .observed_efficiency = ideal_s / all_seconds(point)};
    double loss = fmax(0, 1 - efficiency), all_growth = 0;
    bool are_alike = fabs(loss - fmax(0, 1 - losses.observed_efficiency)) < NOTABLE_LOSS;
    double excess_s = are_alike ? 0 : fmax(0, all_seconds(point) - timed_s);
    for (LossCause cause = 0; cause < LOSS_CAUSES; cause++) {
        double growth_s = point.by_cause[cause] - work_ratio * first.by_cause[cause];
        losses.lost[cause] = fmax(0, growth_s - excess_s);
        all_growth += losses.lost[cause];
    }
    double explained = all_growth > 0 && are_alike ? loss : fmin(loss, all_growth / timed_s);
    for (LossCause cause = 0; all_growth > 0 && cause < LOSS_CAUSES; cause++)
        losses.lost[cause] *= explained / all_growth;
    losses.lost[LOSS_UNSEEN] += loss - explained;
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
    const Run *run;       /* that took it */
    bool had_load;
} FollowedCase;

typedef LIST(FollowedCase) FollowedCases;

static double observed(const FollowedCase *followed, ObservedId id) {
    return followed->values[observed_id(followed->summary->sweep, id)];
}

static bool threads_are_seen(const FollowedCase *followed) {
    return observed(followed, OBSERVED_IN_TEAMS) > 0;
}

static bool ranks_are_seen(const FollowedCase *followed) {
    return observed(followed, OBSERVED_MPI_SPAN) > 0;
}

static void follow(Arena *arena, const Sweep *sweep, FollowedCases *cases, const Summary *summary) {
    static const ObserverKind kinds[] = {OBSERVER_MPI, OBSERVER_OPENMP};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const Sample *sample = median_seen_by(arena, sweep, summary->result, kinds[i]);
        FollowedCase followed = {summary, sample ? sample->values : NULL,
                                 sample ? sample->run : NULL,
                                 load_disturbed(arena, sweep, summary->result, kinds[i])};
        if (sample && (threads_are_seen(&followed) || ranks_are_seen(&followed))) {
            list_push(arena, cases, followed);
            return;
        }
    }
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
        return "only a time can be split into causes, and none scales as this measure does; try "
               "--measure kernel";
    LIST_EACH (followed, *cases)
        if (threads_are_seen(followed) &&
            !(seconds_by(followed, timer) >= SPANNED_SHARE * observed(followed, OBSERVED_PARALLEL)))
            return "some of its parallel regions lie outside that time, as those of a set-up or a "
                   "verifier do, and the observer cannot tell them from the rest";
    LIST_EACH (followed, *cases)
        if (!(seconds_by(followed, timer) > 0))
            return "its observed samples lack that time";
    return NULL;
}

static Resources resources_of(const FollowedCase *followed) {
    return case_resources(followed->summary->sweep, followed->summary->sweep_case);
}

static bool may_wait_for_ranks(const FollowedCase *followed) {
    Resources wanted = resources_of(followed);
    return variant_has_ranks(followed->summary->sweep_case->variant) &&
           (wanted.ranks > 1 || !wanted.ranks_known);
}

/* What is known of both of two cases, which decides where the rest of their time is put. */
typedef struct {
    MetricId timer;
    bool sees_threads, sees_ranks, ranks_differ;
    LossCause rest; /* for the time that is neither in MPI nor in a team */
} View;

static View view_of(const FollowedCase *first, const FollowedCase *other, MetricId timer) {
    View view = {timer, threads_are_seen(first) && threads_are_seen(other),
                 ranks_are_seen(first) && ranks_are_seen(other),
                 resources_of(first).ranks != resources_of(other).ranks, LOSS_UNSEEN};
    if (view.sees_threads &&
        (view.sees_ranks || !(may_wait_for_ranks(first) || may_wait_for_ranks(other))))
        view.rest = LOSS_SERIAL;
    if (!view.sees_threads && view.sees_ranks &&
        resources_of(first).threads == resources_of(other).threads)
        view.rest = LOSS_SLOWER_WORK;
    return view;
}

/* How much of the time from MPI_Init to MPI_Finalize the timer leaves out, if that is much. */
static double untimed_s(const FollowedCase *followed, MetricId timer) {
    double timed_s = seconds_by(followed, timer);
    double beyond_s = observed(followed, OBSERVED_MPI_SPAN) - timed_s;
    return beyond_s > UNTIMED_SHARE * timed_s ? beyond_s : 0;
}

/* The observer sums over all calls, so as much of their time as could be untimed is not placed. */
static ThreadSeconds seconds_of_ranks(const FollowedCase *followed, MetricId timer,
                                      double threads) {
    double span_s = observed(followed, OBSERVED_MPI_SPAN), timed_s = seconds_by(followed, timer);
    double busiest_s = span_s * observed(followed, OBSERVED_COMM_EFFICIENCY);
    double imbalance_s = busiest_s * (1 - observed(followed, OBSERVED_RANK_BALANCE));
    double communication_s = span_s - busiest_s, waiting_s = imbalance_s + communication_s;
    imbalance_s = fmax(0, imbalance_s - untimed_s(followed, timer));
    communication_s = fmax(0, communication_s - untimed_s(followed, timer));
    return (ThreadSeconds){{[LOSS_RANK_IMBALANCE] = threads * imbalance_s,
                            [LOSS_COMMUNICATION] = threads * communication_s,
                            [LOSS_START_UP] = threads * fmax(0, timed_s - span_s),
                            [LOSS_UNSEEN] = threads * fmax(0, fmin(waiting_s, timed_s) -
                                                                  imbalance_s - communication_s)}};
}

static double waiting_in_teams_s(const FollowedCase *followed) {
    return fmax(0, observed(followed, OBSERVED_IN_TEAMS) - observed(followed, OBSERVED_BUSY) -
                       observed(followed, OBSERVED_IMBALANCE));
}

/* Older records lack it. */
static double idle_beside_single_s(const FollowedCase *followed) {
    return fmax(0, observed(followed, OBSERVED_SINGLE));
}

static double take_away(double *seconds, double most) {
    double taken = fmin(*seconds, most);
    *seconds -= taken;
    return taken;
}

static ThreadSeconds thread_seconds(const FollowedCase *followed, View view, double threads) {
    ThreadSeconds seconds =
        view.sees_ranks ? seconds_of_ranks(followed, view.timer, threads) : (ThreadSeconds){0};
    double *by_cause = seconds.by_cause;
    if (view.sees_threads) {
        by_cause[LOSS_SLOWER_WORK] = observed(followed, OBSERVED_BUSY);
        by_cause[LOSS_IMBALANCE] = observed(followed, OBSERVED_IMBALANCE);
        by_cause[LOSS_WAITING] = waiting_in_teams_s(followed);
    }
    double rest_s = threads * seconds_by(followed, view.timer) - all_seconds(seconds);
    by_cause[view.rest] += fmax(0, rest_s);
    /* Outside the regions one thread of each rank works, so more ranks leave no more of them idle.
     */
    if (view.rest == LOSS_SERIAL && view.ranks_differ)
        by_cause[LOSS_SLOWER_WORK] += take_away(
            &by_cause[LOSS_SERIAL], fmax(0, rest_s) * resources_of(followed).ranks / threads);
    double single_s = view.sees_threads ? idle_beside_single_s(followed) : 0;
    single_s = take_away(&by_cause[LOSS_IMBALANCE], single_s);
    /* Both observers count a call made in a region: as one busy thread, and the others idle. */
    if (rest_s < 0 && view.sees_threads && view.sees_ranks) {
        double twice_s = -rest_s;
        twice_s -= take_away(&by_cause[LOSS_SLOWER_WORK], twice_s / resources_of(followed).threads);
        twice_s -= take_away(&single_s, twice_s);
        twice_s -= take_away(&by_cause[LOSS_IMBALANCE], twice_s);
        take_away(&by_cause[LOSS_WAITING], twice_s);
    }
    by_cause[LOSS_SERIAL] += single_s;
    return seconds;
}

static unsigned causes_in(View view) {
    unsigned of_threads = 1u << LOSS_IMBALANCE | 1u << LOSS_WAITING | 1u << LOSS_SLOWER_WORK;
    unsigned of_ranks = 1u << LOSS_RANK_IMBALANCE | 1u << LOSS_COMMUNICATION | 1u << LOSS_START_UP;
    return (view.sees_threads ? of_threads : 0) | (view.sees_ranks ? of_ranks : 0) |
           1u << view.rest;
}

static const char *why_unseen(const FollowedCase *followed, View view, const Losses *losses) {
    if (losses->efficiency - losses->observed_efficiency >= NOTABLE_LOSS)
        return "its observed samples scale worse than its timed ones, because of the observer or "
               "of other work on the machine";
    if (view.sees_ranks && untimed_s(followed, view.timer) > 0)
        return "its ranks wait in MPI, but the observer cannot tell whether within that time or in "
               "an untimed part such as a set-up";
    if (view.rest != LOSS_UNSEEN)
        return "its observed samples scale better than its timed ones";
    return view.sees_ranks
               ? "the time is lost among the threads of its ranks, which takes the openmp observer "
                 "to see"
               : "its ranks may be waiting for one another, which takes the mpi observer to see";
}

static double mean_team(const FollowedCase *followed) {
    return observed(followed, OBSERVED_IN_TEAMS) / observed(followed, OBSERVED_PARALLEL);
}

static double wait_per_region_s(const FollowedCase *followed) {
    return waiting_in_teams_s(followed) / mean_team(followed) /
           observed(followed, OBSERVED_REGIONS);
}

static LossPoint point_against(const FollowedCase *first, const FollowedCase *followed,
                               MetricId timer) {
    const Summary *summary = followed->summary;
    /* The config need not know of all threads, as when each rank starts a fixed number. */
    double first_threads = fmax(resources_of(first).cpus, round(mean_team(first)));
    double growth = (double)resources_of(followed).cpus / resources_of(first).cpus;
    /* A thread count that was added later may have met a machine of another speed. */
    double work =
        scaling_work_ratio(summary->sweep, summary->sweep_case, first->summary->sweep_case) *
        summary_drift(summary, timer, first->run, followed->run);
    View view = view_of(first, followed, timer);
    Losses losses = losses_between(thread_seconds(first, view, first_threads),
                                   thread_seconds(followed, view, first_threads * growth), work,
                                   summary->efficiency.value);
    /* A lone thread has nobody to start or join, so what it waits for is something else. */
    double wait_s = wait_per_region_s(followed);
    bool waits_alone = first_threads == 1 && wait_per_region_s(first) > wait_s / 2;
    return (LossPoint){
        .summary = summary,
        .losses = losses,
        .causes = causes_in(view) | (unsigned)(losses.lost[LOSS_SERIAL] > 0) << LOSS_SERIAL |
                  (unsigned)(losses.lost[LOSS_UNSEEN] >= LEAST_SHOWN) << LOSS_UNSEEN,
        .why_unseen = why_unseen(followed, view, &losses),
        .had_load = followed->had_load || first->had_load,
        .is_of_ranks = view.ranks_differ || !view.sees_threads,
        .lock_share = observed(followed, OBSERVED_LOCKED_OUT) / waiting_in_teams_s(followed),
        .waits_for_starts = wait_s <= SLOWEST_REGION_START_S && !waits_alone};
}

LossCurve curve_losses(Arena *arena, const Sweep *sweep, const Curve *curve) {
    LossCurve losses = {.timer = curve->measure};
    FollowedCases cases = {0};
    follow(arena, sweep, &cases, curve->reference);
    size_t references = cases.count;
    LIST_EACH (point, curve->points)
        if (*point != curve->reference && estimate_exists((*point)->efficiency))
            follow(arena, sweep, &cases, *point);
    if (cases.count == references)
        return losses;
    MetricId timer = timer_scaling_as(cases.items->summary, cases.items[cases.count - 1].summary,
                                      curve->measure);
    losses.gap = references ? why_not_split(&cases, timer)
                            : "its case with the fewest workers was not observed";
    if (losses.gap)
        return losses;
    losses.timer = timer;
    for (size_t i = curve->points.items[0] != curve->reference; i < cases.count; i++)
        list_push(arena, &losses.points, point_against(cases.items, &cases.items[i], timer));
    return losses;
}

bool efficiency_is_poor(Estimate efficiency) {
    return (estimate_has_interval(efficiency) ? efficiency.hi : efficiency.value) < POOR_EFFICIENCY;
}

static bool is_notable(const LossPoint *point) {
    return efficiency_is_poor(point->summary->efficiency) &&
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
