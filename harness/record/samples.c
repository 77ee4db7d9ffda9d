#include "record/samples.h"

#include "cases/space.h"
#include "output/verify.h"
#include "record/inventory.h"
#include "record/lines.h"

#include <string.h>

/* The reading of one run's samples. */
typedef struct {
    Record *record;
    const Sweep *sweep;
    const Run *run;
    HashIndex seen; /* the digests of its sample lines so far */
    size_t nameless, repeated;
} Load;

static bool hashes_stream(const MetricRule *rule) {
    return rule_hashes(rule) && !rule_reads_files(rule);
}

static bool some_variant_hashes_files(const Sweep *sweep) {
    LIST_EACH (variant, sweep->variants)
        LIST_EACH (rule, (*variant)->output.metric_rules)
            if (rule_hashes(rule) && rule_reads_files(rule))
                return true;
    return false;
}

/* Whether 0.1.0 or 0.2.0 stored this digest for the rules that the variant has. */
static bool is_earlier_digest(const Sweep *sweep, const Variant *variant, Hash stored) {
    Hash first = 0, added = 2;
    LIST_EACH (formula, variant->output.formulas)
        if (formula->metric < BUILTIN_METRICS)
            return false;
    LIST_EACH (rule, variant->output.metric_rules) {
        if (rule->any_order)
            return false;
        bool is_time =
            unit_is_time(rule->unit) && (rule->unit_given || rule->metric < BUILTIN_METRICS);
        /* Those releases converted only times, and left other units out of the digest. */
        if (!is_time && rule->to_stored.times != rule->to_stored.per)
            return false;
        Factor seconds = is_time ? rule->to_stored : FACTOR_ONE;
        first = hash_string(hash_string(first, rule->name), rule->regex.text);
        first = hash_string(hash_string(first, rule->from), rule->scale);
        first = hash_word(hash_word(first, rule->match), (uint64_t)(seconds.per / seconds.times));
        added = hash_word(added, is_time ? (uint64_t)seconds.times : 0);
        if (hashes_stream(rule) && some_variant_hashes_files(sweep))
            added = hash_word(added, 1);
    }
    LIST_EACH (regex, variant->output.expect)
        first = hash_string(hash_string(first, "expect"), regex->text);
    LIST_EACH (regex, variant->output.reject)
        first = hash_string(hash_string(first, "reject"), regex->text);
    return stored == first || stored == hash_word(first, added);
}

/* Whether the checksum is the hash of a stream's text and not of its bytes, as in 0.1.0. There all
 * bytes that are not UTF-8 look alike, and a long stream lacks its middle. */
static bool hashed_only_text(const Variant *variant, const SampleEntry *entry) {
    const Output *output = &entry->output;
    LIST_EACH (rule, variant->output.metric_rules) {
        bool from_stderr = string_equal(rule->from, "stderr");
        if (hashes_stream(rule))
            return !(from_stderr ? output->err_hash : output->out_hash) &&
                   (set_has(entry->sample.flags, FLAG_OUTPUT_CUT) ||
                    strstr(from_stderr ? output->err : output->out, "\uFFFD"));
    }
    return false;
}

static Case case_as_read(const Load *load, const CaseVersion *version) {
    Case as_read = *version->sweep_case;
    if (load->record->read_as)
        as_read.variant = &load->record->read_as[as_read.variant->position];
    return as_read;
}

/* What an earlier release read under the same rules stands if too little output was kept, or if a
 * pattern finds nothing, since its patterns were POSIX's. Returns false if the rules have changed
 * and the output that was kept does not suffice. */
