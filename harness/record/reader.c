#include "record/record.h"

#include "record/fresh.h"
#include "record/inventory.h"

static void name_case(Record *record, StoredCase *stored, const CaseLine *line) {
    Arena *arena = &record->arena;
    stored->variant = arena_string(arena, line->variant);
    stored->values.capacity = line->values.count;
    stored->values.items = arena_array(arena, line->values.count, sizeof(NamedText));
    LIST_EACH (value, line->values)
        list_push(arena, &stored->values,
                  (NamedText){arena_string(arena, value->name), arena_string(arena, value->value)});
}

static void take_case_line(Record *record, const Run *run, const CaseLine *line) {
    CaseVersion *version = record_version(record, &line->binding.key);
    if (line->binding.fresh)
        record_restart_version(record, version);
    version->last_run = record_next_run_number(record);
    version->last_run_was_job = run->job != NULL;
    if (line->binding.inputs)
        version->inputs = line->binding.inputs;
    version->put_off_s = MAX(version->put_off_s, line->binding.put_off_s);
    if (line->binding.retry)
        version->retry_from = version->last_run;
    StoredCase *stored = record_bind(record, line->binding.identity, version);
    if (!stored->variant)
        name_case(record, stored, line);
}

/* A later run may be the only one that still tells of a mark, so each run looks at them all. */
static void take_run(Record *record, const ListedRun *listed, const FreshMarks *marks) {
    Run *run = listed->run;
    LIST_EACH (mark, *marks)
        if (mark->time <= run->time)
            record_mark_fresh(record, *mark);
    LIST_EACH (line, listed->case_lines)
        take_case_line(record, run, line);
    run->number = ++record->last_run_number;
    record->config = listed->run->config;
    list_push(&record->arena, &record->runs, run);
    list_push(&record->arena, &record->copies, listed->copies);
}

static FreshMarks distinct_marks(Inventory *inventory) {
    FreshMarks marks = {0};
    HashIndex seen SCOPED(hash_index_release) = {0};
    LIST_EACH (listed, inventory->runs) {
        LIST_EACH (mark, (*listed)->fresh_marks) {
            Hash digest = hash_bytes(hash_string(mark->machine, mark->variant), &mark->time,
                                     sizeof mark->time);
            if (hash_index_add(&seen, digest))
                list_push(&inventory->arena, &marks, *mark);
        }
    }
    return marks;
}

static Record part_of(const Record *whole) {
    return (Record){.folder = whole->folder,
                    .is_part = true,
                    .sampled_keys = whole->sampled_keys,
                    .copied_after_s = whole->copied_after_s,
                    .earlier_keys = whole->earlier_keys};
}

static void take_parts(Record *whole, const Inventory *inventory, const FreshMarks *marks,
                       Records *parts) {
    HashIndex by_class SCOPED(hash_index_release) = {0};
    LIST_EACH (listed, inventory->runs) {
        const Run *run = (*listed)->run;
        Record *part = hash_index_get(&by_class, run->machine.class_hash);
        if (!part) {
            part = arena_new(&whole->arena, Record);
            *part = part_of(whole);
            hash_index_set(&by_class, run->machine.class_hash, part);
            list_push(&whole->arena, parts, part);
        }
        part->last_run_number = run->number - 1;
        take_run(part, *listed, marks);
        part->last_run_number = whole->last_run_number;
    }
}

bool record_open_parts(Record *record, const char *folder, int runs_before, Records *parts,
                       Error *error) {
    *record = (Record){.last_run_number = runs_before};
    record->folder = arena_string(&record->arena, folder);
    Inventory inventory SCOPED(inventory_release);
    bool ok = inventory_take(&inventory, record, error);
    keys_bring_forward(&inventory, record);
    FreshMarks marks = distinct_marks(&inventory);
    LIST_EACH (listed, inventory.runs)
        take_run(record, *listed, &marks);
    if (ok && parts)
        take_parts(record, &inventory, &marks, parts);
    return ok;
}

bool record_open(Record *record, const char *folder, Error *error) {
    return record_open_parts(record, folder, 0, NULL, error);
}
