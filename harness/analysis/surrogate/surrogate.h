/* A model that guesses from the tunings tried how good another is, and how unsure that guess is.
 * It predicts a score, which is higher for a better tuning. docs/tuning.md has the method. */
#pragma once

#include "analysis/surrogate/search_space.h"

typedef struct Surrogate Surrogate;

enum { SURROGATE_MOST_PENDING = 16 };

typedef enum {
    SCORE_BY_RANK, /* for finding the best: most of the scale goes to the few at the top */
    SCORE_BY_COST, /* for describing the whole space; every cost must be finite */
} Scoring;

Surrogate *surrogate_new(Arena *arena, const SearchSpace *space, Scoring scoring) NEVER_NULL;
/* Fits one or more trials, which are in the order they were made and must outlive the fit. Of very
 * many it takes the best and the latest, so that time and memory have a bound. */
void surrogate_fit(Surrogate *model, const Trial *trials, size_t count);
/* Takes one step towards the weights and the noise that best explain the fitted trials. The step
 * shows in the next fit. */
void surrogate_learn(Surrogate *model);
/* Until the next fit, takes it that the tuning will be tried and will score as expected. Little is
 * then to be gained from others like it. */
void surrogate_add_pending(Surrogate *model, const size_t *tuning);

size_t surrogate_trial_count(const Surrogate *model);
/* The fitted tunings from the best down, by the model's view of them, which discounts noise. */
const size_t *surrogate_ranked(const Surrogate *model, size_t rank);
double surrogate_score(const Surrogate *model, const size_t *tuning);
/* By how much the tuning is expected to beat the best score. The work ends early, with a result of
 * at most `to_beat`, once it is clear that the gain is no more than that. */
double surrogate_expected_gain(const Surrogate *model, const size_t *tuning, double to_beat);
