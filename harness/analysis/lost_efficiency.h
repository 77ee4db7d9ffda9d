/* Splits the efficiency that a parallel program loses into its causes.
 *
 * P threads for T seconds are P × T thread-seconds, and each of those goes one of the ways below.
 * Perfect scaling would keep them all as they are in the curve's reference. The loss that the timed
 * samples show is shared out by how much each has grown in the observed ones. */
#pragma once

#include "analysis/summary.h"

typedef enum {
    LOSS_SERIAL,         /* idle while its rank works outside any team, or in a single block */
    LOSS_IMBALANCE,      /* idle because a team-mate has more to do */
    LOSS_WAITING,        /* otherwise held up in a team */
    LOSS_SLOWER_WORK,    /* working */
    LOSS_RANK_IMBALANCE, /* its rank is in MPI because another has more to do */
    LOSS_COMMUNICATION,  /* its rank is in MPI for as long as even the busiest is */
    LOSS_START_UP,       /* up to the end of MPI_Init, and from MPI_Finalize on */
    LOSS_UNSEEN,         /* the observers cannot tell */
    LOSS_CAUSES
} LossCause;

/* One sample, in seconds summed over its threads. Together they are P × T. */
typedef struct {
    double by_cause[LOSS_CAUSES];
} ThreadSeconds;

/* The shares are never negative. They add up to 1 - efficiency, or to 0 if that is above 1. */
typedef struct {
    double efficiency, observed_efficiency;
    double lost[LOSS_CAUSES];
} Losses;

/* `work_ratio` is how many times more work `point` has than `first`: 1 in strong scaling.
 * `efficiency` is that of the timed samples. */
Losses losses_between(ThreadSeconds first, ThreadSeconds point, double work_ratio,
                      double efficiency);
LossCause losses_largest(const Losses *losses);

typedef struct {
    const Summary *summary;
    Losses losses;
    unsigned causes;        /* the set of those that the observers can see in this case */
    const char *why_unseen; /* the likeliest reason for LOSS_UNSEEN */
    double lock_share;      /* the part of the waiting that is for locks */
    bool waits_for_starts;  /* starting and joining its regions could account for the waiting */
    bool is_of_ranks;       /* its slower work may be work that the ranks repeat */
    bool had_load;          /* other work disturbed its samples or the reference's */
} LossPoint;

typedef struct {
    MetricId timer;  /* the time that is ranked */
    const char *gap; /* why the curve has no points although it was observed, or NULL */
    LIST(LossPoint) points;
} LossCurve;

/* The points of the curve that the `openmp` or `mpi` observer followed, each from its median sample
 * and held against the curve's reference, as in the scaling table. */
LossCurve curve_losses(Arena *arena, const Sweep *sweep, const Curve *curve);
/* The measure, or for one such as a rate a time that scales as it does; else NO_METRIC. */
MetricId timer_scaling_as(const Summary *first, const Summary *last, MetricId measure);
/* Whether it is surely low enough to want explaining. */
bool efficiency_is_poor(Estimate efficiency);
/* The point at which the curve's scaling is worth explaining: the last that has a CPU for each
 * thread, or else the very last. NULL if neither loses much to one cause. */
const LossPoint *losses_notable_point(const LossCurve *curve);
