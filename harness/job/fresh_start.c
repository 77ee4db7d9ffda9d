#include "job/fresh_start.h"

#include "record/fresh.h"

/* A Slurm task speaks only for its own cases, and the plan begins those again one by one. */
static void mark_variants(Record *record, const PlanChoices *choices, Hash machine) {
    if (!choices->fresh || choices->task)
        return;
    double time = record_next_time(record);
    if (!choices->only.count)
        record_mark_fresh(record, (FreshMark){machine, NULL, time});
    LIST_EACH (name, choices->only)
        record_mark_fresh(record, (FreshMark){machine, *name, time});
}

/* A build's folder is named for the mark, so that a run which resumes this one still rebuilds. */
void fresh_start(Record *record, const PlanChoices *choices, CaseContext *context) {
    mark_variants(record, choices, context->machine);
    const Sweep *sweep = context->sweep;
    Hash *rebuilds = arena_array(&record->arena, sweep->variants.count, sizeof *rebuilds);
    LIST_EACH (variant, sweep->variants) {
        double time = record_fresh_time(record, context->machine, (*variant)->name);
        rebuilds[(*variant)->position] = time > 0 ? hash_bytes(0, &time, sizeof time) : 0;
    }
    context->rebuilds = rebuilds;
}
