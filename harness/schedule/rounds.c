#include "base/random.h"
#include "cases/cases.h"
#include "schedule/strategies.h"

#include <limits.h>

typedef struct {
    PlannedCase *planned;
    double size;
    uint64_t lot;
} Turn;

typedef LIST(Turn) Turns;

static int compare_turns(const void *left, const void *right) {
    const Turn *a = left, *b = right;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return (a->lot > b->lot) - (a->lot < b->lot);
}

/* Drops the cases that want no more, and returns the fewest samples that one of the others has. */
static int drop_finished(Turns *waiting) {
    int fewest = INT_MAX;
    size_t kept = 0;
    LIST_EACH (turn, *waiting) {
        if (!plan_remaining(turn->planned))
            continue;
        int taken = quota_taken(&turn->planned->quota);
        fewest = taken < fewest ? taken : fewest;
        waiting->items[kept++] = *turn;
    }
    waiting->count = kept;
    return fewest;
}

/* A round has the cases with the fewest samples. The very first goes by size, shuffled within each
 * size, so that a timeout or the budget is met on a small problem before a large one is begun. */
static void draw_round(const Sweep *sweep, Turns *waiting, Turns *round) {
    int fewest = drop_finished(waiting);
    round->count = 0;
    Random random = {hash_word(sweep->seed, (uint64_t)fewest)};
    LIST_EACH (turn, *waiting)
        if (quota_taken(&turn->planned->quota) == fewest)
            list_push(NULL, round,
                      (Turn){turn->planned, fewest ? 0 : turn->size, random_next(&random)});
    if (round->count)
        qsort(round->items, round->count, sizeof(Turn), compare_turns);
}

bool strategy_rounds(Schedule *schedule, Error *error) {
    const Plan *plan = schedule->plan;
    Turns waiting = {0}, round = {0};
    LIST_EACH (planned, plan->cases)
        list_push(NULL, &waiting,
                  (Turn){.planned = planned,
                         .size = problem_size(plan->sweep, planned->sweep_case->problem)});
    bool ok = true;
    while (ok && waiting.count) {
        draw_round(plan->sweep, &waiting, &round);
        LIST_EACH (turn, round)
            if (ok && plan_remaining(turn->planned))
                ok = schedule_give_turn(schedule, turn->planned, error);
    }
    free(waiting.items);
    free(round.items);
    return ok;
}
