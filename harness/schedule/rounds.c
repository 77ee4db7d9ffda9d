#include "schedule/rounds.h"

#include "base/random.h"
#include "cases/cases.h"
#include "schedule/strategies.h"

#include <limits.h>
#include <math.h>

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

static int taken(const PlannedCase *planned) {
    return quota_turns(&planned->quota);
}

/* The very first round goes by size, shuffled within each size, so that a timeout is met on a small
 * problem before a large one is begun. */
static Turns draw_round(const Sweep *sweep, const PlannedCases *cases, int fewest) {
    Turns round = {0};
    Random random = {hash_word(sweep->sampling.seed, (uint64_t)fewest)};
    LIST_EACH (planned, *cases)
        if (taken(*planned) == fewest)
            list_push(NULL, &round,
                      (Turn){*planned,
                             fewest ? 0 : problem_size(sweep, (*planned)->sweep_case->problem),
                             random_next(&random)});
    if (round.count)
        qsort(round.items, round.count, sizeof(Turn), compare_turns);
    return round;
}

/* A run with a budget may end at any turn, and a sample that the baseline cannot match gives no
 * speedup. So the baseline goes first, and a case stops where its baseline had to. */
static bool give_turn_behind_baseline(Schedule *schedule, PlannedCase *planned, Error *error) {
    const Case *baseline_case = planned->sweep_case->baseline;
    PlannedCase *baseline =
        baseline_case ? &schedule->plan->cases.items[baseline_case->position] : planned;
    while (baseline != planned && plan_remaining(baseline) && taken(baseline) <= taken(planned))
        if (!schedule_give_turn(schedule, baseline, error))
            return false;
    if (baseline->out_of_time && taken(baseline) <= taken(planned))
        schedule_leave_for_lack_of_time(schedule, planned);
    return !plan_remaining(planned) || schedule_give_turn(schedule, planned, error);
}

bool round_run(Schedule *schedule, const PlannedCases *cases, Error *error) {
    int fewest = INT_MAX;
    LIST_EACH (planned, *cases)
        fewest = taken(*planned) < fewest ? taken(*planned) : fewest;
    Turns round = draw_round(schedule->plan->sweep, cases, fewest);
    bool ok = true;
    LIST_EACH (turn, round) {
        if (!ok || !plan_remaining(turn->planned) || taken(turn->planned) > fewest)
            continue;
        ok = isfinite(schedule->deadline_s)
                 ? give_turn_behind_baseline(schedule, turn->planned, error)
                 : schedule_give_turn(schedule, turn->planned, error);
    }
    free(round.items);
    return ok;
}

static void drop_finished(PlannedCases *cases) {
    size_t kept = 0;
    LIST_EACH (planned, *cases)
        if (plan_remaining(*planned))
            cases->items[kept++] = *planned;
    cases->count = kept;
}

bool strategy_rounds(Schedule *schedule, Error *error) {
    PlannedCases waiting = {0};
    LIST_EACH (planned, schedule->plan->cases)
        list_push(NULL, &waiting, planned);
    bool ok = true;
    for (drop_finished(&waiting); ok && waiting.count; drop_finished(&waiting))
        ok = round_run(schedule, &waiting, error);
    free(waiting.items);
    return ok;
}
