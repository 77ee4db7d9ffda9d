#include "schedule/ration.h"

#include "analysis/promise.h"
#include "cases/cases.h"
#include "schedule/review.h"

/* What one case asks of the budget. */
typedef struct Claim {
    PlannedCase *planned;
    const Problem *problem; /* its baseline's, if it has one */
    double size;            /* of that problem */
    int had, wanted;        /* turns; those wanted are still to come */
    int for_interval;       /* those of them that give it an interval */
    double turn_s;          /* 0 if that is unknown, so that it gets the turn that will tell */
    bool is_granted;        /* it gets its interval, and a share of the rest */
} Claim;

typedef LIST(Claim *) Claims;

static double turn_seconds(const Schedule *schedule, const PlannedCase *planned, int turns) {
    const Forecast *forecast = &schedule->forecast;
    const Quota *quota = &planned->quota;
    double with_observed = quota->owed ? 1 : (double)forecast_samples(forecast, planned) / turns;
    double seconds = fmax(0, forecast_guess(forecast, planned->sweep_case)) * with_observed;
    Partners partners = plan_partners(schedule->plan, planned);
    for (size_t i = 0; i < partners.count; i++)
        seconds += fmax(0, forecast_guess(forecast, partners.items[i]->sweep_case));
    return seconds;
}

static Claim claim_of(const Schedule *schedule, PlannedCase *planned) {
    const Sweep *sweep = schedule->plan->sweep;
    const Case *own = planned->sweep_case;
    Claim claim = {planned, (own->baseline ? own->baseline : own)->problem,
                   .had = quota_counted(&planned->quota),
                   .wanted = schedule_turns_left(schedule, planned)};
    if (!claim.wanted)
        return claim;
    claim.size = problem_size(sweep, claim.problem);
    claim.turn_s = turn_seconds(schedule, planned, claim.wanted);
    /* A limit has no speedup, so it gets only a share of the rest. */
    if (!own->variant->limit)
        claim.for_interval = MIN(claim.wanted, MAX(0, samples_for_interval(sweep) - claim.had));
    return claim;
}

static double interval_seconds(const Claim *claim) {
    return claim->is_granted ? 0 : claim->for_interval * claim->turn_s;
}

static bool is_baseline(const PlannedCase *planned) {
    return planned->sweep_case->baseline == planned->sweep_case;
}

/* On its problem a baseline comes last, because by itself it yields no speedup. */
static int compare_claims(const void *left, const void *right) {
    const Claim *a = *(Claim *const *)left, *b = *(Claim *const *)right;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    if (a->problem != b->problem)
        return a->problem->position < b->problem->position ? -1 : 1;
    if (is_baseline(a->planned) != is_baseline(b->planned))
        return is_baseline(a->planned) ? 1 : -1;
    if (interval_seconds(a) != interval_seconds(b))
        return interval_seconds(a) < interval_seconds(b) ? -1 : 1;
    return a < b ? -1 : 1;
}

static CaseTurns *turns_of(const Schedule *schedule, const Claim *claim) {
    return &schedule->cases.items[claim->planned->sweep_case->position];
}

/* A first sample may take far longer than was guessed. It is ended before it costs an interval to a
 * case that comes earlier and whose time is known. */
static void grant(Schedule *schedule, Claim *claim, double *known_s) {
    if (claim->is_granted)
        return;
    turns_of(schedule, claim)->cut_off_s = schedule->deadline_s - *known_s;
    *known_s += claim->had ? interval_seconds(claim) : 0;
    claim->is_granted = true;
}

/* Grants each case its interval, with its baseline's, if there is time. Returns what they take. */
static double grant_intervals(Schedule *schedule, const Claims *order, Claim *claims,
                              double left_s) {
    double granted_s = 0, known_s = 0;
    LIST_EACH (each, *order) {
        Claim *claim = *each;
        const Case *base = claim->planned->sweep_case->baseline;
        Claim *baseline = base && !is_baseline(claim->planned) ? &claims[base->position] : NULL;
        double cost_s = interval_seconds(claim) + (baseline ? interval_seconds(baseline) : 0);
        if (cost_s > 0 && granted_s + cost_s > left_s)
            continue;
        granted_s += cost_s;
        if (baseline)
            grant(schedule, baseline, &known_s);
        grant(schedule, claim, &known_s);
    }
    return granted_s;
}

