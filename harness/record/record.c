#include "record/record.h"

#include "base/clock.h"
#include "record/format.h"

#include <math.h>
#include <string.h>

double record_next_time(const Record *record) {
    static const double step_s = 1e-3;
    double time = clock_seconds(CLOCK_REALTIME);
    if (record->runs.count)
        time = fmax(time, record->runs.items[record->runs.count - 1]->time + step_s);
    LIST_EACH (mark, record->fresh_marks)
        time = fmax(time, mark->time + step_s);
    return time;
}

const History *record_history(const Record *record, const Case *sweep_case) {
    const StoredCase *stored = hash_index_get(&record->cases_by_identity, sweep_case->identity);
    return stored ? stored->history : NULL;
}

/* What a retry superseded has the same good samples, and only a fresh start sets `first_run`. */
void record_list_loaded(const Record *record, Arena *arena, CaseVersions *versions) {
    LIST_EACH (newest, record->versions)
        for (const CaseVersion *version = *newest; version;
             version = version->first_run ? version->superseded : NULL)
            if (version->sweep_case && version_has_samples(version))
                list_push(arena, versions, version);
}

CaseVersion *record_same_recipe(const Record *record, const CaseKey *key) {
    return hash_index_get(&record->versions_by_recipe, key_recipe_digest(key));
}

CaseVersion *record_version(Record *record, const CaseKey *key) {
    CaseVersion *version = hash_index_get(&record->versions_by_key, key->whole);
    if (!version) {
        version = arena_new(&record->arena, CaseVersion);
        version->key = *key;
        version->same_recipe = record_same_recipe(record, key);
        hash_index_set(&record->versions_by_recipe, key_recipe_digest(key), version);
        hash_index_set(&record->versions_by_key, key->whole, version);
        list_push(NULL, &record->versions, version);
    }
    return version;
}

StoredCase *record_bind(Record *record, Hash identity, CaseVersion *version) {
    StoredCase *stored = hash_index_get(&record->cases_by_identity, identity);
    if (!stored) {
        stored = arena_new(&record->arena, StoredCase);
        stored->identity = identity;
        hash_index_set(&record->cases_by_identity, identity, stored);
        list_push(NULL, &record->cases, stored);
    }
    if (stored->history && stored->history->version == version) {
        stored->history->run = version->last_run;
        return stored;
    }
    History *history = arena_new(&record->arena, History);
    *history = (History){version, version->last_run, stored->history};
    stored->history = history;
    return stored;
}

void record_alias(Record *record, Hash identity, const Case *alias) {
    StoredCase *stored = hash_index_get(&record->cases_by_identity, identity);
    if (!stored)
        return;
    hash_index_set(&record->cases_by_identity, alias->identity, stored);
    list_push(&record->arena, &record->aliases, alias);
}

const Case *record_case_at(const Record *record, const Sweep *sweep, size_t index) {
    if (record->is_part)
        return index < record->aliases.count ? record->aliases.items[index] : NULL;
    return index < sweep->cases.count ? sweep->cases.items[index] : NULL;
}

static Samples good_samples(const Samples *samples) {
    Samples good = {0};
    LIST_EACH (sample, *samples)
        if (sample->status == STATUS_OK)
            list_push(NULL, &good, *sample);
    return good;
}

/* Histories and plans point at the version, so it stays where it is and its past moves out. */
void record_supersede(Record *record, CaseVersion *version, bool keep_good) {
    CaseVersion *past = arena_new(&record->arena, CaseVersion);
    *past = *version;
    *version = (CaseVersion){.key = past->key,
                             .sweep_case = past->sweep_case,
                             .last_run = past->last_run,
                             .last_run_was_job = past->last_run_was_job,
                             .same_recipe = past->same_recipe,
                             .superseded = past};
    if (keep_good) {
        version->samples = good_samples(&past->samples);
        version->extras = good_samples(&past->extras);
        version->inputs = past->inputs;
        version->unreadable = past->unreadable;
        version->reread = past->reread;
    }
}

