#include "record/record.h"

#include <string.h>

const History *record_history(const Record *record, const Case *sweep_case) {
    const StoredCase *stored = hash_index_get(&record->cases_by_identity, sweep_case->identity);
    return stored ? stored->history : NULL;
}

CaseVersion *record_version(Record *record, const CaseKey *key) {
    CaseVersion *version = hash_index_get(&record->versions_by_key, key->whole);
    if (!version) {
        version = arena_new(&record->arena, CaseVersion);
        version->key = *key;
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
    History *history = arena_new(&record->arena, History);
    *history = (History){version, version->last_run, stored->history};
    stored->history = history;
    return stored;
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
                             .superseded = past};
    if (keep_good) {
        version->samples = good_samples(&past->samples);
        version->extras = good_samples(&past->extras);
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

static void keep_output(Record *record, CaseVersion *version, const SampleEntry *entry) {
    bool bad = entry->sample.status != STATUS_OK;
    bool may_prove_wrong = sample_has_answer(&entry->sample);
    if (version->output_is_bad || entry->sample.status == STATUS_SKIPPED ||
        (!bad && (version->output || !may_prove_wrong)))
        return;
    Text text = {0};
    output_describe(&text, &entry->output);
    version->output = text_finish(&text, &record->arena);
    version->output_is_bad = bad;
}

static void vacate_provisional(CaseVersion *version) {
    Samples *timed = &version->samples;
    if (!timed->count || !timed->items[timed->count - 1].provisional)
        return;
    if (timed->items[--timed->count].status != STATUS_SKIPPED) {
        version->output = NULL;
        version->output_is_bad = false;
    }
}

void record_add_sample(Record *record, CaseVersion *version, const SampleEntry *entry,
                       const Sweep *sweep) {
    Sample sample = entry->sample;
    /* A pilot that fails, as it can when it is read again, is the case's failure. */
    if (sample.role == ROLE_PILOT && sample.status != STATUS_OK)
        sample.role = ROLE_TIMED;
    vacate_provisional(version);
    Samples *list = sample.role == ROLE_TIMED ? &version->samples : &version->extras;
    const Sample *previous = list->count ? &list->items[list->count - 1] : NULL;
    sample.checksum = keep_string(record, sample.checksum, previous ? previous->checksum : NULL);
    sample.reason = keep_string(record, sample.reason, previous ? previous->reason : NULL);
    size_t bytes = sweep->metrics.count * sizeof *sample.values;
    sample.values = memcpy(arena_array(&record->arena, 1, bytes), sample.values, bytes);
    sample.order = record->sample_count++;
    list_push(NULL, list, sample);

    if (sample.status == STATUS_TIMEOUT && !sample_is_discarded(&sample))
        version->timeout_s = entry->timeout_s;
    if (!sample_is_discarded(&sample))
        keep_output(record, version, entry);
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
    hash_index_release(&record->cases_by_identity);
    hash_index_release(&record->previews);
    arena_release(&record->arena);
    *record = (Record){0};
}
