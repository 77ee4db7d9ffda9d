#include "record/samples.h"

#include "output/verify.h"
#include "record/earlier_keys.h"
#include "record/lines.h"

/* The reading of one run's samples. */
typedef struct {
    Record *record;
    const Sweep *sweep;
    const Run *run;
    HashIndex seen; /* the digests of its sample lines so far */
    size_t nameless, repeated;
} Load;

/* A failure of a process that ended well was the reader's verdict, and need not be today's. */
static bool needs_reading_again(const SampleEntry *entry, const Variant *variant) {
    return exit_codes_include(&variant->output.exit_codes, entry->sample.exit_code) &&
           (entry->reading_rules != variant->output.reading_rules ||
            entry->sample.status == STATUS_FAILED);
}

/* Gives a stored sample the verdict that it would get if it were taken now. Returns false if that
 * cannot be told from the output that was kept. */
static bool judge_by_todays_rules(const Load *load, CaseVersion *version, const cJSON *line,
                                  SampleEntry *entry, Arena *scratch) {
    const Variant *variant = version->sweep_case->variant;
    Sample *sample = &entry->sample;
    if (sample->status == STATUS_OK && sample->exit_code >= 0 &&
        !exit_codes_include(&variant->output.exit_codes, sample->exit_code)) {
        sample->status = STATUS_FAILED;
        sample->reason = arena_printf(scratch, "exit status %d", sample->exit_code);
    }
    if (needs_reading_again(entry, variant)) {
        bool same_rules = entry->reading_rules == variant->output.reading_rules ||
                          entry->reading_rules == variant->output.first_release_rules;
        parse_output(line, scratch, &entry->output);
        if (output_suffices(&entry->output, variant))
            reading_apply(load->sweep, version->sweep_case, &entry->output, scratch, &entry->sample,
                          NULL);
        else if (!same_rules)
            return false;
        entry->sample.checksum_is_partial =
            reading_hashed_only_text(variant, &entry->output, &entry->sample);
        version->reread += !same_rules;
    }
    verify_demand_answer(variant, &entry->sample);
    return true;
}

/* The key's version as it was when the run took place. */
static CaseVersion *version_of_run(CaseVersion *version, const Run *run) {
    while (run->number < version->first_run) {
        version->superseded->sweep_case = version->sweep_case;
        version = version->superseded;
    }
    return version;
}

static void take_sample(Load *load, const Lines *line, Arena *scratch) {
    Record *record = load->record;
    const cJSON *json = json_parse_into(scratch, line->text, line->length);
    SampleEntry entry;
    if (!parse_sample(json, load->sweep, scratch, &entry)) {
        record_notice(record, line->place.path, line->number, "a damaged line is ignored");
        return;
    }
    record_keep_preview(record, &entry);
    entry.key = key_brought_forward(record, load->run, entry.key);
    CaseVersion *newest = hash_index_get(&record->versions_by_key, entry.key);
    load->nameless += !newest;
    if (!newest)
        return;
    CaseVersion *version = version_of_run(newest, load->run);
    version->lines += !entry.sample.provisional;
    if (!version->sweep_case)
        return;
    entry.sample.run = load->run;
    entry.sample.place = line->place;
    if (!judge_by_todays_rules(load, version, json, &entry, scratch))
        version->unreadable++;
    else if (entry.sample.status == STATUS_OK || load->run->number >= version->retry_from)
        record_add_sample(record, version, &entry, load->sweep);
}

/* No two samples of a run have the same line, since it has their times to the nanosecond. */
static bool load_copy(Load *load, const RunCopy *copy, Error *error) {
    Lines lines;
    bool ok = lines_open(&lines, copy->start, copy->first_line, error);
    for (size_t left = copy->lines; ok && left && lines_next(&lines); left--) {
        if (!string_starts_with(lines.text, SAMPLE_LINE_START))
            continue;
        Arena scratch = {0};
        if (hash_index_add(&load->seen, hash_bytes(0, lines.text, lines.length)))
            take_sample(load, &lines, &scratch);
        else
            load->repeated++;
        arena_release(&scratch);
    }
    return lines_close(&lines, error) && ok;
}

static void tell_of_samples(const Load *load, const RunCopy *copy, size_t count, const char *what) {
    Record *record = load->record;
    if (count)
        record_notice(record, copy->start.path, copy->first_line,
                      arena_printf(&record->arena, "%zu of this run's samples %s", count, what));
}

static bool load_run(Load *load, const RunCopies *copies, Error *error) {
    bool ok = true;
    LIST_EACH (copy, *copies)
        ok = ok && load_copy(load, copy, error);
    hash_index_release(&load->seen);
    /* A run with several copies got its notice when the inventory was taken. */
    tell_of_samples(load, copies->items, copies->count == 1 ? load->repeated : 0,
                    "are repeated; each counts once");
    tell_of_samples(load, copies->items, load->nameless,
                    "are left out, since no line names their case; is a file missing?");
    return ok;
}

static void claim_versions(Record *record, const Case *sweep_case, bool older_too) {
    for (const History *past = record_history(record, sweep_case); past;
         past = older_too ? past->older : NULL)
        if (!past->version->sweep_case)
            past->version->sweep_case = sweep_case;
}

/* A key can pass from one case to another, as when a variant is renamed. The case that has it now
 * must come before one that had it once. */
bool record_load_samples(Record *record, const Sweep *sweep, Error *error) {
    SWEEP_EACH_CASE (sweep_case, sweep)
        claim_versions(record, sweep_case, false);
    SWEEP_EACH_CASE (sweep_case, sweep)
        claim_versions(record, sweep_case, true);
    for (size_t i = 0; i < record->copies.count; i++) {
        Load load = {.record = record, .sweep = sweep, .run = record->runs.items[i]};
        if (!load_run(&load, &record->copies.items[i], error))
            return false;
    }
    return true;
}

void stored_output_describe(Text *text, const Sample *sample) {
    Lines lines = {0};
    Arena scratch = {0};
    Error ignored;
    const cJSON *line = NULL;
    if (sample->place.path && lines_open(&lines, sample->place, 1, &ignored) && lines_next(&lines))
        line = json_parse_into(&scratch, lines.text, lines.length);
    lines_close(&lines, &ignored);
    Output output;
    parse_output(line, &scratch, &output);
    if (line)
        output_describe(text, &output);
    else
        text_add(text, "(the record no longer has this sample)\n");
    arena_release(&scratch);
}
