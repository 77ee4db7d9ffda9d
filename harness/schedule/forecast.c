#include "schedule/forecast.h"

#include "cases/cases.h"

#include <math.h>

typedef struct CaseGroup {
    const PlannedCase *largest; /* of those with a time */
    LIST(const PlannedCase *) timed_out;
} CaseGroup;

void forecast_begin(Plan *plan) {
    const Sweep *sweep = plan->sweep;
    HashIndex by_tuning = {0};
    plan->groups_by_variant = arena_array(&plan->arena, sweep->variants.count, sizeof(CaseGroup));
    LIST_EACH (planned, plan->cases) {
        const Case *sweep_case = planned->sweep_case;
        Hash digest = hash_word(0, sweep_case->variant->position);
        for (size_t axis = 0; axis < sweep->axes.count; axis++)
            if (sweep->axes.items[axis].tuning && sweep_case->values[axis])
                digest = hash_word(digest, sweep_case->values[axis]->position);
        planned->same_tuning = hash_index_get(&by_tuning, digest);
        if (!planned->same_tuning) {
            planned->same_tuning = arena_new(&plan->arena, CaseGroup);
            hash_index_set(&by_tuning, digest, planned->same_tuning);
        }
    }
    hash_index_release(&by_tuning);
}

static void offer_as_largest(const Sweep *sweep, CaseGroup *same_tuning,
                             const PlannedCase *planned) {
    if (!same_tuning->largest || problem_size(sweep, planned->sweep_case->problem) >
                                     problem_size(sweep, same_tuning->largest->sweep_case->problem))
        same_tuning->largest = planned;
}

void forecast_note_sample(Plan *plan, PlannedCase *planned, const Sample *sample) {
    if (sample->status == STATUS_TIMEOUT)
        list_push(&plan->arena, &planned->same_tuning->timed_out, planned);
    if (sample->exit_code != 0)
        return;
    planned->timed++;
    planned->timed_wall_s += sample->values[METRIC_WALL];
    planned->timed_kernel_s +=
        isnan(sample->values[METRIC_KERNEL])
            ? 0
            : fmin(sample->values[METRIC_KERNEL], sample->values[METRIC_WALL]);
    offer_as_largest(plan->sweep, planned->same_tuning, planned);
    offer_as_largest(plan->sweep, &plan->groups_by_variant[planned->sweep_case->variant->position],
                     planned);
}

/* Only the kernel's part of a time grows with the work; start-up does not. */
static double scaled(const PlannedCase *known, double growth) {
    return (known->timed_wall_s + known->timed_kernel_s * (growth - 1)) / known->timed;
}

double forecast_at_least(const Plan *plan, const PlannedCase *planned) {
    const Sweep *sweep = plan->sweep;
    const PlannedCase *known = planned->same_tuning->largest;
    if (planned->timed > 0)
        return scaled(planned, 1);
    if (!known ||
        !problem_strictly_exceeds(sweep, planned->sweep_case->problem, known->sweep_case->problem))
        return 0;
    /* The work surely grows with the problem's size. With other axes it need not. */
    double growth = 1;
    for (size_t axis = 0; axis < sweep->axes.count; axis++) {
        if (sweep->axes.items[axis].role == AXIS_IS_SIZE && planned->sweep_case->values[axis])
            growth *=
                planned->sweep_case->values[axis]->number / known->sweep_case->values[axis]->number;
    }
    return scaled(known, growth);
}

const PlannedCase *forecast_smaller_timeout(const Plan *plan, const PlannedCase *planned) {
    LIST_EACH (other, planned->same_tuning->timed_out)
        if (planned->timed == 0 && !planned->ignores_smaller_timeouts &&
            problem_strictly_exceeds(plan->sweep, planned->sweep_case->problem,
                                     (*other)->sweep_case->problem))
            return *other;
    return NULL;
}

static double best_guess(const Plan *plan, const PlannedCase *planned) {
    const Sweep *sweep = plan->sweep;
    const PlannedCase *known = planned->same_tuning->largest;
    if (planned->timed > 0)
        return scaled(planned, 1);
    if (planned->earlier_wall_s > 0)
        return planned->earlier_wall_s;
    if (!known)
        known = plan->groups_by_variant[planned->sweep_case->variant->position].largest;
    if (!known)
        return NAN;
    double growth = problem_size(sweep, planned->sweep_case->problem) /
                    problem_size(sweep, known->sweep_case->problem);
    growth *= case_cpus(sweep, known->sweep_case) / case_cpus(sweep, planned->sweep_case);
    return fmin(planned->sweep_case->variant->timeout_s,
                known->timed_kernel_s > 0 ? scaled(known, growth) : scaled(known, 1) * growth);
}

Outlook forecast_outlook(const Plan *plan) {
    Outlook outlook = {0};
    LIST_EACH (planned, plan->cases) {
        size_t remaining = (size_t)plan_remaining(plan, planned);
        if (planned->selected)
            outlook.done += (size_t)planned->done + planned->version->pilots.count;
        if (!remaining || (planned->state == PLAN_SKIPPED && planned->timed == 0) ||
            forecast_smaller_timeout(plan, planned))
            continue;
        double guess = best_guess(plan, planned);
        outlook.remaining += remaining;
        outlook.unknown += isnan(guess) ? remaining : 0;
        outlook.seconds += isnan(guess) ? 0 : guess * (double)remaining;
    }
    return outlook;
}
