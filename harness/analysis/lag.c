#include "analysis/lag.h"

/* A move counts from this many standard errors, and from this share of the precision. A run looks
 * at every case again and again, and each false alarm costs a slow baseline more samples. */
static const double LEAST_MOVE = 3.2, LEAST_SHARE = 0.5;
/* In logarithms. A smaller move of a few samples' median is mostly slow drift, which is allowed
 * for. */
static const double LEAST_JUMP = 0.1;

/* A case's samples are in the order taken, so those of one run lie together. */
static Samples samples_of_run(const Samples *all, const Run *run) {
    size_t from = 0, count = 0;
    while (from < all->count && all->items[from].run != run)
        from++;
    while (from + count < all->count && all->items[from + count].run == run)
        count++;
    return (Samples){.items = count ? all->items + from : NULL, .count = count};
}

/* The most of its first samples with which `own` is not later than `other` by over a standard
 * deviation of Mann and Whitney's statistic. It is at least one. */
static size_t count_in_step(const Samples *own, const Samples *other) {
    double others = (double)other->count, lateness = 0;
    size_t in_step = 1, before = 0;
    for (size_t taken = 1; taken <= own->count; taken++) {
        while (before < other->count && other->items[before].order < own->items[taken - 1].order)
            before++;
        lateness += 2 * (double)before - others;
        if (lateness <= sqrt((double)taken * others * ((double)taken + others + 1) / 3))
            in_step = taken;
    }
    return in_step;
}

/* The noise is judged by the steps between neighbours, which drift hardly touches. */
static double median_move(const Samples *samples, MetricId metric, size_t kept) {
    Arena arena SCOPED(arena_release) = {0};
    double *logs = arena_array(&arena, samples->count, sizeof *logs), steps = 0;
    for (size_t i = 0; i < samples->count; i++) {
        logs[i] = log(samples->items[i].values[metric]);
        steps += i ? fabs(logs[i] - logs[i - 1]) : 0;
    }
    double count = (double)samples->count, noise = steps / (count - 1) / M_2_SQRTPI;
    double error = noise * sqrt(M_PI / 2 * (1 / (double)kept - 1 / count));
    double first = distribution_of(logs, kept).median.value;
    double move = fabs(distribution_of(logs, samples->count).median.value - first);
    return move > LEAST_MOVE * error ? move : 0;
}

/* The most of its first samples whose middle one is not after the middle one of `other`. */
static size_t count_to_same_middle(const Samples *own, const Samples *other) {
    size_t before = 1;
    while (before < own->count && own->items[before].order < other->items[other->count / 2].order)
        before++;
    return 2 * before - 1;
}

/* If the machine changed abruptly between the two sides' middle samples, the median of those in
 * step may be from after the change already. That of the fewer with the same middle is not. */
static double margin_if_later(const Samples *own, MetricId metric, const Samples *other) {
    size_t kept = count_in_step(own, other);
    if (kept >= own->count)
        return 0;
    /* Then none of its samples shows the machine as the other's median saw it. One or two can be
     * that late by chance. */
    if (MIN(own->count, other->count) >= MIN_SAMPLES_WITH_SCATTER &&
        own->items[0].order > other->items[other->count / 2].order)
        return INFINITY;
    size_t fewer = MIN(kept, count_to_same_middle(own, other));
    double jump = median_move(own, metric, fewer);
    return fmax(median_move(own, metric, kept), jump > LEAST_JUMP ? jump : 0);
}

static bool can_lag(const Summary *summary, MetricId metric) {
    const Distribution *values = &summary->values[metric];
    return values->count && values->sorted[0] > 0 && summary_was_sampled_by_run(summary);
}

Lag summaries_lag(const Summary *a, MetricId a_metric, const Summary *b, MetricId b_metric,
                  const Run *run) {
    if (a == b || !can_lag(a, a_metric) || !can_lag(b, b_metric))
        return (Lag){0};
    Samples first = samples_of_run(&a->samples_by_metric[a_metric], run),
            second = samples_of_run(&b->samples_by_metric[b_metric], run);
    double of_a = margin_if_later(&first, a_metric, &second),
           of_b = margin_if_later(&second, b_metric, &first);
    Lag lag = {of_a > of_b ? b : a, fmax(of_a, of_b)};
    return lag.margin > LEAST_SHARE * a->sweep->sampling.precision ? lag : (Lag){0};
}
