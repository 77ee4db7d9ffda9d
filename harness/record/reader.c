#include "record/reader.h"

#include "base/files.h"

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
    StoredCase *stored = record_bind(record, binding.identity, version);
    if (!stored->variant)
        parse_case_names(line, &record->arena, &stored->variant, &stored->values);
    if (binding.fresh)
        version->fresh_from = version->last_run;
    if (binding.retry)
        version->retry_from = version->last_run;
}

static void take_sample(Pass *pass, const cJSON *line, Arena *scratch) {
    Record *record = pass->record;
    SampleEntry entry;
    if (!parse_sample(line, pass->sweep, scratch, &entry)) {
        notice(pass, "a damaged line is ignored");
        return;
    }
    record_keep_preview(record, &entry);
    CaseVersion *version = hash_index_get(&record->versions_by_key, entry.key);
    int run = pass->run->number;
    if (!version || run < version->fresh_from)
        return;
    version->lines += !entry.sample.provisional;
    if (!version->sweep_case)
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