static bool read_again(const Load *load, CaseVersion *version, SampleEntry *entry, bool same_rules,
                       Arena *scratch) {
    const Sweep *sweep = load->sweep;
    Case as_read = case_as_read(load, version);
    const Variant *variant = as_read.variant;
    bool from_earlier_release =
        !same_rules && is_earlier_digest(sweep, variant, entry->reading_rules);
    bool suffices = output_suffices(&entry->output, variant);
    if (!suffices && !same_rules && !from_earlier_release)
        return false;
    Sample again = entry->sample;
    size_t bytes = sweep->metrics.count * sizeof *again.values;
    again.values = memcpy(arena_uncleared(scratch, bytes), again.values, bytes);
    bool found = suffices && reading_apply(sweep, &as_read, &entry->output, scratch, &again, NULL);
    if (found || (suffices && !from_earlier_release))
        entry->sample = again;
    else
        entry->sample.checksum_is_former = from_earlier_release && entry->sample.checksum;
    entry->sample.checksum_is_partial = hashed_only_text(variant, entry);
    version->reread += !same_rules && !from_earlier_release;
    return true;
}

/* Gives a stored sample the verdict that it would get if it were taken now. Returns false if that
 * cannot be told from the output that was kept. */
static bool judge_by_todays_rules(const Load *load, CaseVersion *version, const cJSON *line,
                                  SampleEntry *entry, Arena *scratch) {
    Case as_read = case_as_read(load, version);
    const Variant *variant = as_read.variant;
    Sample *sample = &entry->sample;
    bool ended_well = exit_codes_include(&variant->output.exit_codes, sample->exit_code);
    if (sample->status == STATUS_OK && sample->exit_code >= 0 && !ended_well) {
        sample->status = STATUS_FAILED;
        sample->reason = arena_printf(scratch, "exit status %d", sample->exit_code);
    }
    bool same_rules = entry->reading_rules == reading_rules(load->sweep, &as_read);
    /* If a process that ended well has failed, that was the reader's verdict, which can change. */
    if (ended_well && (!same_rules || sample->status == STATUS_FAILED)) {
        parse_output(line, scratch, &entry->output);
        if (!read_again(load, version, entry, same_rules, scratch))
            return false;
    }
    verify_demand_answer(variant, sample);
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
        Arena scratch SCOPED(arena_release) = {0};
        if (hash_index_add(&load->seen, hash_bytes(0, lines.text, lines.length)))
            take_sample(load, &lines, &scratch);
        else
            load->repeated++;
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

/* Which of a case's versions it may claim, in the order of the passes. */
typedef enum { CLAIM_LAST_BOUND, CLAIM_NEWEST, CLAIM_ALL, CLAIMS } Claim;

static void claim_versions(const History *history, const Case *sweep_case, Claim claim) {
    for (const History *past = history; past; past = claim == CLAIM_ALL ? past->older : NULL)
        if (!past->version->sweep_case &&
            (claim != CLAIM_LAST_BOUND || past->run == past->version->last_run))
            past->version->sweep_case = sweep_case;
}

/* Stored cases that the sweep lacks still link its runs. Their values are given in full, so the
 * space needs no count of cores. */
static bool claim_the_rest(Record *record, Sweep *sweep, Error *error) {
    Space space SCOPED(space_release) = {0};
    bool ok = true;
    LIST_EACH (each, record->cases) {
        const StoredCase *stored = *each;
        if (!ok || !stored->variant || stored->history->version->sweep_case)
            continue;
        ok = space.sweep || space_open(&space, sweep, 1, 1, error);
        if (ok)
            claim_versions(stored->history,
                           space_unlisted_case(&space, stored->variant, &stored->values),
                           CLAIM_ALL);
    }
    return ok;
}

/* A key can pass from one case to another, as when a variant is renamed. The case that has it now
 * must come before one that had it once. */
bool record_load_samples(Record *record, Sweep *sweep, Error *error) {
    const Case *sweep_case;
    for (Claim claim = 0; claim < CLAIMS; claim++)
        for (size_t i = 0; (sweep_case = record_case_at(record, sweep, i)); i++)
            claim_versions(record_history(record, sweep_case), sweep_case, claim);
    if (!claim_the_rest(record, sweep, error))
        return false;
    for (size_t i = 0; i < record->copies.count; i++) {
        Load load = {.record = record, .sweep = sweep, .run = record->runs.items[i]};
        if (!load_run(&load, &record->copies.items[i], error))
            return false;
    }
    return true;
}

void stored_output_describe(Text *text, const Sample *sample) {
    Lines lines = {0};
    Arena scratch SCOPED(arena_release) = {0};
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
}
