#include "results/renamed.h"

/* Whether the case has been run as it is now. Those series go into `owned`, so that a new twin of
 * the case cannot take them. */
static bool claim_own_series(const Record *record, const Case *spec, const CaseKey *key,
                             HashIndex *owned) {
    bool found = false;
    for (const History *past = record_history(record, spec); past; past = past->older) {
        if (keys_share_recipe(key, &past->series->key)) {
            hash_index_set(owned, past->series->key.whole, past->series);
            found = true;
        }
    }
    return found;
}

/* By recipe, the series that was run last among those that no case owns. */
static HashIndex index_unowned(const Record *record, const HashIndex *owned) {
    HashIndex unowned = {0};
    LIST_EACH (series, record->series) {
        Hash recipe = key_recipe_digest(&(*series)->key);
        const Series *rival = hash_index_get(&unowned, recipe);
        if (!hash_index_get(owned, (*series)->key.whole) &&
            (!rival || rival->last_run < (*series)->last_run))
            hash_index_set(&unowned, recipe, *series);
    }
    return unowned;
}

void record_follow_renames(Record *record, const Sweep *sweep, const PresentPrograms *present) {
    HashIndex owned = {0};
    LIST(const Case *) strangers = {0};
    LIST_EACH (spec, sweep->cases)
        if (present->runnable[spec->position] &&
            !claim_own_series(record, spec, &present->keys[spec->position], &owned))
            list_push(NULL, &strangers, spec);
    HashIndex unowned = strangers.count ? index_unowned(record, &owned) : (HashIndex){0};
    LIST_EACH (spec, strangers) {
        Series *series =
            hash_index_get(&unowned, key_recipe_digest(&present->keys[(*spec)->position]));
        if (series && !series->spec) {
            series->spec = *spec;
            record_bind(record, (*spec)->identity, series);
        }
    }
    free(strangers.items);
    hash_index_release(&unowned);
    hash_index_release(&owned);
}