void record_keep_preview(Record *record, const SampleEntry *entry) {
    const char *png = entry->preview_png;
    if (!entry->preview_id || !png || !string_is_base64(png))
        return;
    Hash id = hash_string(0, entry->preview_id);
    if (!hash_index_get(&record->previews, id))
        hash_index_set(&record->previews, id, arena_string(&record->arena, png));
}

/* Samples of a version mostly repeat one checksum or reason, which is then stored once. */
static const char *keep_string(Record *record, const char *string, const char *previous) {
    return string_equal(string, previous) ? previous : arena_string(&record->arena, string);
}

static void discard_oldest_disturbed(CaseVersion *version) {
    while (version->retaken_before < version->samples.count) {
        Sample *sample = &version->samples.items[version->retaken_before++];
        if (sample_is_disturbed(sample)) {
            sample->flags |= 1u << FLAG_DISCARDED;
            return;
        }
    }
}

void record_add_sample(Record *record, CaseVersion *version, const SampleEntry *entry,
                       const Sweep *sweep) {
    Sample sample = entry->sample;
    /* A pilot or a sample of `tune` that fails, as it can when it is read again, is the case's
     * failure. */
    if ((sample.role == ROLE_PILOT || role_serves_tuning(sample.role)) &&
        sample.status != STATUS_OK)
        sample.role = ROLE_TIMED;
    Samples *timed = &version->samples;
    if (timed->count && timed->items[timed->count - 1].provisional)
        timed->count--;
    if (entry->is_retake && sample_counts(&sample))
        discard_oldest_disturbed(version);
    Samples *list = sample.role == ROLE_TIMED ? timed : &version->extras;
    const Sample *previous = list->count ? &list->items[list->count - 1] : NULL;
    sample.checksum = keep_string(record, sample.checksum, previous ? previous->checksum : NULL);
    sample.former_checksum =
        keep_string(record, sample.former_checksum, previous ? previous->former_checksum : NULL);
    sample.units = keep_string(record, sample.units, previous ? previous->units : NULL);
    sample.reason = keep_string(record, sample.reason, previous ? previous->reason : NULL);
    sample.observed =
        observed_copy(&record->arena, sample.observed, previous ? previous->observed : NULL);
    size_t bytes = sweep->metrics.count * sizeof *sample.values;
    sample.values = memcpy(arena_array(&record->arena, 1, bytes), sample.values, bytes);
    Arena scratch = {0};
    if (version->sweep_case)
        reading_apply_formulas(sweep, version->sweep_case, &scratch, &sample);
    if (sample.steps && previous && previous->steps &&
        memcmp(sample.steps, previous->steps, bytes) == 0)
        sample.steps = previous->steps;
    else if (sample.steps)
        sample.steps = memcpy(arena_array(&record->arena, 1, bytes), sample.steps, bytes);
    arena_release(&scratch);
    sample.order = record->sample_count++;
    list_push(NULL, list, sample);

    bool was_skipped_for_time = sample.status == STATUS_SKIPPED && entry->timeout_s > 0;
    if ((sample.status == STATUS_TIMEOUT || was_skipped_for_time) && list == timed &&
        !sample_is_discarded(&sample))
        version->timeout_s = entry->timeout_s;

    record_keep_preview(record, entry);
    if (entry->preview_id && !version->preview)
        version->preview = hash_index_get(&record->previews, hash_string(0, entry->preview_id));
}

void record_release(Record *record) {
    LIST_EACH (newest, record->versions) {
        for (const CaseVersion *version = *newest; version; version = version->superseded) {
            free(version->samples.items);
            free(version->extras.items);
        }
    }
    free(record->versions.items);
    free(record->cases.items);
    hash_index_release(&record->versions_by_key);
    hash_index_release(&record->versions_by_recipe);
    hash_index_release(&record->cases_by_identity);
    hash_index_release(&record->previews);
    if (!record->is_part) {
        hash_index_release(&record->sampled_keys);
        hash_index_release(&record->earlier_keys);
    }
    arena_release(&record->arena);
    *record = (Record){0};
}
