#include "results/current.h"

/* Tools are the machine's own: a login node's python says nothing about a compute node's, even if
 * the two have the same CPU. */
bool version_is_current(const PresentPrograms *present, const Case *sweep_case,
                        const CaseVersion *version) {
    if (!present || !present->runnable[sweep_case->position])
        return true;
    /* An edition that has no samples was begun for an edit that may have been undone since. */
    if (version->change.why || (version->key.stem && !version->inputs && !version->superseded &&
                                !version_has_samples(version)))
        return false;
    const CaseKey *now = &present->keys[sweep_case->position], *then = &version->key;
    bool measured_here = now->machine == then->machine && !version->last_run_was_job;
    return keys_share_recipe(now, then) && (!measured_here || now->tools == then->tools);
}

/* Returns whether the case has been run as it is now. Those versions go into `owned`, so that a new
 * twin of the case cannot take them. The case gets the newest that is free, even if another case
 * has had it since, as when two variants' names are swapped back. */
static bool claim_own_versions(const Record *record, const Case *sweep_case,
                               const PresentPrograms *present, HashIndex *owned) {
    bool found = false, has_one = false;
    for (const History *past = record_history(record, sweep_case); past; past = past->older) {
        if (version_is_current(present, sweep_case, past->version)) {
            hash_index_set(owned, past->version->key.whole, past->version);
            found = true;
            if (!has_one && !past->version->sweep_case)
                past->version->sweep_case = sweep_case;
            has_one = past->version->sweep_case == sweep_case || has_one;
        }
    }
    return found;
}

/* Indexes by recipe the versions that no case owns and whose files are unchanged, keeping the one
 * that was run last. */
static HashIndex index_unowned(const Record *record, const HashIndex *owned) {
    HashIndex unowned = {0};
    LIST_EACH (version, record->versions) {
        Hash recipe = key_recipe_digest(&(*version)->key);
        const CaseVersion *rival = hash_index_get(&unowned, recipe);
        if (!hash_index_get(owned, (*version)->key.whole) && !(*version)->change.why &&
            (!rival || rival->last_run < (*version)->last_run))
            hash_index_set(&unowned, recipe, *version);
    }
    return unowned;
}

void record_follow_renames(Record *record, const Sweep *sweep, const PresentPrograms *present) {
    HashIndex owned SCOPED(hash_index_release) = {0};
    LIST(const Case *) unmatched = {0};
    SWEEP_EACH_CASE (sweep_case, sweep)
        if (present->runnable[sweep_case->position] &&
            !claim_own_versions(record, sweep_case, present, &owned))
            list_push(NULL, &unmatched, sweep_case);
    HashIndex unowned = unmatched.count ? index_unowned(record, &owned) : (HashIndex){0};
    LIST_EACH (sweep_case, unmatched) {
        CaseVersion *version =
            hash_index_get(&unowned, key_recipe_digest(&present->keys[(*sweep_case)->position]));
        if (version && !version->sweep_case && version_is_current(present, *sweep_case, version)) {
            version->sweep_case = *sweep_case;
            record_bind(record, (*sweep_case)->identity, version);
        }
    }
    free(unmatched.items);
    hash_index_release(&unowned);
}
