#include "record/reader.h"

#include "record/fresh.h"
#include "record/survey.h"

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
    if (line->binding.retry)
        version->retry_from = version->last_run;
    StoredCase *stored = record_bind(record, line->binding.identity, version);
    if (!stored->variant)
        name_case(record, stored, line);
}

/* A later run may be the only one that still tells of a mark, so each run looks at them all. */
static void take_run(Record *record, const SurveyedRun *surveyed, const FreshMarks *marks) {
    Run *run = surveyed->run;
    LIST_EACH (mark, *marks)
        if (mark->time <= run->time)
            record_mark_fresh(record, *mark);
    LIST_EACH (line, surveyed->case_lines)
        take_case_line(record, run, line);
    run->number = ++record->last_run_number;
    record->config = surveyed->config;
    list_push(&record->arena, &record->runs, run);
    list_push(&record->arena, &record->copies, surveyed->copies);
}

static FreshMarks distinct_marks(Survey *survey) {
    FreshMarks marks = {0};
    HashIndex seen = {0};
    LIST_EACH (surveyed, survey->runs) {
        LIST_EACH (mark, (*surveyed)->fresh_marks) {
            Hash digest = hash_bytes(hash_string(mark->machine, mark->variant), &mark->time,
                                     sizeof mark->time);
            if (hash_index_add(&seen, digest))
                list_push(&survey->arena, &marks, *mark);
        }
    }
    hash_index_release(&seen);
    return marks;
}

bool record_open_part(Record *record, const char *folder, const Machine *machine, int runs_before,
                      Error *error) {
    *record = (Record){.last_run_number = runs_before};
    record->folder = arena_string(&record->arena, folder);
    Survey survey;
    bool ok = survey_folder(&survey, record, error);
    FreshMarks marks = distinct_marks(&survey);
    LIST_EACH (surveyed, survey.runs) {
        if (!machine || (*surveyed)->run->machine.class_hash == machine->class_hash)
            take_run(record, *surveyed, &marks);
        else
            record->last_run_number++;
    }
    survey_release(&survey);
    return ok;
}

bool record_open(Record *record, const char *folder, Error *error) {
    return record_open_part(record, folder, NULL, 0, error);
}
