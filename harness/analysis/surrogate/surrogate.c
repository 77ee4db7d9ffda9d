/* A Gaussian process over the tunings.
 *
 * A score by rank is mostly -log((rank + 0.5) / n), so a failure or a tuning that is a hundred
 * times slower is merely last. The rest is its speed as a share of the best's, which tells a near
 * tie from a wide gap.
 *
 * Two tunings correlate by exp(-sum of weight * difference) over their traits. With K the matrix
 * of those correlations plus noise on its diagonal, and k a new tuning's correlations, the score
 * is expected at mean + k K^-1 (scores - mean), with a variance in proportion to 1 - k K^-1 k.
 * K is kept as its Cholesky factor L.
 *
 * Vectors are floats, padded with zeros to whole blocks, which the compiler turns into SIMD. */
#include "analysis/surrogate/surrogate.h"

#include "analysis/surrogate/traits.h"

#include <math.h>
#include <string.h>

enum { BLOCK = 8, MOST_FITTED = 25 * BLOCK, CAPACITY = MOST_FITTED + SURROGATE_MOST_PENDING };
typedef float Vector[CAPACITY];

/* Weights and noise have log-normal priors, with these deviations. */
static const double WEIGHT_SPREAD = 1, NOISE_SPREAD = 1.5;
static const double USUAL_NOISE = 0.02, LEAST_NOISE = 0.001, LARGEST_STEP = 0.3;
static const double RANK_WEIGHT = 0.6, SPEED_WEIGHT = 1.2;
static const double HANDICAP = 15;
/* Early on, each pending tuning raises the score to beat by this, which spreads a batch out. */
static const double EARLY_RISE = 0.05;
enum { EARLY_TRIALS = 60 };
/* A failure says less of its neighbours than a time does: the best tuning often lies right beside
 * one that overflows a limit. */
static const float FAILURE_NOISE = 0.5f;

struct Surrogate {
    Scoring scoring;
    Traits traits;
    double *weights, noise; /* what is learnt */

    float *fitted_weights; /* as they were at the fit, which predictions must agree with */
    size_t count, pending; /* the rows of the pending tunings follow those of the trials */
    double best_score;
    const size_t *tunings[CAPACITY];
    Trial ranked[CAPACITY]; /* the cost here is the expected score, negated */
    Vector *levels;         /* for each trait, its level in each trial */
    Vector scores, extra_noise, coefficients;
    Vector correlations[CAPACITY], factor[CAPACITY], inverse_factor[CAPACITY];
    double mean, variance;
};

Surrogate *surrogate_new(Arena *arena, const SearchSpace *space, Scoring scoring) {
    Surrogate *model = arena_new(arena, Surrogate);
    model->scoring = scoring;
    model->traits = traits_of(arena, space);
    model->weights = arena_array(arena, model->traits.count, sizeof *model->weights);
    model->fitted_weights = arena_array(arena, model->traits.count, sizeof(float));
    model->levels = arena_array(arena, model->traits.count, sizeof *model->levels);
    for (size_t t = 0; t < model->traits.count; t++)
        model->weights[t] = model->traits.items[t].usual_weight;
    model->noise = USUAL_NOISE;
    return model;
}

/* One of the two must be zero from `count` to the end of that block. */
static float dot(const float *a, const float *b, size_t count) {
    float sums[BLOCK] = {0}, total = 0;
    for (size_t start = 0; start < count; start += BLOCK)
#pragma GCC unroll 8
        for (size_t i = 0; i < BLOCK; i++)
            sums[i] += a[start + i] * b[start + i];
    for (size_t i = 0; i < BLOCK; i++)
        total += sums[i];
    return total;
}

static void add_differences(float *restrict sums, const float *restrict levels, float level,
                            float weight, size_t count) {
    for (size_t start = 0; start < count; start += BLOCK)
        for (size_t i = 0; i < BLOCK; i++) {
            float gap = fabsf(levels[start + i] - level);
            sums[start + i] += weight * 0.5f * (gap + 1 - fabsf(gap - 1)); /* min(gap, 1) */
        }
}

/* The tuning's correlations with the first `count` trials. */
static void correlate(const Surrogate *model, const size_t *tuning, size_t count, Vector result) {
    Vector distances = {0};
    for (size_t t = 0; t < model->traits.count; t++) {
        const Trait *trait = &model->traits.items[t];
        add_differences(distances, model->levels[t], trait_level(trait, tuning),
                        model->fitted_weights[t], count);
    }
    memset(result, 0, sizeof(Vector));
    for (size_t i = 0; i < count; i++)
        result[i] = expf(-distances[i]);
}

