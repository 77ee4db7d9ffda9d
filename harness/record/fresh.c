#include "record/fresh.h"

#include <math.h>

/* Whether the mark is about that variant. A NULL name means all variants, here as in a mark. */
static bool is_about(const FreshMark *mark, Hash machine, const char *variant) {
    return mark->machine == machine && (!mark->variant || string_equal(mark->variant, variant));
}

static bool says_as_much(const FreshMark *mark, const FreshMark *other) {
    return is_about(mark, other->machine, other->variant) && mark->time >= other->time &&
           (!mark->narrowed || (other->narrowed && mark->time == other->time));
}

void record_restart_version(Record *record, CaseVersion *version) {
    int next_run = record_next_run_number(record);
    if (version->first_run == next_run)
        return;
    record_supersede(record, version, false);
    version->first_run = next_run;
}

static void restart_case(Record *record, const FreshMark *mark, const StoredCase *stored) {
    for (const History *past = stored->history; past; past = past->older)
        if (is_about(mark, past->version->key.machine, stored->variant))
            record_restart_version(record, past->version);
}

void record_mark_fresh(Record *record, FreshMark mark) {
    LIST_EACH (known, record->fresh_marks)
        if (says_as_much(known, &mark))
            return;
    size_t kept = 0;
    LIST_EACH (older, record->fresh_marks)
        if (!says_as_much(&mark, older))
            record->fresh_marks.items[kept++] = *older;
    record->fresh_marks.count = kept;
    list_push(&record->arena, &record->fresh_marks, mark);

    LIST_EACH (identity, mark.cases) {
        const StoredCase *stored = hash_index_get(&record->cases_by_identity, *identity);
        if (stored)
            restart_case(record, &mark, stored);
    }
    for (size_t i = 0; !mark.narrowed && i < record->cases.count; i++)
        restart_case(record, &mark, record->cases.items[i]);
}

static void mark_variant(Record *record, const Sweep *sweep, FreshMark mark, bool narrowed) {
    for (size_t i = 0; narrowed && i < record->cases.count; i++) {
        const StoredCase *stored = record->cases.items[i];
        if (!is_about(&mark, mark.machine, stored->variant))
            continue;
        if (hash_index_get(&sweep->cases_by_identity, stored->identity))
            list_push(&record->arena, &mark.cases, stored->identity);
        else
            mark.narrowed = true;
    }
    if (!mark.narrowed)
        mark.cases.count = 0;
    record_mark_fresh(record, mark);
}

void record_start_fresh(Record *record, const CaseContext *context, const Strings *only,
                        bool narrowed) {
    FreshMark mark = {.machine = context->machine, .time = record_next_time(record)};
    if (!only->count)
        mark_variant(record, context->sweep, mark, narrowed);
    LIST_EACH (name, *only) {
        mark.variant = *name;
        mark_variant(record, context->sweep, mark, narrowed);
    }
}

const Hash *record_rebuilds(Record *record, const CaseContext *context) {
    const Sweep *sweep = context->sweep;
    Hash *rebuilds = arena_array(&record->arena, sweep->variants.count, sizeof *rebuilds);
    LIST_EACH (variant, sweep->variants) {
        double time = 0;
        LIST_EACH (mark, record->fresh_marks)
            if (is_about(mark, context->machine, (*variant)->name))
                time = fmax(time, mark->time);
        rebuilds[(*variant)->position] = time > 0 ? hash_bytes(0, &time, sizeof time) : 0;
    }
    return rebuilds;
}
