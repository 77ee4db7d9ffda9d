#include "record/fresh.h"

#include <math.h>

/* A NULL variant stands for all of them, and so only a mark for all covers it. */
static bool covers(const FreshMark *mark, Hash machine, const char *variant) {
    return mark->machine == machine && (!mark->variant || string_equal(mark->variant, variant));
}

double record_fresh_time(const Record *record, Hash machine, const char *variant) {
    double newest = 0;
    LIST_EACH (mark, record->fresh_marks)
        if (covers(mark, machine, variant))
            newest = fmax(newest, mark->time);
    return newest;
}

void record_restart_version(Record *record, CaseVersion *version) {
    int next_run = record_next_run_number(record);
    if (version->first_run == next_run)
        return;
    record_supersede(record, version, false);
    version->first_run = next_run;
}

static void keep_mark(Record *record, FreshMark mark) {
    size_t kept = 0;
    LIST_EACH (older, record->fresh_marks)
        if (!covers(&mark, older->machine, older->variant) || older->time > mark.time)
            record->fresh_marks.items[kept++] = *older;
    record->fresh_marks.count = kept;
    list_push(&record->arena, &record->fresh_marks, mark);
}

void record_mark_fresh(Record *record, FreshMark mark) {
    if (record_fresh_time(record, mark.machine, mark.variant) >= mark.time)
        return;
    keep_mark(record, mark);
    LIST_EACH (stored, record->cases)
        for (const History *past = (*stored)->history; past; past = past->older)
            if (covers(&mark, past->version->key.machine, (*stored)->variant))
                record_restart_version(record, past->version);
}