/* Fills in element `row` of L^-1 b, where the earlier elements are there and the rest are zero. */
static float solve_row(const Surrogate *model, const Vector b, Vector solution, size_t row) {
    const float *factor = model->factor[row];
    return solution[row] = (b[row] - dot(factor, solution, row)) / factor[row];
}

static void solve(const Surrogate *model, const Vector b, size_t count, Vector solution) {
    memset(solution, 0, sizeof(Vector));
    for (size_t row = 0; row < count; row++)
        solve_row(model, b, solution, row);
}

static int compare_latest_first(const void *a, const void *b) {
    const Trial *left = *(const Trial *const *)a, *right = *(const Trial *const *)b;
    return (left < right) - (left > right);
}

/* `place` is from 0 for the best to 1 for the worst. The cost of a rate is negative. */
static float score_by_rank(double place, double cost, double least_cost) {
    double share_of_best = fmax(0, least_cost < 0 ? cost / least_cost : least_cost / cost);
    return (float)(SPEED_WEIGHT * share_of_best - RANK_WEIGHT * log(place));
}

static void take_trials(Surrogate *model, const Trial *trials, size_t count) {
    const Trial **sorted = memory_zeroed(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &trials[i];
    qsort(sorted, count, sizeof *sorted, trial_compare);
    if (count > MOST_FITTED) {
        size_t best = MOST_FITTED / 2;
        qsort(sorted + best, count - best, sizeof *sorted, compare_latest_first);
        qsort(sorted, MOST_FITTED, sizeof *sorted, trial_compare);
        count = MOST_FITTED;
    }
    model->count = count;
    model->pending = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (end = first + 1; end < count && sorted[end]->cost == sorted[first]->cost;)
            end++;
        for (size_t i = first; i < end; i++) { /* Equal costs share their middle rank. */
            model->tunings[i] = sorted[i]->tuning;
            model->extra_noise[i] = isinf(sorted[i]->cost) ? FAILURE_NOISE : 0;
            model->scores[i] = model->scoring == SCORE_BY_COST
                                   ? -(float)sorted[i]->cost
                                   : score_by_rank((double)(first + end) / 2 / (double)count,
                                                   sorted[i]->cost, sorted[0]->cost);
        }
    }
    free(sorted);
}

static double noise_of(const Surrogate *model, size_t trial) {
    return LEAST_NOISE + model->noise + model->extra_noise[trial];
}

/* Adds row i to K and to its factor. */
static void add_row(Surrogate *model, size_t i, const size_t *tuning) {
    for (size_t t = 0; t < model->traits.count; t++) {
        const Trait *trait = &model->traits.items[t];
        model->levels[t][i] = trait_level(trait, tuning);
    }
    float *row = model->factor[i];
    correlate(model, tuning, i, model->correlations[i]);
    solve(model, model->correlations[i], i, row);
    row[i] = (float)sqrt(fmax(0, 1 - dot(row, row, i)) + noise_of(model, i));
}

static void factorise(Surrogate *model) {
    for (size_t t = 0; t < model->traits.count; t++)
        model->fitted_weights[t] = (float)model->weights[t];
    for (size_t i = 0; i < model->count; i++)
        add_row(model, i, model->tunings[i]);
}

/* The mean is by generalised least squares, or the crowd of trials near the best would raise it. */
static void find_coefficients(Surrogate *model) {
    size_t count = model->count;
    Vector ones = {0}, solved_ones;
    float *solved = model->coefficients;
    for (size_t i = 0; i < count; i++)
        ones[i] = 1;
    solve(model, ones, count, solved_ones);
    solve(model, model->scores, count, solved);
    model->mean = dot(solved_ones, solved, count) / dot(solved_ones, solved_ones, count);
    for (size_t i = 0; i < count; i++)
        solved[i] -= (float)model->mean * solved_ones[i];
    model->variance = fmax(dot(solved, solved, count) / (double)count, 1e-9);
    for (size_t i = count; i-- > 0;) {
        solved[i] /= model->factor[i][i];
        for (size_t j = 0; j < i; j++)
            solved[j] -= solved[i] * model->factor[i][j];
    }
}

/* The trials are nearly in order already, so insertion is quick. */
static void rank_by_expected_score(Surrogate *model) {
    for (size_t i = 0; i < model->count; i++) {
        double score = model->scores[i] - noise_of(model, i) * model->coefficients[i];
        size_t place = i;
        for (; place > 0 && model->ranked[place - 1].cost > -score; place--)
            model->ranked[place] = model->ranked[place - 1];
        model->ranked[place] = (Trial){model->tunings[i], .cost = -score};
    }
}

void surrogate_fit(Surrogate *model, const Trial *trials, size_t count) {
    take_trials(model, trials, count);
    factorise(model);
    find_coefficients(model);
    rank_by_expected_score(model);
    model->best_score = -model->ranked[0].cost;
}

