/* The model is one step of unknown size at an unknown place, under noise of unknown width that has
 * heavy tails. Sizes and widths are summed over on a grid. The revisions that have been compared
 * cut the row into stretches, and within a stretch all places are equally likely. */
#include "search/change_point.h"

#include <math.h>

static const double SIZE_FACTOR = 1.5, LARGEST_SIZE = 3, LEAST_SIZE = 1e-3;
static const double WIDTH_FACTOR = 1.6, LEAST_WIDTH = 1e-3;
enum { WIDTHS = 14, TAIL_FREEDOM = 4 };
/* A comparison tells most if it spans half of the probability. One that is this near will do if it
 * spares a build. */
static const double NEAR_HALF = 0.2;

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

/* Student's t, so that one spike cannot outweigh many ordinary comparisons. */
static double log_density(double miss, double width) {
    return -(TAIL_FREEDOM + 1) / 2.0 * log(1 + miss * miss / (TAIL_FREEDOM * width * width));
}

/* Sets logs[i] to the log of the weight of a step in the stretch that begins at cut i. */
static void weigh(const Cuts *cuts, const Contrasts *contrasts, const double *if_level,
                  Hypothesis hypothesis, double width, double *logs) {
    double level = log(hypothesis.prior) - (double)contrasts->count * log(width);
    for (size_t i = 0; i < contrasts->count; i++) {
        const Contrast *contrast = &contrasts->items[i];
        double gain = log_density(contrast->loss - hypothesis.size, width) - if_level[i];
        level += if_level[i];
        logs[cuts->index[contrast->from]] += gain;
        logs[cuts->index[contrast->to]] -= gain;
    }
    for (size_t i = 0; i + 1 < cuts->places.count; i++)
        logs[i] = level += logs[i];
}

static void find_probabilities(Arena *arena, Cuts *cuts, const Contrasts *contrasts,
                               double threshold) {
    Hypotheses all = list_hypotheses(arena, threshold);
    size_t stride = cuts->places.count, rows = WIDTHS * all.count;
    double *logs = arena_array(arena, rows * stride, sizeof *logs), top = -INFINITY, total = 0;
    double *if_level = arena_array(arena, contrasts->count + 1, sizeof *if_level);
    for (size_t row = 0; row < rows; row++) {
        size_t widths = row / all.count, hypothesis = row % all.count;
        double width = LEAST_WIDTH * pow(WIDTH_FACTOR, (double)widths);
        for (size_t i = 0; hypothesis == 0 && i < contrasts->count; i++)
            if_level[i] = log_density(contrasts->items[i].loss, width);
        weigh(cuts, contrasts, if_level, all.items[hypothesis], width, &logs[row * stride]);
        for (size_t i = 0; i + 1 < stride; i++)
            top = fmax(top, logs[row * stride + i]);
    }
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0; i + 1 < stride; i++) {
            double weight = exp(logs[row * stride + i] - top) *
                            (double)(cuts->places.items[i + 1] - cuts->places.items[i]);
            total += weight;
            cuts->before[i + 1] += all.items[row % all.count].is_loss ? weight : 0;
        }
    }
    for (size_t i = 1; i < stride; i++)
        cuts->before[i] = cuts->before[i - 1] + cuts->before[i] / total;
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
    find_probabilities(&arena, &cuts, contrasts, threshold);
    Proposal best = {cuts.before[cuts.places.count - 1], 0, count - 1};
    if (best.chance <= 0.5 + NEAR_HALF)
        return best;
    size_t middle = 1;
    while (cuts.before[middle] < best.chance / 2)
        middle++;
    size_t from = cuts.places.items[middle - 1], length = cuts.places.items[middle] - from;
    double within = cuts.before[middle] - cuts.before[middle - 1], miss = INFINITY;
    if (length == 1 && within > 0.5 - NEAR_HALF)
        return (Proposal){best.chance, from, from + 1};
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
