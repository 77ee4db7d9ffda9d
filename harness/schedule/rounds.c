#include "schedule/rounds.h"

#include "base/clock.h"
#include "base/random.h"
#include "cases/cases.h"
#include "measure/ending.h"
#include "measure/sampler.h"
#include "schedule/forecast.h"

#include <limits.h>
#include <math.h>

/* A program that stops itself every time must not keep the sweep going for ever. */
enum { MOST_RETAKES = 2 };

/* Warm-ups store nothing, so with more they could use up every run's budget. */
static const double WARM_UP_SHARE = 0.1;

typedef struct {
    PlannedCase *planned;
    double size;
    uint64_t lot;
} Turn;

typedef LIST(Turn) Turns;

static bool fits(const Plan *plan, const PlannedCase *planned, double deadline_s) {
    return clock_seconds(CLOCK_BOOTTIME) + forecast_at_least(plan, planned) < deadline_s;
}

static void set_variant_aside(Rounds *rounds, const Variant *variant, const char *path) {
    LIST_EACH (planned, rounds->plan->cases)
        if (planned->sweep_case->variant == variant)
            planned->set_aside = true;
    rounds->files_changed = true;
    rounds->events.file_changed(rounds->events.observer, variant, path);
}

/* A skip for the same reason as last time is no news, and would grow the record on every run. */
static bool repeats_last_outcome(const CaseVersion *version, const Sample *sample) {
    const Sample *last =
        version->samples.count ? &version->samples.items[version->samples.count - 1] : NULL;
    return sample->provisional && last && last->provisional && last->status == sample->status &&
           string_equal(last->reason, sample->reason);
}

static bool store(Rounds *rounds, PlannedCase *planned, SampleEntry *entry, Error *error) {
    Sample *sample = &entry->sample;
    sample->pilot = sample->status == STATUS_OK && plan_needs_pilot(rounds->plan, planned);
    sample->round = (sample->pilot ? (int)planned->version->pilots.count : planned->done) + 1;
    if (!repeats_last_outcome(planned->version, sample) &&
        !writer_add_sample(rounds->writer, planned->version, entry, error))
        return false;
    plan_note_sample(rounds->plan, planned, sample);
    planned->set_aside = sample->provisional;
    Arena arena = {0};
    rounds->events.finished(rounds->events.observer, planned, sample,
                            plan_wrong_answer(rounds->plan, planned, sample, &arena));
    arena_release(&arena);
    return true;
}

static bool store_skip(Rounds *rounds, PlannedCase *planned, const PlannedCase *smaller,
                       Error *error) {
    Text reason = {0};
    text_add(&reason, "a smaller problem timed out: ");
    case_describe(&reason, rounds->plan->sweep, smaller->sweep_case);
    Arena arena = {0};
    SampleEntry entry = {.sample = sample_not_started(&arena, rounds->plan->sweep, STATUS_SKIPPED,
                                                      text_finish(&reason, &arena)),
                         .timeout_s = NAN};
    bool ok = store(rounds, planned, &entry, error);
    arena_release(&arena);
    return ok;
}

static bool measure_once(Rounds *rounds, PlannedCase *planned, bool may_retake, bool *retake,
                         Error *error) {
    Attempt attempt = {.sweep_case = planned->sweep_case, .deadline_s = rounds->deadline_s};
    Sample *sample = &attempt.entry.sample;
    double started_s = clock_seconds(CLOCK_BOOTTIME) - rounds->began_s;
    rounds->events.starting(rounds->events.observer, planned, false);
    bool ok = sampler_take(rounds->runner, &attempt, error);
    *retake = false;
    if (ok && attempt.changed_file) {
        set_variant_aside(rounds, planned->sweep_case->variant, attempt.changed_file);
    } else if (ok && attempt.out_of_time) {
        planned->set_aside = rounds->budget_spent = true;
    } else if (ok) {
        *retake = may_retake && sample->flags & (1u << FLAG_STOPPED | 1u << FLAG_SUSPENDED) &&
                  !sample->provisional;
        sample->flags |= (unsigned)*retake << FLAG_DISCARDED;
        sample->started_s = round(started_s * 1e3) / 1e3;
        ok = store(rounds, planned, &attempt.entry, error);
    }
    arena_release(&attempt.arena);
    return ok;
}

