/* The tuning of one variant on one problem, as a function of its samples: which tuning to measure
 * next and why, and what has been found. It starts no process and reads no clock.
 *
 * 1. The search tries distinct tunings, with one sample each.
 * 2. The best single sample is more often a lucky one than the best tuning's. So the leaders race.
 *
 * No winner is ever declared. Adding the stored samples in their order puts a new tuner where the
 * old one was, and a new tuning reopens the race. */
#pragma once

#include "search/race.h"
#include "search/search.h"

typedef LIST(size_t *) Tunings;

typedef enum { STAGE_SEARCH, STAGE_RACE, STAGE_DONE } TunerStage;

typedef struct {
    /* The caller sets these and zeroes the rest. */
    Arena *arena;
    const SearchSpace *space;
    uint64_t seed;
    size_t max_trials;
    size_t batch_size; /* the most tunings to choose at once, so that they are built together */

    LIST(Trial) trials;
    HashIndex trial_numbers; /* from a tuning's hash to its index among the trials */
    LIST(size_t) run_ends;   /* the number of trials when each earlier run ended */
    Search *search; /* it has an arena of its own, which is given back when the search ends */
    Arena search_arena;
    Tunings batch;
    bool exhausted; /* the search found nothing to try beyond the batch */
    bool racing;
    bool race_was_ended; /* for lack of time, so the favourite has won */
    Race race;
    size_t last_winner, beaten; /* of the last race that was finished, and the trials until then */
} Tuner;

typedef struct {
    TunerStage stage;
    const size_t *tuning; /* when done, the winner, or NULL if no tuning worked */
} TunerStep;

TunerStep tuner_next(Tuner *tuner);
/* Chooses the batch that will follow the first trial, whose result has no say in it. Call it only
 * before that trial. */
void tuner_choose_ahead(Tuner *tuner, const size_t *first_tuning);
/* A failure or a wrong answer costs INFINITY, and that tuning can then never win. A second search
 * sample of a tuning is ignored. */
void tuner_add_sample(Tuner *tuner, TunerStage stage, const size_t *tuning, double cost,
                      bool is_disturbed);
/* The samples from here on are of another run, and are never ranked against the earlier ones. */
void tuner_change_run(Tuner *tuner);

/* No more tunings will be tried. */
void tuner_end_search(Tuner *tuner);
/* Makes the favourite the winner, for when time runs short. */
void tuner_end_race(Tuner *tuner);

/* The trial of this tuning, or NULL. */
const Trial *tuner_find(const Tuner *tuner, const size_t *tuning);
/* The winner or else the best so far; NULL if no tuning has worked. */
const Trial *tuner_favourite(const Tuner *tuner);
/* How many samples a race would take if the search ended now. */
size_t tuner_race_length(const Tuner *tuner);

/* Forgets every sample, and keeps what the caller has set. */
void tuner_release(Tuner *tuner);
