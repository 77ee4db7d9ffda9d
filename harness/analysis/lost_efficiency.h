/* Splits the efficiency that a parallel program loses into its causes.
 *
 * P threads for T seconds are P × T thread-seconds, and each of those goes one of four ways:
 * outside any team, idle because a team-mate has more to do, otherwise held up, or working. Perfect
 * scaling would keep all four as they are with the fewest threads. What each has grown by, as a
 * share of P × T, is the efficiency that it costs. */
#pragma once

#include "analysis/summary.h"

typedef enum { LOSS_SERIAL, LOSS_IMBALANCE, LOSS_WAITING, LOSS_SLOWER_WORK, LOSS_CAUSES } LossCause;

/* One sample, in seconds summed over its threads. */
typedef struct {
    double available_s; /* P × T */
    double in_teams_s, busy_s, imbalance_s;
} ThreadSeconds;

/* The shares are never negative. They add up to 1 - efficiency, or to 0 if that is above 1. */
typedef struct {
    double efficiency;
    double lost[LOSS_CAUSES];
} Losses;

/* `work_ratio` is how many times more work `point` has than `first`: 1 in strong scaling. */
Losses losses_between(ThreadSeconds first, ThreadSeconds point, double work_ratio);
LossCause losses_largest(const Losses *losses);

typedef struct {
    const Summary *summary;
    Losses losses;
    double lock_share;         /* the part of the waiting that is for locks */
    bool waits_for_starts;     /* starting and joining its regions could account for the waiting */
    Estimate timed_efficiency; /* the same efficiency, from the samples that were not observed */
} LossPoint;

typedef struct {
    MetricId timer;  /* the time that is ranked */
    const char *gap; /* why the curve has no points although it was observed, or NULL */
    LIST(LossPoint) points;
} LossCurve;

/* The points of the curve that the `openmp` observer followed, each from its median sample and held
 * against the first of them. There are none unless there are two. */
LossCurve curve_losses(Arena *arena, const Sweep *sweep, const Curve *curve);
/* The measure, or for one such as a rate a time that scales as it does; else NO_METRIC. */
MetricId timer_scaling_as(const Summary *first, const Summary *last, MetricId measure);
/* Whether it is surely low enough to want explaining. */
bool efficiency_is_poor(Estimate efficiency);
/* The point at which the curve's scaling is worth explaining: the last that has a CPU for each
 * thread, or else the very last. NULL if neither loses much to one cause. */
const LossPoint *losses_notable_point(const LossCurve *curve);
