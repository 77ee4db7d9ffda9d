#include "search/race.h"

#include "analysis/ratio.h"

/* The samples that each leader has had when each heat ends. */
static const size_t HEAT_ENDS[] = {3, 6, RACE_MAX_SAMPLES};
/* The best few leaders show the noise, but roughly. So a leader is dropped on its first sample only
 * if it would be beaten with several times that noise. */
enum { ALWAYS_SAMPLED_AGAIN = 4, CAUTION = 3 };
/* A leader that can be better than the favourite by no more than this is not worth more samples. */
static const double TOO_LITTLE_TO_GAIN = 0.005;

/* The leaders that are still racing, the best first. */
typedef LIST(const Leader *) Field;

void race_add_sample(Race *race, size_t trial, double cost, bool is_disturbed) {
    LIST_EACH (leader, *race) {
        if (leader->trial != trial)
            continue;
        if (!leader->cost_count)
            leader->began_disturbed = is_disturbed;
        if (isinf(cost))
            leader->is_out = true;
        else if (leader->cost_count < RACE_MAX_SAMPLES)
            leader->costs[leader->cost_count++] = cost;
    }
}

/* The mean of the first costs without the worst, so that one disturbed sample is harmless. */
static double standing(const Leader *leader, size_t count) {
    double sum = 0, worst = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        sum += leader->costs[i];
        worst = fmax(worst, leader->costs[i]);
    }
    return count > 1 ? (sum - worst) / (double)(count - 1) : sum;
}

static void sort_field(Field *field, size_t count) {
    for (size_t i = 1; i < field->count; i++) {
        const Leader *leader = field->items[i];
        double own = standing(leader, count);
        size_t place = i;
        for (; place > 0 && standing(field->items[place - 1], count) > own; place--)
            field->items[place] = field->items[place - 1];
        field->items[place] = leader;
    }
}

/* A leader's first costs as values that have ratios. A rate's cost is negative, and gives a time.
 */
static Distribution as_times(Arena *arena, const Field *field, size_t place, size_t count) {
    const Leader *leader = field->items[place];
    bool are_rates = field->items[0]->costs[0] < 0;
    double *times = arena_array(arena, count, sizeof *times);
    for (size_t i = 0; i < count; i++)
        times[i] = !are_rates ? leader->costs[i] : leader->costs[i] ? -1 / leader->costs[i] : 0;
    return distribution_of(times, count);
}

/* One disturbed sample can mislead a median of two, so a leader also stays while its luckiest
 * sample is ahead. */
static bool is_beaten(Distribution times, Distribution favourite, Scatter pooled) {
    times.scatter = favourite.scatter = pooled;
    Estimate ratio = estimate_ratio(&times, &favourite);
    return ratio_order(estimate_scaled(ratio, 1 + TOO_LITTLE_TO_GAIN)) == ORDER_ABOVE &&
           times.sorted[0] * (1 + TOO_LITTLE_TO_GAIN) > favourite.median.value;
}

static void drop_the_beaten(Field *field, size_t count) {
    Arena arena SCOPED(arena_release) = {0};
    Distribution *times = arena_array(&arena, field->count, sizeof *times);
    Scatter scatter = {0};
    for (size_t i = 0; i < field->count; i++) {
        times[i] = as_times(&arena, field, i, count);
        scatter_add(&scatter, &times[i]);
    }
    size_t kept = 1;
    for (size_t i = 1; i < field->count; i++)
        if (!is_beaten(times[i], times[0], scatter))
            field->items[kept++] = field->items[i];
    field->count = kept;
}

/* Drops the leaders from this place on, except those that load may have put there. */
static void drop_the_undisturbed(Field *field, size_t first) {
    size_t kept = first;
    for (size_t i = first; i < field->count; i++)
        if (field->items[i]->began_disturbed)
            field->items[kept++] = field->items[i];
    field->count = kept;
}

/* The second round goes from the best down, and shows the noise as it goes. A leader that is beaten
 * even so takes those after it along, since they are slower still. Returns the leader that must
 * give a sample first, if there is one. */
static const Leader *narrow_by_second_samples(Field *field) {
    Arena arena SCOPED(arena_release) = {0};
    Distribution favourite = as_times(&arena, field, 0, 1);
    Scatter scatter = {0};
    for (size_t i = 0; i < field->count; i++) {
        Scatter cautious = {CAUTION * CAUTION * scatter.squares, scatter.freedom};
        if (i >= ALWAYS_SAMPLED_AGAIN &&
            is_beaten(as_times(&arena, field, i, 1), favourite, cautious))
            drop_the_undisturbed(field, i);
        if (i == field->count)
            break;
        if (field->items[i]->cost_count < 2)
            return field->items[i];
        Distribution times = as_times(&arena, field, i, 2);
        scatter_add(&scatter, &times);
    }
    return NULL;
}

static size_t survivors(size_t count) {
    return count > 3 ? (count + 1) / 2 : MIN(count, 2);
}

/* Each round starts one place further on, so that no leader always follows the same other. */
static const Leader *first_with_fewer(const Field *field, size_t count) {
    for (size_t i = 0; i < field->count; i++) {
        const Leader *leader = field->items[(i + count) % field->count];
        if (leader->cost_count < count)
            return leader;
    }
    return NULL;
}

/* Replays the rounds until one lacks a sample, and returns the leader that must give it. The caller
 * frees the field. */
static const Leader *replay(const Race *race, Field *field) {
    LIST_EACH (leader, *race)
        if (!leader->is_out)
            list_push(NULL, field, leader);
    size_t heat = 0, most = MIN(field->count, RACE_PLACES);
    for (size_t count = 1; count <= RACE_MAX_SAMPLES && field->count > 1; count++) {
        const Leader *behind =
            count == 2 ? narrow_by_second_samples(field) : first_with_fewer(field, count);
        if (behind)
            return behind;
        sort_field(field, count);
        drop_the_beaten(field, count);
        if (count == HEAT_ENDS[heat])
            most = ++heat < COUNT_OF(HEAT_ENDS) ? survivors(most) : 1;
        if (count > 1)
            field->count = MIN(field->count, most);
    }
    return NULL;
}

void race_restart(Race *race) {
    Field field = {0};
    replay(race, &field);
    LIST_EACH (leader, *race) {
        leader->is_out = true;
        leader->cost_count = 0;
    }
    LIST_EACH (survivor, field)
        race->items[*survivor - race->items].is_out = false;
    free(field.items);
}

const Leader *race_next(const Race *race) {
    Field field = {0};
    const Leader *next = replay(race, &field);
    free(field.items);
    return next;
}

const Leader *race_favourite(const Race *race) {
    Field field = {0};
    replay(race, &field);
    const Leader *favourite = field.count ? field.items[0] : NULL;
    free(field.items);
    return favourite;
}

size_t race_longest(const Race *race) {
    size_t count = MIN(race->count, RACE_PLACES), samples = 2 * (race->count - count), each = 0;
    for (size_t heat = 0; heat < COUNT_OF(HEAT_ENDS) && count > 1; heat++) {
        samples += count * (HEAT_ENDS[heat] - each);
        each = HEAT_ENDS[heat];
        count = survivors(count);
    }
    LIST_EACH (leader, *race)
        samples -= MIN(samples, leader->cost_count);
    return samples;
}
