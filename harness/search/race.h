/* The race between the best tunings of a search. The best single sample is more often a lucky one
 * than the best tuning's, so the leaders are sampled again in interleaved rounds, and the slower
 * half drops out after each heat. What comes next depends only on the samples so far. */
#ifndef SEARCH_RACE_H
#define SEARCH_RACE_H

#include "analysis/surrogate/search_space.h"

enum { RACE_MAX_LEADERS = 12, RACE_MAX_ROUNDS = 9 };

typedef struct {
    size_t trial;                      /* its index among the trials */
    double costs[1 + RACE_MAX_ROUNDS]; /* the search's, then one for each round */
    size_t cost_count;
    bool failed;
} Leader;

typedef struct {
    Leader leaders[RACE_MAX_LEADERS];
    size_t leader_count;
} Race;

/* Picks the leaders. There are none if every trial failed. */
Race race_begin(const Trial *trials, size_t count);
/* A cost of INFINITY puts the trial out of the race for good. Other trials are ignored. */
void race_add_sample(Race *race, size_t trial, double cost);

/* Returns the leader to sample next or, with `*over` set, the winner. NULL means that all failed.
 */
const Leader *race_next(const Race *race, bool *over);
/* The leader that is ahead among those that are still racing, or NULL if all failed. */
const Leader *race_favourite(const Race *race);
/* How many samples the race takes in all, if no leader fails. */
size_t race_length(const Race *race);

/* Whether the samples leave it open that the trial, a leader or not, is as good as the winner. */
bool race_is_tie(const Race *race, const Leader *winner, size_t trial, double search_cost);

#endif
