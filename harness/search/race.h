/* The race between the leading tunings of a search. They are sampled in interleaved rounds. A
 * leader drops out when it is shown to be no better than the one in front, and the slower half
 * drops out after each heat. The standings are a function of the samples, which are all of one run.
 */
#pragma once

#include "base/memory.h"

enum { RACE_MAX_SAMPLES = 10 }; /* of one leader */
enum { RACE_PLACES = 12 };      /* the most leaders that stay after two samples */

typedef struct {
    size_t trial; /* its index among the trials */
    double costs[RACE_MAX_SAMPLES];
    size_t cost_count;
    bool began_disturbed; /* so its first cost is no ground to drop it */
    bool is_out;          /* it has failed, or dropped out in an earlier run */
} Leader;

/* Until there are samples to rank them, the leaders stand in this order. */
typedef LIST(Leader) Race;

/* A cost of INFINITY puts the trial out for good. One that is no leader is ignored. */
void race_add_sample(Race *race, size_t trial, double cost, bool is_disturbed);
/* Forgets the samples, for the race to go on in another run. Who has dropped out stays out. */
void race_restart(Race *race);

/* The leader to sample next, or NULL if the race is over. */
const Leader *race_next(const Race *race);
/* The leader that is ahead among those that are still racing, or NULL if all are out. */
const Leader *race_favourite(const Race *race);
/* The samples that the race still needs if it is close to the end. */
size_t race_longest(const Race *race);
