#include "cli/source.h"

#include "base/files.h"
#include "cases/expand.h"
#include "cli/console.h"
#include "cli/job.h"
#include "config/config.h"
#include "results/renamed.h"

#include <string.h>

typedef struct SourceParts {
    Sweep sweep;
    Record record;
} SourceParts;

static bool open_record(Source *source, const char *folder, Error *error) {
    Record *record = &source->parts->record;
    if (!record_open(record, folder, error))
        return false;
    source->results_folder = record->folder;
    return record->runs.count ||
           error_usage(error, "%s holds no results; `sweepbench run` measures them", folder);
}

static bool read_stored_sweep(SourceParts *parts, const Options *options, Error *error) {
    Record *record = &parts->record;
    ConfigOrigin origin = {.overrides = options->set};
    origin.path = arena_printf(&record->arena, "the config in %s/%s", record->folder,
                               record->runs.items[record->runs.count - 1]->file);
    return config_parse(&parts->sweep, &origin, record->config, strlen(record->config), error);
}

/* "cores" and "max" are those of the machine that measured last, not of the one that reports. */
static bool join(Source *source, const Options *options, Error *error) {
    Sweep *sweep = &source->parts->sweep;
    Record *record = &source->parts->record;
    const Machine *machine = &record->runs.items[record->runs.count - 1]->machine;
    if (!sweep_expand(sweep, machine->cores, machine->cpus, error))
        return false;
    source->reports_folder = sweep_folder(sweep, options, "reports");
    CaseContext context = {.sweep = sweep};
    bool *runnable = arena_array(&sweep->arena, sweep->cases.count, sizeof *runnable);
    CaseKey *keys = sweep->path ? case_keys(&context, runnable) : NULL;
    const PresentPrograms *present = keys ? &(PresentPrograms){keys, runnable} : NULL;
    if (present)
        record_follow_renames(record, sweep, present);
    bool ok = record_load_samples(record, sweep, error);
    if (ok)
        dataset_join(&source->dataset, sweep, record, present);
    free(keys);
    programs_release(&context.programs);
    return ok;
}

bool source_open_results(Source *source, const char *folder, const Options *options, Error *error) {
    *source = (Source){.parts = memory_zeroed(1, sizeof *source->parts)};
    return open_record(source, folder, error) && read_stored_sweep(source->parts, options, error) &&
           join(source, options, error);
}

static bool open_config(Source *source, const char *path, const Options *options, Error *error) {
    *source = (Source){.parts = memory_zeroed(1, sizeof *source->parts)};
    Sweep *sweep = &source->parts->sweep;
    bool ok = load_config(sweep, path, options, error) &&
              open_record(source, sweep_folder(sweep, options, "results"), error) &&
              join(source, options, error);
    console_notices(&sweep->warnings);
    return ok;
}

bool source_open(Source *source, const char *path, const Options *options, Error *error) {
    bool ok = path && path_is_folder(path) ? source_open_results(source, path, options, error)
                                           : open_config(source, path, options, error);
    console_notices(&source->parts->record.notices);
    return ok;
}

void source_release(Source *source) {
    dataset_release(&source->dataset);
    if (source->parts) {
        record_release(&source->parts->record);
        sweep_release(&source->parts->sweep);
    }
    free(source->parts);
    *source = (Source){0};
}
