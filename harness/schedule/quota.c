#include "schedule/quota.h"

#include "analysis/estimate.h"

#include <math.h>

/* A rule sets or raises what a case wants, from its settings and the samples that it has. */
typedef void QuotaRule(Quota *quota, const Sweep *sweep, const Case *sweep_case);

static void want_fixed_repeats(Quota *quota, const Sweep *sweep, const Case *sweep_case) {
    (void)sweep;
    quota->wanted[ROLE_TIMED] = MAX(sweep_case->repeats, quota->least_timed);
}

/* This is Stein's two-stage rule. Student's t for the pilots' 4 degrees of freedom allows for how
 * little they know of the spread, and a median scatters sqrt(pi / 2) times as much as a mean. */
double repeats_for_precision(const double pilot_times[PILOT_SAMPLES], double precision) {
    static const double t_95 = 2.776, median_factor = 1.2533;
    double sum = 0, squares = 0;
    for (size_t i = 0; i < PILOT_SAMPLES; i++) {
        double time = log(pilot_times[i]);
        sum += time;
        squares += time * time;
    }
    double variance = fmax(0, (squares - sum * sum / PILOT_SAMPLES) / (PILOT_SAMPLES - 1));
    return ceil(variance * pow(t_95 * median_factor / precision, 2));
}

static void want_precision(Quota *quota, const Sweep *sweep, const Case *sweep_case) {
    if (sweep->sampling.precision <= 0 || sweep_case->excepted)
        return;
    if (quota->taken[ROLE_PILOT] < PILOT_SAMPLES) {
        /* Output that cannot be read gives no spread, so such a case settles for its repeats. */
        quota->wanted[ROLE_PILOT] = quota->misread ? 0 : PILOT_SAMPLES;
        return;
    }
    double needed = fmax(MIN_SAMPLES_FOR_INTERVAL,
                         repeats_for_precision(quota->pilot_times, sweep->sampling.precision));
    quota->wanted[ROLE_TIMED] =
        (int)fmax(quota->wanted[ROLE_TIMED], fmin(sweep->sampling.max_repeats, needed));
}

/* An observer that gives a measure needs as many samples as are timed, for its interval, and any
 * other needs a few. One that has looked and seen nothing would only do so again. */
static int lacking_for_observer(const Quota *quota, const Sweep *sweep, const Variant *variant,
                                ObserverKind kind) {
    enum { FEW_SAMPLES = 3 };
    if (quota->watched[kind] && !set_has(quota->seeing, kind))
        return 0;
    int timed = quota->wanted[ROLE_TIMED];
    int wanted =
        set_has(observers_of_measures(sweep, variant), kind) ? timed : MIN(timed, FEW_SAMPLES);
    int coming = observer_table[kind].is_inside ? 0 : MAX(0, timed - quota->taken[ROLE_TIMED]);
    return wanted - quota->watched[kind] - coming;
}

static void want_observed(Quota *quota, const Sweep *sweep, const Case *sweep_case) {
    const Variant *variant = sweep_case->variant;
    for (SampleRole role = 0; role < ROLE_COUNT; role++) {
        if (!role_traits[role].for_observer)
            continue;
        unsigned observers = observers_for_role(sweep, variant, role);
        int most = 0;
        for (ObserverKind kind = 0; kind < OBSERVER_KINDS; kind++)
            if (set_has(observers, kind))
                most = MAX(most, lacking_for_observer(quota, sweep, variant, kind));
        quota->wanted[role] = quota->taken[role] + most;
    }
}

static void count_for_observers(Quota *quota, const Sweep *sweep, const Sample *sample) {
    if (sample->role != ROLE_TIMED && !role_traits[sample->role].for_observer)
        return;
    bool ran_well = sample->status == STATUS_OK || sample->misread;
    for (ObserverKind kind = 0; kind < OBSERVER_KINDS; kind++) {
        quota->watched[kind] += sample_was_watched(sample, kind);
        quota->seeing |= (unsigned)(ran_well && sample_was_seen(sweep, sample, kind)) << kind;
    }
}

static QuotaRule *const rules[] = {want_fixed_repeats, want_precision, want_observed};

static void apply_rules(Quota *quota, const Sweep *sweep, const Case *sweep_case) {
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        rules[i](quota, sweep, sweep_case);
}

