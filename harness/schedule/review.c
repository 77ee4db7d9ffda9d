#include "schedule/review.h"

#include "schedule/allotment.h"

#include <limits.h>

static bool can_be_partner(const PlannedCase *planned) {
    const Samples *samples = &planned->version->samples;
    bool did_not_start = samples->count && samples->items[samples->count - 1].provisional;
    return !planned->blocked && !did_not_start && (!planned->set_aside || planned->out_of_time);
}

Partners plan_partners(const Plan *plan, const PlannedCase *planned) {
    Partners partners = {0};
    if (!plan->sweep->sampling.paired || planned->quota.ordered)
        return partners;
    const Case *own = planned->sweep_case;
    const Case *others[] = {own->baseline,
                            own->counterpart == own->baseline ? NULL : own->counterpart};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (others[i] && others[i] != own &&
            can_be_partner(&plan->cases.items[others[i]->position]))
            partners.items[partners.count++] = &plan->cases.items[others[i]->position];
    return partners;
}

static int count_pairs(const PlannedCase *planned, const PlannedCase *partner) {
    int pairs = 0;
    LIST_EACH (sample, planned->version->samples)
        pairs += samples_partner(&partner->version->samples, sample) != NULL;
    return pairs;
}

static void recount_pairs(Plan *plan) {
    LIST_EACH (planned, plan->cases) {
        Partners partners = plan_partners(plan, planned);
        Quota *quota = &planned->quota;
        quota->has_partners = partners.count > 0;
        quota->pairs = INT_MAX;
        quota->owed = 0;
        for (size_t i = 0; i < partners.count; i++) {
            int pairs = count_pairs(planned, partners.items[i]);
            quota->pairs = MIN(quota->pairs, pairs);
        }
    }
}

static void revise_quotas(Plan *plan) {
    LIST_EACH (planned, plan->cases)
        quota_revise(&planned->quota, plan->sweep, planned->sweep_case);
}

/* A partner has to run even if --only leaves it out. */
static void charge_partners(Plan *plan) {
    int *owed = memory_zeroed(plan->cases.count + 1, sizeof *owed);
    LIST_EACH (planned, plan->cases) {
        Partners partners = plan_partners(plan, planned);
        const Quota *quota = &planned->quota;
        int pairs =
            plan_may_run(planned) ? quota->wanted[ROLE_TIMED] - quota->taken[ROLE_TIMED] : 0;
        for (size_t i = 0; pairs > 0 && i < partners.count; i++) {
            int *sum = &owed[partners.items[i]->sweep_case->position];
            *sum = MIN(INT_MAX / 4, *sum + pairs);
        }
    }
    LIST_EACH (planned, plan->cases) {
        planned->quota.owed = owed[planned->sweep_case->position];
        planned->selected = planned->selected || planned->quota.owed;
    }
    free(owed);
    revise_quotas(plan);
}

bool plan_needs_reviews(const Plan *plan) {
    return plan->sweep->sampling.paired || plan->sweep->sampling.precision > 0;
}

void plan_review(Plan *plan, const Forecast *forecast) {
    const SweepSampling *sampling = &plan->sweep->sampling;
    if (sampling->paired)
        recount_pairs(plan);
    if (sampling->precision > 0)
        allot_samples(plan, forecast);
    revise_quotas(plan);
    if (sampling->paired)
        charge_partners(plan);
}

void plan_first_review(Plan *plan) {
    if (!plan_needs_reviews(plan))
        return;
    Forecast forecast;
    forecast_begin(&forecast, plan);
    plan_review(plan, &forecast);
    forecast_release(&forecast);
    LIST_EACH (planned, plan->cases)
        if (planned->state == PLAN_STORED || planned->state == PLAN_PARTIAL)
            planned->state = quota_remaining(&planned->quota) ? PLAN_PARTIAL : PLAN_STORED;
}