static int turns_at_share(const Claim *claim, double share) {
    int in_all = (int)(share * (claim->had + claim->wanted));
    return claim->is_granted ? MAX(claim->for_interval, in_all - claim->had) : 0;
}

static double seconds_at_share(const Claims *order, double share) {
    double seconds = 0;
    LIST_EACH (claim, *order)
        seconds += turns_at_share(*claim, share) * (*claim)->turn_s;
    return seconds;
}

static double affordable_share(const Claims *order, double seconds) {
    enum { HALVINGS = 26 }; /* enough to tell apart one in MAX_REPEATS */
    double low = 0, high = 1;
    if (seconds_at_share(order, 1) <= seconds)
        return 1;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (low + high) / 2;
        *(seconds_at_share(order, middle) <= seconds ? &low : &high) = middle;
    }
    return low;
}

/* The guess that left a case out may be far too high, and only a sample can show that. */
static bool deserves_a_try(const Schedule *schedule, const PlannedCase *planned, double spare_s) {
    const Case *own = planned->sweep_case, *base = own->baseline;
    double least_s = forecast_at_least(&schedule->forecast, own);
    if (base && base != own && !quota_taken(&schedule_case(schedule, base)->quota))
        least_s += forecast_at_least(&schedule->forecast, base);
    return !quota_taken(&planned->quota) && least_s < spare_s;
}

static void clear_limits(Schedule *schedule) {
    LIST_EACH (turns, schedule->cases) {
        turns->withheld = 0;
        turns->cut_off_s = 0;
        turns->may_be_put_off = false;
    }
}

/* A baseline has been waited for already. */
void ration_lift(Schedule *schedule) {
    clear_limits(schedule);
    schedule->budget_spent = false;
    LIST_EACH (planned, schedule->plan->cases) {
        bool may_yet_end =
            planned->quota.taken[ROLE_TIMED] || schedule_put_off_s(schedule, planned) > 0;
        if (planned->out_of_time && may_yet_end && !is_baseline(planned))
            planned->set_aside = planned->out_of_time = false;
        schedule->budget_spent |= planned->out_of_time;
    }
}

void ration_turns(Schedule *schedule) {
    Arena arena SCOPED(arena_release) = {0};
    Plan *plan = schedule->plan;
    Claim *claims = arena_array(&arena, plan->cases.count, sizeof *claims);
    Claims order = {0};
    clear_limits(schedule);
    for (size_t i = 0; i < plan->cases.count; i++) {
        PlannedCase *planned = &plan->cases.items[i];
        if (schedule_put_off_s(schedule, planned) > 0)
            schedule->cases.items[i].withheld = schedule_turns_left(schedule, planned);
        claims[i] = claim_of(schedule, planned);
        if (claims[i].wanted)
            list_push(&arena, &order, &claims[i]);
    }
    if (!order.count)
        return;
    qsort(order.items, order.count, sizeof(Claim *), compare_claims);
    double left_s = schedule->deadline_s - schedule_now(schedule);
    double intervals_s = grant_intervals(schedule, &order, claims, left_s);
    double spare_s = left_s - FORECAST_MARGIN * intervals_s;
    double share = affordable_share(&order, intervals_s + spare_s);
    LIST_EACH (each, order) {
        const Claim *claim = *each;
        int turns = turns_at_share(claim, share);
        if (!turns && deserves_a_try(schedule, claim->planned, spare_s)) {
            turns = 1;
            turns_of(schedule, claim)->cut_off_s =
                schedule->deadline_s - FORECAST_MARGIN * intervals_s;
        }
        turns_of(schedule, claim)->withheld = claim->wanted - turns;
        /* A baseline is waited for, since all of its speedups need it. */
        turns_of(schedule, claim)->may_be_put_off = order.count > 1 && !is_baseline(claim->planned);
    }
}
