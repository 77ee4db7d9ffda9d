#include "schedule/observer_quota.h"

void observer_counts_add(ObserverCounts *counts, const Sweep *sweep, const Sample *sample) {
    if (sample->role != ROLE_TIMED && !role_serves_observers(sample->role))
        return;
    bool ran_well = sample->status == STATUS_OK || sample->misread;
    for (ObserverKind kind = 0; kind < OBSERVER_KINDS; kind++) {
        counts->watched[kind] += sample_was_watched(sample, kind);
        counts->seeing |= (unsigned)(ran_well && sample_was_seen(sweep, sample, kind)) << kind;
    }
}

int observer_samples_lacking(const ObserverCounts *counts, const Sweep *sweep,
                             const Variant *variant, SampleRole role, int timed, int timed_wanted) {
    unsigned observers = observers_for_role(sweep, variant, role);
    int most = 0;
    for (ObserverKind kind = 0; observers && kind < OBSERVER_KINDS; kind++) {
        /* An observer that has looked and seen nothing would only do so again. */
        if (!set_has(observers, kind) || (counts->watched[kind] && !set_has(counts->seeing, kind)))
            continue;
        bool needs_all = set_has(observers_of_measures(sweep, variant), kind);
        int lacking =
            needs_all || timed_wanted < FEW_OBSERVED_SAMPLES ? timed_wanted : FEW_OBSERVED_SAMPLES;
        lacking -= counts->watched[kind];
        if (set_has(observers_for_role(sweep, variant, ROLE_TIMED), kind) && timed < timed_wanted)
            lacking -= timed_wanted - timed;
        most = lacking > most ? lacking : most;
    }
    return most;
}
