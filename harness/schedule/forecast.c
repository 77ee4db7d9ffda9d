#include "schedule/forecast.h"

#include "cases/cases.h"

#include <math.h>

typedef struct Kin {
    const PlannedCase *largest; /* of those with a time */
    LIST(const PlannedCase *) timed_out;
} Kin;

void estimate_begin(Plan *plan) {
    const Sweep *sweep = plan->sweep;
    HashIndex by_tuning = {0};
    plan->kin_by_variant = arena_array(&plan->arena, sweep->variants.count, sizeof(Kin));
    LIST_EACH (planned, plan->cases) {
        const Case *spec = planned->spec;
        Hash digest = hash_word(0, spec->variant->position);
        for (size_t axis = 0; axis < sweep->axes.count; axis++)
            if (sweep->axes.items[axis].tuning && spec->values[axis])
                digest = hash_word(digest, spec->values[axis]->position);
        planned->kin = hash_index_get(&by_tuning, digest);
        if (!planned->kin) {
            planned->kin = arena_new(&plan->arena, Kin);
            hash_index_set(&by_tuning, digest, planned->kin);
        }
    }
    hash_index_release(&by_tuning);
}

static void offer_as_largest(const Sweep *sweep, Kin *kin, const PlannedCase *planned) {
    if (!kin->largest || problem_size(sweep, planned->spec->problem) >
                             problem_size(sweep, kin->largest->spec->problem))
        kin->largest = planned;
}

void estimate_note_sample(Plan *plan, PlannedCase *planned, const Sample *sample) {
    if (sample->status == STATUS_TIMEOUT)
        list_push(&plan->arena, &planned->kin->timed_out, planned);
    if (sample->exit_code != 0)
        return;
    planned->timed++;
    planned->timed_wall_s += sample->wall_s;
    planned->timed_kernel_s += isnan(sample->fields[FIELD_KERNEL])
                                   ? 0
                                   : fmin(sample->fields[FIELD_KERNEL], sample->wall_s);
    offer_as_largest(plan->sweep, planned->kin, planned);
    offer_as_largest(plan->sweep, &plan->kin_by_variant[planned->spec->variant->position], planned);
}

/* Only the kernel's part of a time grows with the work; start-up does not. */
static double scaled(const PlannedCase *known, double growth) {
    return (known->timed_wall_s + known->timed_kernel_s * (growth - 1)) / known->timed;
}

double estimate_at_least(const Plan *plan, const PlannedCase *planned) {
    const Sweep *sweep = plan->sweep;
    const PlannedCase *known = planned->kin->largest;
    if (planned->timed > 0)
        return scaled(planned, 1);
    if (!known || !problem_strictly_exceeds(sweep, planned->spec->problem, known->spec->problem))
        return 0;
    /* Work surely goes with pixels and elements. Of iterations and users' axes it need not. */
    double growth = 1;
    for (size_t axis = 0; axis < sweep->axes.count; axis++) {
        AxisKind kind = sweep->axes.items[axis].kind;
        if ((kind == AXIS_RESOLUTION || kind == AXIS_SIZE) && planned->spec->values[axis])
            growth *= planned->spec->values[axis]->number / known->spec->values[axis]->number;
    }
    return scaled(known, growth);
}

const PlannedCase *estimate_smaller_timeout(const Plan *plan, const PlannedCase *planned) {
    LIST_EACH (other, planned->kin->timed_out)
        if (planned->timed == 0 && !planned->insisted_on &&
            problem_strictly_exceeds(plan->sweep, planned->spec->problem, (*other)->spec->problem))
            return *other;
    return NULL;
}

static double best_guess(const Plan *plan, const PlannedCase *planned) {
    const Sweep *sweep = plan->sweep;
    const PlannedCase *known = planned->kin->largest;
    if (planned->timed > 0)
        return scaled(planned, 1);
    if (planned->earlier_wall_s > 0)
        return planned->earlier_wall_s;
    if (!known)
        known = plan->kin_by_variant[planned->spec->variant->position].largest;
    if (!known)
        return NAN;
    double growth =
        problem_size(sweep, planned->spec->problem) / problem_size(sweep, known->spec->problem);
    growth *= case_cpus(sweep, known->spec) / case_cpus(sweep, planned->spec);
    return fmin(planned->spec->variant->timeout_s,
                known->timed_kernel_s > 0 ? scaled(known, growth) : scaled(known, 1) * growth);
}

Outlook estimate_outlook(const Plan *plan) {
    Outlook outlook = {0};
    LIST_EACH (planned, plan->cases) {
        size_t remaining = (size_t)plan_remaining(plan, planned);
        if (planned->selected)
            outlook.done += (size_t)planned->done + planned->series->pilots.count;
        if (!remaining || (planned->state == PLAN_SKIPPED && planned->timed == 0) ||
            estimate_smaller_timeout(plan, planned))
            continue;
        double guess = best_guess(plan, planned);
        outlook.remaining += remaining;
        outlook.unknown += isnan(guess) ? remaining : 0;
        outlook.seconds += isnan(guess) ? 0 : guess * (double)remaining;
    }
    return outlook;
}