/* Row i of the result is column i of L^-1, which is zero before element i. */
static void invert_factor(Surrogate *model) {
    for (size_t i = 0; i < model->count; i++) {
        float *column = model->inverse_factor[i];
        size_t skip = i / BLOCK * BLOCK;
        memset(column, 0, sizeof(Vector));
        for (size_t row = i; row < model->count; row++) {
            const float *factor = model->factor[row];
            float known = dot(factor + skip, column + skip, row - skip);
            column[row] = ((row == i ? 1.0f : 0.0f) - known) / factor[row];
        }
    }
}

/* Twice the slope of the log likelihood in element (i, j) of K, for j up to i. */
static double likelihood_slope(const Surrogate *model, size_t i, size_t j) {
    size_t skip = i / BLOCK * BLOCK;
    return model->coefficients[i] * model->coefficients[j] / model->variance -
           dot(model->inverse_factor[i] + skip, model->inverse_factor[j] + skip,
               model->count - skip);
}

/* Moves the logarithm of `value` uphill on likelihood times prior, by a bounded step. */
static double stepped(double value, double slope, double usual, double spread) {
    double uphill = slope * value - log(value / usual) / (spread * spread);
    return value * exp(LARGEST_STEP * uphill / (1 + fabs(uphill)));
}

void surrogate_learn(Surrogate *model) {
    invert_factor(model);
    double *slopes = memory_zeroed(model->traits.count, sizeof *slopes), noise_slope = 0;
    for (size_t i = 0; i < model->count; i++) {
        Vector by_distance = {0};
        for (size_t j = 0; j < i; j++)
            by_distance[j] = -(float)likelihood_slope(model, i, j) * model->correlations[i][j];
        for (size_t t = 0; t < model->traits.count; t++) {
            Vector differences = {0};
            add_differences(differences, model->levels[t], model->levels[t][i], 1, i);
            slopes[t] += dot(by_distance, differences, i);
        }
        noise_slope += likelihood_slope(model, i, i) / 2;
    }
    for (size_t t = 0; t < model->traits.count; t++)
        model->weights[t] = stepped(model->weights[t], slopes[t],
                                    model->traits.items[t].usual_weight, WEIGHT_SPREAD);
    model->noise = stepped(model->noise, noise_slope, USUAL_NOISE, NOISE_SPREAD);
    free(slopes);
}

size_t surrogate_trial_count(const Surrogate *model) {
    return model->count;
}

const size_t *surrogate_ranked(const Surrogate *model, size_t rank) {
    return model->ranked[rank].tuning;
}

double surrogate_score(const Surrogate *model, const size_t *tuning) {
    Vector correlations;
    correlate(model, tuning, model->count, correlations);
    return model->mean + dot(correlations, model->coefficients, model->count);
}

/* A tuning that scores as expected moves no other's expected score, so its coefficient is 0. */
void surrogate_add_pending(Surrogate *model, const size_t *tuning) {
    size_t row = model->count + model->pending++;
    model->best_score = fmax(model->best_score, surrogate_score(model, tuning)) +
                        (model->count < EARLY_TRIALS ? EARLY_RISE : 0);
    model->extra_noise[row] = 0;
    add_row(model, row, tuning);
}

/* The mean of max(0, x) for a normal x. */
static double expected_excess(double mean, double variance) {
    double deviation = sqrt(fmax(variance, 1e-18)), z = mean / deviation;
    return deviation * (z * erfc(-z * M_SQRT1_2) / 2 + exp(-z * z / 2) / sqrt(2 * M_PI));
}

/* Powers of two get the benefit of the doubt, which fades as the trials come to know better. */
static double handicap(const Surrogate *model, const size_t *tuning) {
    double lacking = 0;
    LIST_EACH (trait, model->traits)
        if (trait->preferred)
            lacking += 1 - trait_level(trait, tuning);
    return lacking * HANDICAP / (double)model->count;
}

double surrogate_expected_gain(const Surrogate *model, const size_t *tuning, double to_beat) {
    Vector correlations, solved = {0};
    size_t rows = model->count + model->pending;
    correlate(model, tuning, rows, correlations);
    double unexplained = 1;
    double lead = model->mean + dot(correlations, model->coefficients, model->count) -
                  model->best_score - handicap(model, tuning);
    /* Each trial can only lower the variance, and with it the gain. */
    for (size_t row = 0; row < rows; row++) {
        if (row % BLOCK == 0 && expected_excess(lead, unexplained * model->variance) <= to_beat)
            return to_beat;
        double part = solve_row(model, correlations, solved, row);
        unexplained -= part * part;
    }
    return expected_excess(lead, unexplained * model->variance);
}
