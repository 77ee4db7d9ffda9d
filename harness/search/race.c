#include "search/race.h"

#include <math.h>

/* The rounds that have been run when each heat ends. */
static const size_t HEAT_ENDS[] = {2, 5, RACE_MAX_ROUNDS};
/* A trial that costs this much more than the best is not worth the time of racing it. */
static const double HOPELESS = 0.5;

Race race_begin(const Trial *trials, size_t count) {
    const Trial **sorted = memory_zeroed(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &trials[i];
    qsort(sorted, count, sizeof *sorted, trial_compare);
    Race race = {0};
    for (size_t i = 0; i < count && i < RACE_MAX_LEADERS; i++) {
        double cost = sorted[i]->cost, best = sorted[0]->cost;
        if (isinf(cost) || cost - best > HOPELESS * fabs(best))
            break;
        race.leaders[race.leader_count++] =
            (Leader){.trial = (size_t)(sorted[i] - trials), .costs = {cost}, .cost_count = 1};
    }
    free(sorted);
    return race;
}

void race_add_sample(Race *race, size_t trial, double cost) {
    for (Leader *leader = race->leaders; leader < race->leaders + race->leader_count; leader++) {
        if (leader->trial != trial)
            continue;
        if (isinf(cost))
            leader->failed = true;
        else if (leader->cost_count < COUNT_OF(leader->costs))
            leader->costs[leader->cost_count++] = cost;
    }
}

/* The mean of the first `count` costs without the worst, so that one disturbed sample is harmless.
 */
static double standing(const Leader *leader, size_t count) {
    double sum = 0, worst = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        sum += leader->costs[i];
        worst = fmax(worst, leader->costs[i]);
    }
    return count > 1 ? (sum - worst) / (double)(count - 1) : sum;
}

/* The leaders that are still racing, the best first. */
typedef struct {
    const Leader *leaders[RACE_MAX_LEADERS];
    size_t count;
} Field;

static void sort_field(Field *field, size_t cost_count) {
    for (size_t i = 1; i < field->count; i++) {
        const Leader *leader = field->leaders[i];
        double own = standing(leader, cost_count);
        size_t place = i;
        for (; place > 0 && standing(field->leaders[place - 1], cost_count) > own; place--)
            field->leaders[place] = field->leaders[place - 1];
        field->leaders[place] = leader;
    }
}

/* The first leader that lacks a sample of the earliest round, up to `rounds`. Each round starts
 * one place further on, so that no leader always follows the same other. */
static const Leader *first_behind(const Field *field, size_t rounds) {
    for (size_t round = 1; round <= rounds; round++)
        for (size_t i = 0; i < field->count; i++) {
            const Leader *leader = field->leaders[(i + round - 1) % field->count];
            if (leader->cost_count <= round)
                return leader;
        }
    return NULL;
}

static size_t survivors(size_t count) {
    return count > 3 ? (count + 1) / 2 : 2;
}

/* Replays the heats until one lacks a sample, and returns the leader that must give it. */
static const Leader *replay(const Race *race, Field *field) {
    field->count = 0;
    for (const Leader *leader = race->leaders; leader < race->leaders + race->leader_count;
         leader++) {
        if (!leader->failed)
            field->leaders[field->count++] = leader;
    }
    for (size_t heat = 0; heat < COUNT_OF(HEAT_ENDS) && field->count > 1; heat++) {
        const Leader *behind = first_behind(field, HEAT_ENDS[heat]);
        if (behind)
            return behind;
        sort_field(field, 1 + HEAT_ENDS[heat]);
        field->count = survivors(field->count);
    }
    return NULL;
}

const Leader *race_next(const Race *race, bool *over) {
    Field field;
    const Leader *behind = replay(race, &field);
    *over = !behind;
    return behind ? behind : field.count ? field.leaders[0] : NULL;
}

const Leader *race_favourite(const Race *race) {
    Field field;
    replay(race, &field);
    return field.count ? field.leaders[0] : NULL;
}

size_t race_length(const Race *race) {
    size_t samples = 0, rounds = 0, count = race->leader_count;
    for (size_t heat = 0; heat < COUNT_OF(HEAT_ENDS) && count > 1; heat++) {
        samples += count * (HEAT_ENDS[heat] - rounds);
        rounds = HEAT_ENDS[heat];
        count = survivors(count);
    }
    return samples;
}

static double mean_cost(const Leader *leader) {
    double sum = 0;
    for (size_t i = 0; i < leader->cost_count; i++)
        sum += leader->costs[i];
    return sum / (double)leader->cost_count;
}

/* The leaders have few samples each, but cost about the same, so they share one noise level. */
static double pooled_deviation(const Race *race) {
    double squares = 0, freedom = 0;
    for (const Leader *leader = race->leaders; leader < race->leaders + race->leader_count;
         leader++) {
        double mean = mean_cost(leader);
        for (size_t i = 0; i < leader->cost_count; i++)
            squares += (leader->costs[i] - mean) * (leader->costs[i] - mean);
        freedom += (double)leader->cost_count - 1;
    }
    return freedom > 0 ? sqrt(squares / freedom) : 0;
}

bool race_is_tie(const Race *race, const Leader *winner, size_t trial, double search_cost) {
    /* This is wider than the usual two standard errors, because the winner was picked for being
     * lucky as well as good. */
    const double standard_errors = 2.5;
    const Leader *other = &(Leader){.costs = {search_cost}, .cost_count = 1};
    for (size_t i = 0; i < race->leader_count; i++)
        if (race->leaders[i].trial == trial)
            other = &race->leaders[i];
    if (other == winner || other->failed || isinf(search_cost))
        return false;
    double error = pooled_deviation(race) *
                   sqrt(1 / (double)winner->cost_count + 1 / (double)other->cost_count);
    return mean_cost(other) - mean_cost(winner) <= standard_errors * error;
}
