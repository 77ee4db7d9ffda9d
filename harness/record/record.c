#include "record/record.h"

#include "base/files.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_NOTICES = 10 };

/* One pass over one file. */
typedef struct {
    Record *record;
    const Sweep *sweep; /* set for the pass that reads samples */
    const char *name;
    Run *run;
    size_t line_number;
    bool finished;
    HashIndex *ids;
    Error *error;
} Pass;

static void notice(Pass *pass, const char *what) {
    Record *record = pass->record;
    if (record->notices.count < MOST_NOTICES)
        list_push(&record->arena, &record->notices,
                  arena_printf(&record->arena, "%s/%s:%zu: %s", record->folder, pass->name,
                               pass->line_number, what));
}

const History *record_history(const Record *record, const Case *sweep_case) {
    return hash_index_get(&record->history_by_identity, sweep_case->identity);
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

void record_bind(Record *record, Hash identity, CaseVersion *version) {
    History *history = arena_new(&record->arena, History);
    *history = (History){version, version->last_run,
                         hash_index_get(&record->history_by_identity, identity)};
    hash_index_set(&record->history_by_identity, identity, history);
}

static bool take_header(Pass *pass, const cJSON *line) {
    Record *record = pass->record;
    if (json_number(line, "format") > RECORD_FORMAT)
        return error_usage(
            pass->error,
            "%s/%s: written in format %g by a newer sweepbench; this one reads up to %d",
            record->folder, pass->name, json_number(line, "format"), RECORD_FORMAT);
    Run *run = arena_new(&record->arena, Run);
    pass->finished = true;
    if (!string_equal(json_string(line, "type"), "run") || !parse_run(line, &record->arena, run)) {
        notice(pass, "this file does not begin as a record does, and is ignored");
        return true;
    }
    Hash id = hash_string(0, json_string(line, "id"));
    if (hash_index_get(pass->ids, id)) {
        notice(pass, "this file is a copy of another run's, and is ignored");
        return true;
    }
    hash_index_set(pass->ids, id, run);
    pass->finished = false;
    pass->run = run;
    run->file = pass->name;
    run->number = (int)record->runs.count + 1;
    list_push(&record->arena, &record->runs, run);
    if (!string_equal(record->config, json_string(line, "config")))
        record->config = arena_string(&record->arena, json_string(line, "config"));
    return true;
}

static void take_binding(Pass *pass, const cJSON *line) {
    Record *record = pass->record;
    Binding binding;
    if (!string_equal(json_string(line, "type"), "case") || !parse_binding(line, &binding)) {
        notice(pass, "a damaged line is ignored");
        return;
    }
    CaseVersion *version = record_version(record, &binding.key);
    version->last_run = pass->run->number;
    record_bind(record, binding.identity, version);
    if (binding.fresh)
        version->fresh_from = version->last_run;
    if (binding.retry)
        version->retry_from = version->last_run;
}

static void take_preview(Record *record, CaseVersion *version, const SampleEntry *entry) {
    if (!entry->preview_id)
        return;
    Hash id = hash_string(0, entry->preview_id);
    const char *png = entry->preview_png;
    if (png && string_is_base64(png) && !hash_index_get(&record->previews, id))
        hash_index_set(&record->previews, id, arena_string(&record->arena, png));
    if (version && !version->preview)
        version->preview = hash_index_get(&record->previews, id);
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

void record_add_sample(Record *record, CaseVersion *version, const SampleEntry *entry,
                       const Sweep *sweep) {
    Sample sample = entry->sample;
    Samples *all = &version->samples;
    if (all->count && all->items[all->count - 1].provisional &&
        all->items[--all->count].status != STATUS_SKIPPED)
        version->output_is_bad = false, version->output = NULL;
    const Sample *previous = all->count ? &all->items[all->count - 1] : NULL;
    sample.checksum = keep_string(record, sample.checksum, previous ? previous->checksum : NULL);
    sample.reason = keep_string(record, sample.reason, previous ? previous->reason : NULL);
    size_t bytes = sweep->metrics.count * sizeof *sample.values;
    sample.values = memcpy(arena_array(&record->arena, 1, bytes), sample.values, bytes);
    sample.order = record->sample_count++;
    sample.pilot = sample.pilot && sample.status == STATUS_OK;
    list_push(NULL, sample.pilot ? &version->pilots : all, sample);
    if (sample.status == STATUS_TIMEOUT && !sample_is_discarded(&sample))
        version->timeout_s = entry->timeout_s;
    if (!sample_is_discarded(&sample))
        keep_output(record, version, entry);
    take_preview(record, version, entry);
}

void version_forget(CaseVersion *version, bool only_failures) {
    size_t kept = 0;
    LIST_EACH (sample, version->samples)
        if (only_failures && sample->status == STATUS_OK)
            version->samples.items[kept++] = *sample;
    version->samples.count = kept;
    version->pilots.count = only_failures ? version->pilots.count : 0;
    version->timeout_s = 0;
    version->output = NULL;
    version->output_is_bad = false;
}

static void take_sample(Pass *pass, const cJSON *line, Arena *scratch) {
    Record *record = pass->record;
    SampleEntry entry;
    if (!parse_sample(line, pass->sweep, scratch, &entry)) {
        notice(pass, "a damaged line is ignored");
        return;
    }
    take_preview(record, NULL, &entry);
    CaseVersion *version = hash_index_get(&record->versions_by_key, entry.key);
    int run = pass->run->number;
    if (!version || !version->sweep_case || run < version->fresh_from)
        return;
    if (entry.sample.exit_code == 0 &&
        entry.reading_rules != version->sweep_case->variant->reading_rules) {
        if (!output_suffices(&entry.output, version->sweep_case->variant)) {
            version->unreadable++;
            return;
        }
        reading_apply(pass->sweep, version->sweep_case, &entry.output, scratch, &entry.sample,
                      NULL);
        version->reread++;
    }
    entry.sample.run = pass->run;
    if (entry.sample.status == STATUS_OK || run >= version->retry_from)
        record_add_sample(record, version, &entry, pass->sweep);
}

static bool take_line(Pass *pass, const char *text, size_t length) {
    bool is_sample = pass->line_number > 1 && string_starts_with(text, SAMPLE_LINE_START);
    if (text[length - 1] != '\n') {
        if (!pass->sweep)
            notice(pass, "the last line is incomplete (its run was cut off, or is writing it) and "
                         "is ignored");
        return true;
    }
    if (is_sample != (pass->sweep != NULL))
        return true;
    Arena scratch = {0};
    const cJSON *line = json_parse_into(&scratch, text, length);
    bool ok = true;
    if (is_sample)
        take_sample(pass, line, &scratch);
    else if (pass->line_number > 1)
        take_binding(pass, line);
    else
        ok = take_header(pass, line);
    arena_release(&scratch);

    return ok;
}

static bool read_file(Pass *pass) {
    const char *path = path_join(&pass->record->arena, pass->record->folder, pass->name);
    FILE *file = fopen(path, "re");
    if (!file)
        return error_errno(pass->error, "cannot read %s", path);
    char *text = NULL;
    size_t capacity = 0;
    bool ok = true;
    for (ssize_t length; ok && !pass->finished && (length = getline(&text, &capacity, file)) > 0;) {
        pass->line_number++;
        ok = take_line(pass, text, (size_t)length);
        pass->finished = pass->finished || text[length - 1] != '\n';
    }
    if (ferror(file))
        ok = error_errno(pass->error, "cannot read %s", path);
    free(text);
    fclose(file);
    return ok;
}

bool record_open(Record *record, const char *folder, Error *error) {
    *record = (Record){0};
    record->folder = arena_string(&record->arena, folder);
    Strings names;
    HashIndex ids = {0};
    bool ok = folder_list(&record->arena, folder, ".jsonl", &names, error);
    LIST_EACH (name, names) {
        long number = strtol(*name, NULL, 10);
        if (number > record->last_file_number && number < 1000000000)
            record->last_file_number = number;
        ok = ok && read_file(&(Pass){.record = record, .name = *name, .ids = &ids, .error = error});
    }
    hash_index_release(&ids);
    return ok;
}

bool record_load_samples(Record *record, const Sweep *sweep, Error *error) {
    /* A key can pass from one case to another, as when a variant is renamed: its newest case wins.
     */
    for (int older_too = 0; older_too <= 1; older_too++)
        SWEEP_EACH_CASE (sweep_case, sweep)
            for (const History *past = record_history(record, sweep_case); past;
                 past = older_too ? past->older : NULL)
                if (!past->version->sweep_case)
                    past->version->sweep_case = sweep_case;
    LIST_EACH (run, record->runs)
        if (!read_file(&(Pass){.record = record,
                               .sweep = sweep,
                               .name = (*run)->file,
                               .run = *run,
                               .error = error}))
            return false;
    return true;
}

void record_release(Record *record) {
    LIST_EACH (version, record->versions) {
        free((*version)->samples.items);
        free((*version)->pilots.items);
    }
    free(record->versions.items);
    hash_index_release(&record->versions_by_key);
    hash_index_release(&record->history_by_identity);
    hash_index_release(&record->previews);
    arena_release(&record->arena);
    *record = (Record){0};
}
