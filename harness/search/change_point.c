/* The model is one step of unknown size at an unknown place, under noise of unknown width and
 * tails. Sizes and noises are summed over on a grid. The revisions that have been compared
 * cut the row into stretches, and within a stretch all places are equally likely. */
#include "search/change_point.h"

#include <math.h>

static const double SIZE_FACTOR = 1.5, LARGEST_SIZE = 3, LEAST_SIZE = 1e-3;
static const double WIDTH_FACTOR = 1.7, LEAST_WIDTH = 3e-3;
static const double FREEDOMS[] = {1, 10};
enum { WIDTHS = 10 };
/* A comparison tells most if it spans half of the probability. One that is this near will do if it
 * spares a build. */
static const double NEAR_HALF = 0.15;

typedef struct {
    double size, prior;
    bool is_loss;
} Hypothesis;

typedef LIST(Hypothesis) Hypotheses;

/* The revisions that have been compared, and the two ends. */
typedef struct {
    LIST(size_t) places;
    size_t *index;  /* by place, its position in `places` */
    double *before; /* by that position, the probability of a loss up to there */
} Cuts;

static Hypotheses list_hypotheses(Arena *arena, double threshold) {
    double least = fmax(LEAST_SIZE, log1p(threshold));
    int sizes = 1 + (int)fmax(0, log(LARGEST_SIZE / least) / log(SIZE_FACTOR));
    Hypotheses all = {0};
    list_push(arena, &all, (Hypothesis){0, 0.35, false});
    list_push(arena, &all, (Hypothesis){least / 2, 0.05, false});
    for (int i = 0; i < sizes; i++) {
        list_push(arena, &all, (Hypothesis){least * pow(SIZE_FACTOR, i), 0.5 / sizes, true});
        list_push(arena, &all, (Hypothesis){-least * pow(SIZE_FACTOR, i), 0.1 / sizes, false});
    }
    return all;
}

static Cuts cuts_of(Arena *arena, size_t count, const Contrasts *contrasts) {
    Cuts cuts = {.index = arena_array(arena, count, sizeof *cuts.index)};
    cuts.index[0] = cuts.index[count - 1] = 1;
    LIST_EACH (contrast, *contrasts)
        cuts.index[contrast->from] = cuts.index[contrast->to] = 1;
    for (size_t place = 0; place < count; place++) {
        if (cuts.index[place]) {
            cuts.index[place] = cuts.places.count;
            list_push(arena, &cuts.places, place);
        }
    }
    cuts.before = arena_array(arena, cuts.places.count, sizeof *cuts.before);
    return cuts;
}

/* Student's t. With few degrees of freedom, one spike cannot outweigh many ordinary comparisons. */
typedef struct {
    double width, freedom;
} Noise;

static Noise noise_at(size_t position) {
    size_t widths = position / COUNT_OF(FREEDOMS);
    return (Noise){LEAST_WIDTH * pow(WIDTH_FACTOR, (double)widths),
                   FREEDOMS[position % COUNT_OF(FREEDOMS)]};
}

/* The logarithm of the density at `miss` over that at 0. */
static double log_falloff(Noise noise, double miss) {
    return -(noise.freedom + 1) / 2 *
           log(1 + miss * miss / (noise.freedom * noise.width * noise.width));
}

/* Fills a row for each hypothesis, with the log of its weight for a step after each cut. */
static void weigh(const Cuts *cuts, const Contrasts *contrasts, const Hypotheses *all, Noise noise,
                  double *rows) {
    size_t stride = cuts->places.count;
    double peak = tgamma((noise.freedom + 1) / 2) / tgamma(noise.freedom / 2) /
                  sqrt(noise.freedom) / noise.width;
    double level = (double)contrasts->count * log(peak);
    LIST_EACH (contrast, *contrasts) {
        double if_level = log_falloff(noise, contrast->loss);
        level += if_level;
        for (size_t i = 0; i < all->count; i++) {
            double gain = log_falloff(noise, contrast->loss - all->items[i].size) - if_level;
            rows[i * stride + cuts->index[contrast->from]] += gain;
            rows[i * stride + cuts->index[contrast->to]] -= gain;
        }
    }
    for (size_t i = 0; i < all->count; i++) {
        double sum = level + log(all->items[i].prior);
        for (size_t cut = 0; cut < stride; cut++)
            rows[i * stride + cut] = sum += rows[i * stride + cut];
    }
}

/* Returns the likeliest width of the noise. */
static double find_probabilities(Arena *arena, Cuts *cuts, const Contrasts *contrasts,
                                 double threshold) {
    Hypotheses all = list_hypotheses(arena, threshold);
    size_t stride = cuts->places.count, block = all.count * stride;
    size_t noises = WIDTHS * COUNT_OF(FREEDOMS), top = 0;
    double *logs = arena_array(arena, noises * block, sizeof *logs), total = 0;
    for (size_t i = 0; i < noises; i++)
        weigh(cuts, contrasts, &all, noise_at(i), &logs[i * block]);
    for (size_t i = 0; i < noises * block; i++)
        top = logs[i] > logs[top] ? i : top;
    for (size_t row = 0; row < noises * all.count; row++) {
        for (size_t cut = 0; cut + 1 < stride; cut++) {
            double weight = exp(logs[row * stride + cut] - logs[top]) *
                            (double)(cuts->places.items[cut + 1] - cuts->places.items[cut]);
            total += weight;
            cuts->before[cut + 1] += all.items[row % all.count].is_loss ? weight : 0;
        }
    }
    for (size_t cut = 1; cut < stride; cut++)
        cuts->before[cut] = cuts->before[cut - 1] + cuts->before[cut] / total;
    return noise_at(top / block).width;
}

/* Improves the proposal with the best partner among the cuts, for a place that has this
 * probability before it. `*miss` is how far from a half the proposal spans. */
static void try_partners(const Cuts *cuts, size_t place, double before, Proposal *best,
                         double *miss) {
    for (size_t i = 0; i < cuts->places.count; i++) {
        size_t other = cuts->places.items[i];
        double own = fabs(fabs(cuts->before[i] - before) - 0.5);
        if (other != place && own < *miss) {
            *miss = own;
            best->from = MIN(place, other);
            best->to = MAX(place, other);
        }
    }
}

Proposal change_point_propose(size_t count, const Contrasts *contrasts, double threshold) {
    Arena arena SCOPED(arena_release) = {0};
    Cuts cuts = cuts_of(&arena, count, contrasts);
    double noise = find_probabilities(&arena, &cuts, contrasts, threshold);
    Proposal best = {cuts.before[cuts.places.count - 1], noise, 0, count - 1};
    if (best.chance <= 0.5 + NEAR_HALF)
        return best;
    size_t middle = 1;
    while (cuts.before[middle] < best.chance / 2)
        middle++;
    size_t from = cuts.places.items[middle - 1], length = cuts.places.items[middle] - from;
    double within = cuts.before[middle] - cuts.before[middle - 1], miss = INFINITY;
    if (length == 1 && within > 0.5 - NEAR_HALF)
        return (Proposal){best.chance, noise, from, from + 1};
    for (size_t i = 0; i < cuts.places.count; i++)
        try_partners(&cuts, cuts.places.items[i], cuts.before[i], &best, &miss);
    if (length == 1 || miss <= NEAR_HALF)
        return best;
    double steps = round((best.chance / 2 - cuts.before[middle - 1]) / within * (double)length);
    steps = fmin(fmax(steps, 1), (double)length - 1);
    try_partners(&cuts, from + (size_t)steps,
                 cuts.before[middle - 1] + within * steps / (double)length, &best, &miss);
    return best;
}