static bool take_turn(Rounds *rounds, PlannedCase *planned, Error *error) {
    const PlannedCase *smaller = forecast_smaller_timeout(rounds->plan, planned);
    if (smaller)
        return store_skip(rounds, planned, smaller, error);
    bool retake = true;
    for (int retakes = 0; retake; retakes++) {
        if (!fits(rounds->plan, planned, rounds->deadline_s)) {
            planned->set_aside = rounds->budget_spent = true;
            return true;
        }
        if (!measure_once(rounds, planned, retakes < MOST_RETAKES, &retake, error))
            return false;
    }
    return true;
}

static bool has_work(const Plan *plan, const Variant *variant) {
    LIST_EACH (planned, plan->cases)
        if (planned->sweep_case->variant == variant && plan_remaining(plan, planned) &&
            !forecast_smaller_timeout(plan, planned))
            return true;
    return false;
}

static bool warm_up(Rounds *rounds, const Variant *variant, Error *error) {
    Plan *plan = rounds->plan;
    if (!variant->warmups || !has_work(plan, variant))
        return true;
    const PlannedCase *smallest =
        &plan->cases.items[variant_smallest_case(plan->sweep, variant)->position];
    bool ok = true, useful = !smallest->blocked;
    double cut_off_s = rounds->began_s + WARM_UP_SHARE * (rounds->deadline_s - rounds->began_s);
    for (int i = 0; i < variant->warmups && ok && useful && fits(plan, smallest, cut_off_s); i++) {
        Attempt attempt = {.sweep_case = smallest->sweep_case,
                           .deadline_s = rounds->deadline_s,
                           .cut_off_s = cut_off_s};
        rounds->events.starting(rounds->events.observer, smallest, true);
        ok = sampler_take(rounds->runner, &attempt, error);
        useful = attempt.entry.sample.exit_code == 0;
        arena_release(&attempt.arena);
    }
    return ok;
}

static int samples_taken(const PlannedCase *planned) {
    return planned->done + (int)planned->version->pilots.count;
}

static int compare_turns(const void *left, const void *right) {
    const Turn *a = left, *b = right;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return (a->lot > b->lot) - (a->lot < b->lot);
}

/* The cases that have the fewest samples. In the very first round they go by size, shuffled within
 * each, so that a timeout or the budget is met on a small problem before a large one is begun. */
static void draw_round(const Plan *plan, Turns *waiting, Turns *round) {
    int fewest = INT_MAX;
    size_t kept = 0;
    LIST_EACH (turn, *waiting) {
        if (!plan_remaining(plan, turn->planned))
            continue;
        fewest = samples_taken(turn->planned) < fewest ? samples_taken(turn->planned) : fewest;
        waiting->items[kept++] = *turn;
    }
    waiting->count = kept;
    round->count = 0;
    Random random = {hash_word(plan->sweep->seed, (uint64_t)fewest)};
    LIST_EACH (turn, *waiting)
        if (samples_taken(turn->planned) == fewest)
            list_push(NULL, round,
                      (Turn){turn->planned, fewest ? 0 : turn->size, random_next(&random)});
    if (round->count)
        qsort(round->items, round->count, sizeof(Turn), compare_turns);
}

bool rounds_run(Rounds *rounds, Error *error) {
    Plan *plan = rounds->plan;
    Turns waiting = {0}, round = {0};
    rounds->began_s = clock_seconds(CLOCK_BOOTTIME);
    LIST_EACH (planned, plan->cases)
        list_push(NULL, &waiting,
                  (Turn){.planned = planned,
                         .size = problem_size(plan->sweep, planned->sweep_case->problem)});
    bool ok = true;
    LIST_EACH (variant, plan->sweep->variants)
        ok = ok && warm_up(rounds, *variant, error);
    while (ok && waiting.count) {
        draw_round(plan, &waiting, &round);
        LIST_EACH (turn, round)
            if (ok && plan_remaining(plan, turn->planned))
                ok = take_turn(rounds, turn->planned, error);
    }
    free(waiting.items);
    free(round.items);
    return ok;
}
