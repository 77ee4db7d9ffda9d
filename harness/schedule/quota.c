#include "schedule/quota.h"

#include "analysis/promise.h"

int quota_counted(const Quota *quota) {
    return quota->has_partners ? quota->pairs : quota->taken[ROLE_TIMED];
}

static void want_timed(Quota *quota, const Sweep *sweep, const Case *sweep_case) {
    int repeats = case_is_promised(sweep, sweep_case)
                      ? MAX(sweep_case->variant->least_repeats, quota->allotted)
                      : sweep_case->repeats;
    int taken = quota->taken[ROLE_TIMED];
    int wanted = quota->has_partners ? taken + quota->owed + MAX(0, repeats - quota->pairs)
                                     : MAX(repeats, quota->owed ? taken + quota->owed : 0);
    quota->wanted[ROLE_TIMED] = MAX(wanted, quota->least_timed);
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

void quota_revise(Quota *quota, const Sweep *sweep, const Case *sweep_case) {
    if (quota->ordered)
        return;
    want_timed(quota, sweep, sweep_case);
    want_observed(quota, sweep, sweep_case);
}

Quota quota_begin(const Sweep *sweep, const Case *sweep_case) {
    Quota quota = {.allotted = 1};
    quota_revise(&quota, sweep, sweep_case);
    return quota;
}

void quota_count(Quota *quota, const Sweep *sweep, const Case *sweep_case, const Sample *sample) {
    quota->taken[sample->role]++;
    count_for_observers(quota, sweep, sample);
    quota->misread = quota->misread || sample->misread;
    if (sample->opens_batch)
        quota->order.opens_batch = false;
    quota_revise(quota, sweep, sweep_case);
    /* Output that cannot be read is of no use to a strategy, which has to judge it now. */
    if (quota->ordered && sample->misread)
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
    quota->least_timed = MAX(quota->least_timed, quota->taken[ROLE_TIMED] + more);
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
        taken += quota->wanted[role] ? quota->taken[role] : 0;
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
    return turns ? MAX(0, turns - quota->owed) : all;
}

/* Samples for observers are spread among the others, so that drift reaches both alike. */
static bool is_behind(const Quota *quota, SampleRole role) {
    SampleRole own = quota->order.role;
    return quota->taken[role] < quota->wanted[role] &&
           (double)quota->taken[role] * quota->wanted[own] <
               (double)quota->taken[own] * quota->wanted[role];
}

SampleRole quota_next_role(const Quota *quota) {
    for (SampleRole role = 0; role < ROLE_COUNT; role++)
        if (role_traits[role].for_observer && is_behind(quota, role))
            return role;
    for (SampleRole role = 0; role < ROLE_COUNT; role++)
        if (quota->taken[role] < quota->wanted[role])
            return role;
    return ROLE_TIMED;
}