Quota quota_begin(const Sweep *sweep, const Case *sweep_case) {
    Quota quota = {0};
    apply_rules(&quota, sweep, sweep_case);
    return quota;
}

/* The sample's value of the first of the sweep's measures that it has. */
static double first_measure(const Sweep *sweep, const Case *sweep_case, const Sample *sample) {
    LIST_EACH (measure, sweep->measures) {
        double value = sample->values[variant_metric(sweep, sweep_case->variant, *measure)];
        if (value > 0)
            return value;
    }
    return NAN;
}

void quota_count(Quota *quota, const Sweep *sweep, const Case *sweep_case, const Sample *sample) {
    SampleRole role = sample->role;
    if (role == ROLE_PILOT && quota->taken[role] < PILOT_SAMPLES)
        quota->pilot_times[quota->taken[role]] = first_measure(sweep, sweep_case, sample);
    quota->taken[role]++;
    count_for_observers(quota, sweep, sample);
    quota->misread = quota->misread || sample->misread;
    if (sample->opens_batch)
        quota->order.opens_batch = false;
    /* Output that cannot be read is of no use to a strategy, which has to judge it now. */
    if (!quota->ordered)
        apply_rules(quota, sweep, sweep_case);
    else if (sample->misread)
        quota_order(quota, sweep, sweep_case, (SampleOrder){0});
}

/* Where the measure comes from a library in the program, each fresh sample needs an observed one
 * beside it, since it runs without that library itself. */
void quota_order(Quota *quota, const Sweep *sweep, const Case *sweep_case, SampleOrder order) {
    const Variant *variant = sweep_case->variant;
    *quota = (Quota){.ordered = true, .order = order, .misread = quota->misread};
    quota->wanted[order.role] = order.samples;
    if (role_traits[order.role].fresh &&
        observers_of_measures(sweep, variant) & observers_for_role(sweep, variant, ROLE_OBSERVED))
        quota->wanted[ROLE_OBSERVED] = order.samples;
}

void quota_insist(Quota *quota, int more) {
    quota->least_timed = quota->taken[ROLE_TIMED] + more;
    quota->wanted[ROLE_TIMED] = MAX(quota->wanted[ROLE_TIMED], quota->least_timed);
}

int quota_remaining(const Quota *quota) {
    int remaining = 0;
    for (SampleRole role = 0; role < ROLE_COUNT; role++)
        if (quota->wanted[role] > quota->taken[role])
            remaining += quota->wanted[role] - quota->taken[role];
    return remaining;
}

int quota_taken(const Quota *quota) {
    int taken = 0;
    for (SampleRole role = 0; role < ROLE_COUNT; role++)
        taken += quota->wanted[role] || role == ROLE_PILOT ? quota->taken[role] : 0;
    return taken;
}

int quota_turns(const Quota *quota) {
    int turns = quota_taken(quota);
    for (SampleRole role = 0; role < ROLE_COUNT; role++)
        turns -= role_traits[role].for_observer ? quota->taken[role] : 0;
    return turns;
}

int quota_turns_left(const Quota *quota) {
    int all = quota_remaining(quota), turns = all;
    for (SampleRole role = 0; role < ROLE_COUNT; role++)
        if (role_traits[role].for_observer)
            turns -= MAX(0, quota->wanted[role] - quota->taken[role]);
    return turns ? turns : all;
}

/* Samples for observers are spread among the others, so that drift reaches both alike. */
static bool is_behind(const Quota *quota, SampleRole role) {
    SampleRole own = quota->order.role;
    return quota->taken[role] < quota->wanted[role] &&
           (double)quota->taken[role] * quota->wanted[own] <
               (double)quota->taken[own] * quota->wanted[role];
}

/* Pilots come first, since they decide how many timed samples follow. */
SampleRole quota_next_role(const Quota *quota) {
    if (quota->taken[ROLE_PILOT] < quota->wanted[ROLE_PILOT])
        return ROLE_PILOT;
    for (SampleRole role = 0; role < ROLE_COUNT; role++)
        if (role_traits[role].for_observer && is_behind(quota, role))
            return role;
    for (SampleRole role = 0; role < ROLE_COUNT; role++)
        if (quota->taken[role] < quota->wanted[role])
            return role;
    return ROLE_TIMED;
}
