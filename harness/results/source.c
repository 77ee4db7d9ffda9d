#include "results/source.h"

#include "base/files.h"
#include "cases/case_list.h"
#include "cases/expand.h"
#include "config/config.h"
#include "record/reader.h"
#include "results/renamed.h"
#include "results/stored_cases.h"

#include <string.h>

static const Run *newest_run(const Record *record) {
    return record->runs.items[record->runs.count - 1];
}

static bool open_record(Source *source, const char *folder, Error *error) {
    if (!record_open(&source->record, folder, error))
        return false;
    source->results_folder = source->record.folder;
    return source->record.runs.count ||
           error_usage(error, "%s holds no results; `sweepbench run` measures them", folder);
}

static bool open_config(Source *source, const Location *location, Error *error) {
    return location_load_config(location, &source->sweep, error) &&
           open_record(source, location_folder(location, &source->sweep, "results"), error);
}

static bool open_folder(Source *source, const Location *location, Error *error) {
    Record *record = &source->record;
    if (!open_record(source, location->path, error))
        return false;
    ConfigOrigin origin = {.overrides = location->overrides};
    origin.path = arena_printf(&record->arena, "the config in %s/%s", record->folder,
                               newest_run(record)->file);
    return config_parse(&source->sweep, &origin, record->config, strlen(record->config), error);
}

static bool is_too_large_to_list(const Space *space) {
    double total = 0;
    LIST_EACH (grid, space->grids)
        total += grid_size(grid, ~0u);
    return total > MAX_CASES;
}

/* A report has a row for every case of the config, measured or not, unless there are too many to
 * list. "cores" and "max" are those of the machine that measured last, not of this one. */
static bool choose_cases(Source *source, Error *error) {
    const Machine *machine = &newest_run(&source->record)->machine;
    Space space;
    bool ok = space_open(&space, &source->sweep, machine->cores, machine->cpus, error);
    if (ok && is_too_large_to_list(&space)) {
        space_add_stored_cases(&space, &source->record, true);
        sweep_order_cases(&source->sweep);
    }
    space_release(&space);
    return ok && (source->sweep.cases.count ||
                  sweep_expand(&source->sweep, machine->cores, machine->cpus, error));
}

static bool load_and_join(Source *source, Error *error) {
    Sweep *sweep = &source->sweep;
    CaseContext context = {.sweep = sweep};
    bool *runnable = arena_array(&sweep->arena, sweep->cases.count, sizeof *runnable);
    CaseKey *keys = sweep->path ? case_keys(&context, runnable) : NULL;
    const PresentPrograms *present = keys ? &(PresentPrograms){keys, runnable} : NULL;
    if (present)
        record_follow_renames(&source->record, sweep, present);
    bool ok = record_load_samples(&source->record, sweep, error);
    if (ok)
        dataset_join(&source->dataset, sweep, &source->record, present);
    free(keys);
    programs_release(&context.programs);
    return ok;
}

static void add_notices(Source *source, const Strings *notices) {
    LIST_EACH (notice, *notices)
        list_push(&source->sweep.arena, &source->notices, *notice);
}

bool source_open(Source *source, const SourceRequest *request, Error *error) {
    const Location *location = &request->location;
    *source = (Source){0};
    bool is_folder = location->path && path_is_folder(location->path);
    bool ok = (is_folder ? open_folder : open_config)(source, location, error) &&
              choose_cases(source, error) && load_and_join(source, error);
    if (ok)
        source->reports_folder = location_folder(location, &source->sweep, "reports");
    if (!is_folder)
        add_notices(source, &source->sweep.warnings);
    add_notices(source, &source->record.notices);
    return ok;
}

void source_release(Source *source) {
    dataset_release(&source->dataset);
    record_release(&source->record);
    sweep_release(&source->sweep);
    *source = (Source){0};
}
