#include "record/inventory.h"

#include "base/contents.h"
#include "base/files.h"
#include "config/config.h"
#include "record/lines.h"

#include <math.h>
#include <string.h>

typedef struct {
    Inventory *inventory;
    Record *record;
    HashIndex runs_by_id;
    const char *last_config;
    Lines lines;
    ListedRun *run;          /* the one that the present line belongs to, or NULL */
    InputTable inputs;       /* of that run */
    double *sampled_until_s; /* for Record.sampled_keys; NULL until the run has a sample */
    char last_sample[256];   /* the start of its line */
    Error *error;
} Walk;

static void notice(const Walk *walk, const char *what) {
    record_notice(walk->record, walk->lines.place.path, walk->lines.number, what);
}

/* Most runs have the config of the one before, which is then kept once. */
static const char *keep_config(Walk *walk, const char *config) {
    if (!string_equal(walk->last_config, config))
        walk->last_config = arena_string(&walk->record->arena, config);
    return walk->last_config;
}

static ListedRun *find_or_add_run(Walk *walk, const cJSON *line, const Run *parsed) {
    Arena *arena = &walk->record->arena;
    Hash id = hash_string(0, parsed->id);
    ListedRun *found = hash_index_get(&walk->runs_by_id, id);
    if (found) {
        notice(walk, "this is a copy of another run's lines; each sample counts once");
        return found;
    }
    found = arena_new(&walk->inventory->arena, ListedRun);
    *found = (ListedRun){.run = arena_new(arena, Run),
                         .fresh_marks = parse_fresh_marks(line, parsed, arena)};
    *found->run = *parsed;
    found->run->config = keep_config(walk, json_string(line, "config"));
    hash_index_set(&walk->runs_by_id, id, found);
    list_push(&walk->inventory->arena, &walk->inventory->runs, found);
    return found;
}

static double number_after(const char *text, const char *name) {
    const char *found = strstr(text, name);
    return found ? fmax(0, strtod(found + strlen(name), NULL)) : 0;
}

/* The file's date says best when its last sample was taken. A date that is later than the sample's
 * own account shows a copy, and the project's files may then have been copied a little later. */
static void end_run(Walk *walk) {
    static const double LONGEST_COPY_S = 60;
    double date_s;
    if (walk->sampled_until_s && isfinite(date_s = file_modified_s(walk->lines.place.path))) {
        double ended_s = walk->run->run->time + number_after(walk->last_sample, "\"started_s\":") +
                         number_after(walk->last_sample, "\"untimed_s\":") +
                         number_after(walk->last_sample, "\"wall_s\":");
        double *copied_s = &walk->record->copied_after_s;
        if (date_s > ended_s + 1 && (!*copied_s || ended_s < *copied_s))
            *copied_s = ended_s;
        *walk->sampled_until_s = fmax(ended_s, date_s + fmin(date_s - ended_s, LONGEST_COPY_S));
    }
    walk->sampled_until_s = NULL;
    walk->run = NULL;
    input_table_release(&walk->inputs);
}

static bool take_header(Walk *walk, const cJSON *line) {
    Record *record = walk->record;
    const Lines *lines = &walk->lines;
    if (json_number(line, "format") > RECORD_FORMAT)
        return error_usage(
            walk->error, "%s: written in format %g by a newer sweepbench; this one reads up to %d",
            lines->place.path, json_number(line, "format"), RECORD_FORMAT);
    Run run = {0};
    end_run(walk);
    if (!string_equal(json_string(line, "type"), "run") || !parse_run(line, &record->arena, &run)) {
        notice(walk, lines->number == 1
                         ? "this file does not begin as a record does, and is ignored"
                         : "a run's first line is damaged, and the run is ignored");
        return true;
    }
    walk->run = find_or_add_run(walk, line, &run);
    list_push(&record->arena, &walk->run->copies,
              (RunCopy){.start = lines->place, .first_line = lines->number});
    return true;
}

static void take_case_line(Walk *walk, const cJSON *line) {
    CaseLine taken;
    if (!string_equal(json_string(line, "type"), "case") ||
        !parse_binding(line, &walk->inputs, &walk->record->arena, &taken.binding)) {
        notice(walk, "a damaged line is ignored");
        return;
    }
    parse_case_names(line, &walk->inventory->arena, &taken.variant, &taken.values);
    list_push(NULL, &walk->run->case_lines, taken);
}

