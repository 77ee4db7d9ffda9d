#include "results/site.h"

#include "base/files.h"
#include "cases/case_list.h"
#include "cases/space.h"
#include "config/config.h"
#include "record/reader.h"
#include "results/stored_cases.h"
#include "results/tuned.h"

#include <string.h>
#include <unistd.h>

static const Run *newest_run(const Record *record) {
    return record->runs.items[record->runs.count - 1];
}

static bool parse_stored_config(Site *site, const Location *location, Error *error) {
    Record *record = &site->record;
    ConfigOrigin origin = {.overrides = location->overrides};
    origin.path = arena_printf(&record->arena, "the config in %s/%s", record->folder,
                               newest_run(record)->file);
    return config_parse(&site->sweep, &origin, record->config, strlen(record->config), error);
}

/* A sweep's name stands for its results, unless a folder or a config is called just that. A program
 * often is, and is no config. */
static const char *path_or_results(Arena *arena, const Location *location) {
    const char *path = location->path;
    if (!path || strchr(path, '/') || path_is_folder(path) ||
        (access(path, F_OK) == 0 && access(path, X_OK) != 0))
        return path;
    const char *results =
        path_join(arena, path_join(arena, location->dir ? location->dir : ".", "results"), path);
    return path_is_folder(results) ? results : path;
}

static bool read_location(Site *site, const Location *location, const Machine *machine,
                          int runs_before, Error *error) {
    *site = (Site){.has_config = !location->path || !path_is_folder(location->path)};
    if (site->has_config && !location_load_config(location, &site->sweep, error))
        return false;
    const char *folder =
        site->has_config ? location_folder(location, &site->sweep, "results") : location->path;
    if (!record_open_part(&site->record, folder, machine, runs_before, error))
        return false;
    if (!site->record.runs.count)
        return error_usage(error, "%s holds no results; `sweepbench run` measures them", folder);
    return site->has_config || parse_stored_config(site, location, error);
}

bool site_read(Site *site, const Location *location, const Machine *machine, int runs_before,
               Error *error) {
    Arena arena SCOPED(arena_release) = {0};
    Location found = *location;
    found.path = path_or_results(&arena, location);
    return read_location(site, &found, machine, runs_before, error);
}

/* A report has a row for every case of the config, measured or not, unless `tune` has
 * chosen among them or there are too many to list. "cores" and "max" are those of the machine that
 * measured last, not of this one. */
static bool list_cases(Site *site, bool stored_too, Error *error) {
    Sweep *sweep = &site->sweep;
    const Machine *machine = &newest_run(&site->record)->machine;
    Space space;
    bool ok = space_open(&space, sweep, machine->cores, machine->cpus, error);
    if (ok && newest_run(&site->record)->tuned_by)
        space_add_tuned_cases(&space, &site->record, newest_run(&site->record));
    else if (ok && space_size(&space) > MAX_CASES)
        space_add_stored_cases(&space, &site->record, true);
    if (sweep->cases.count)
        site->untried = untried_notice(&space, &sweep->arena);
    ok = ok && (sweep->cases.count || sweep_expand(sweep, machine->cores, machine->cpus, error));
    if (ok && stored_too)
        space_add_stored_cases(&space, &site->record, false);
    if (ok)
        sweep_order_cases(sweep);
    space_release(&space);
    return ok;
}

bool site_find_cases(Site *site, bool stored_too, FindPrograms *find_programs, Error *error) {
    if (!list_cases(site, stored_too, error))
        return false;
    if (!site->has_config)
        return true;
    if (!find_programs(&site->sweep, &site->record, &site->present, error))
        return false;
    record_follow_renames(&site->record, &site->sweep, &site->present);
    return true;
}

void site_release(Site *site) {
    record_release(&site->record);
    sweep_release(&site->sweep);
}