/* The key is a sample's second member, so the line need not be parsed. */
static bool is_sample_line(const char *line, Hash *key) {
    static const char START[] = SAMPLE_LINE_START ",\"key\":\"";
    if (!string_starts_with(line, START))
        return false;
    *key = strtoull(line + sizeof START - 1, NULL, 16);
    return true;
}

static void note_sample(Walk *walk) {
    const char *line = walk->lines.text;
    Hash key;
    if (!walk->run || !is_sample_line(line, &key))
        return;
    if (!walk->sampled_until_s)
        walk->sampled_until_s = arena_new(&walk->record->arena, double);
    hash_index_set(&walk->record->sampled_keys, key, walk->sampled_until_s);
    memcpy(walk->last_sample, line, MIN(walk->lines.length + 1, sizeof walk->last_sample - 1));
}

static bool take_line(Walk *walk) {
    const Lines *lines = &walk->lines;
    bool is_header = lines->number == 1 || string_starts_with(lines->text, RUN_LINE_START);
    bool ok = true;
    if (is_header || (walk->run && !string_starts_with(lines->text, SAMPLE_LINE_START))) {
        Arena scratch SCOPED(arena_release) = {0};
        const cJSON *line = json_parse_into(&scratch, lines->text, lines->length);
        if (is_header)
            ok = take_header(walk, line);
        else
            take_case_line(walk, line);
    } else {
        note_sample(walk);
    }
    if (walk->run)
        walk->run->copies.items[walk->run->copies.count - 1].lines++;
    return ok;
}

static bool list_file(Walk *walk, const char *name) {
    Record *record = walk->record;
    long number = strtol(name, NULL, 10);
    if (number > record->last_file_number && number < 1000000000)
        record->last_file_number = number;
    LinePlace start = {.path = path_join(&record->arena, record->folder, name)};
    bool ok = lines_open(&walk->lines, start, 1, walk->error);
    while (ok && lines_next(&walk->lines))
        ok = take_line(walk);
    end_run(walk);
    if (walk->lines.torn)
        notice(walk, "the last line is incomplete (its run was cut off, or is writing it) and is "
                     "ignored");
    return lines_close(&walk->lines, walk->error) && ok;
}

static void put_longest_copy_first(ListedRun *listed) {
    RunCopy *first = listed->copies.items;
    LIST_EACH (copy, listed->copies) {
        if (copy->lines > first->lines) {
            RunCopy shorter = *first;
            *first = *copy;
            *copy = shorter;
        }
    }
    listed->run->file = path_last(first->start.path);
}

/* Older files give their time in whole seconds, and their names begin with a running number. */
static int compare_runs(const void *left, const void *right) {
    const Run *a = (*(ListedRun *const *)left)->run, *b = (*(ListedRun *const *)right)->run;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    int by_name = strcmp(a->file, b->file);
    return by_name ? by_name : strcmp(a->id, b->id);
}

bool inventory_take(Inventory *inventory, Record *record, Error *error) {
    *inventory = (Inventory){0};
    Walk walk = {.inventory = inventory, .record = record, .error = error};
    Strings names;
    bool ok = folder_list(&inventory->arena, record->folder, ".jsonl", &names, error);
    LIST_EACH (name, names)
        ok = ok && list_file(&walk, *name);
    hash_index_release(&walk.runs_by_id);
    LIST_EACH (listed, inventory->runs)
        put_longest_copy_first(*listed);
    if (inventory->runs.count)
        qsort(inventory->runs.items, inventory->runs.count, sizeof(ListedRun *), compare_runs);
    return ok;
}

void inventory_release(Inventory *inventory) {
    LIST_EACH (listed, inventory->runs)
        free((*listed)->case_lines.items);
    arena_release(&inventory->arena);
}

bool listed_run_open_space(const ListedRun *listed, Sweep *sweep, Space *space) {
    const Run *run = listed->run;
    Error ignored;
    return config_parse(sweep, &(ConfigOrigin){.path = run->file}, run->config, strlen(run->config),
                        &ignored) &&
           space_open(space, sweep, run->machine.cores, run->machine.cpus, &ignored);
}

void listed_run_skim(const ListedRun *listed,
                     void (*see)(void *context, Hash key, const char *line), void *context) {
    Hash key;
    const RunCopy *copy = listed->copies.items;
    Lines lines;
    Error ignored;
    bool is_open = lines_open(&lines, copy->start, copy->first_line, &ignored);
    for (size_t i = 0; is_open && i < copy->lines && lines_next(&lines); i++)
        if (is_sample_line(lines.text, &key))
            see(context, key, lines.text);
    lines_close(&lines, &ignored);
}
