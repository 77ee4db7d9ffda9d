#include "results/location.h"

#include "base/files.h"
#include "config/config.h"

#include <string.h>
#include <unistd.h>

const char *kernels_folder(Arena *arena) {
    return path_join(arena, path_of_installation(arena), "kernels");
}

bool location_load_config(const Location *location, Sweep *sweep, Error *error) {
    if (!location->path && access(DEFAULT_CONFIG, F_OK) != 0)
        return error_usage(error, "there is no " DEFAULT_CONFIG
                                  " here; name a config, or write one with `sweepbench init`");
    Arena arena SCOPED(arena_release) = {0};
    ConfigOrigin origin = {.path = location->path ? location->path : DEFAULT_CONFIG,
                           .kernels_dir = kernels_folder(&arena),
                           .overrides = location->overrides,
                           .fills_revisions = location->fills_revisions};
    return location->text
               ? config_parse(sweep, &origin, location->text, strlen(location->text), error)
               : config_load(sweep, &origin, error);
}

/* A sweep's name stands for its results, unless a folder or a config is called just that. A program
 * often is, and is no config. */
const char *location_results(Arena *arena, const Location *location) {
    const char *path = location->path;
    if (path && path_is_folder(path))
        return path;
    if (!path || strchr(path, '/') || (access(path, F_OK) == 0 && access(path, X_OK) != 0))
        return NULL;
    const char *results =
        path_join(arena, path_join(arena, location->dir ? location->dir : ".", "results"), path);
    return path_is_folder(results) ? results : NULL;
}

bool location_load_stored_config(const Location *location, Record *record, Sweep *sweep,
                                 Error *error) {
    if (!record->runs.count)
        return error_usage(error, "%s holds no results; `sweepbench run` measures them",
                           record->folder);
    ConfigOrigin origin = {.overrides = location->overrides};
    origin.path = arena_printf(&record->arena, "the config in %s/%s", record->folder,
                               record->runs.items[record->runs.count - 1]->file);
    return config_parse(sweep, &origin, record->config, strlen(record->config), error);
}

const char *location_folder(const Location *location, Sweep *sweep, const char *kind) {
    Arena *arena = &sweep->arena;
    return path_join(arena, path_join(arena, location->dir ? location->dir : ".", kind),
                     sweep->name);
}

bool location_check_folder(const Location *location, Sweep *sweep, Error *error) {
    if (!location->path || location->dir)
        return true;
    Location beside = {.dir = path_parent(&sweep->arena, location->path)};
    const char *here = location_folder(location, sweep, "results");
    const char *there = location_folder(&beside, sweep, "results");
    Arena *arena = &sweep->arena;
    if (!folder_glob(arena, there, "*.jsonl").count ||
        string_equal(path_absolute(arena, here), path_absolute(arena, there)))
        return true;
    if (!folder_glob(arena, here, "*.jsonl").count)
        return error_usage(
            error,
            "%s holds no results, but %s does; add --dir %s to use those, or --dir . "
            "to keep others here",
            here, there, beside.dir);
    if (location->is_one_of_several)
        return error_usage(error, "%s could stand for %s or for %s; name the folder that you mean",
                           location->path, here, there);
    strings_printf(arena, &sweep->warnings,
                   "%s is used, and not %s beside the config; --dir chooses between them", here,
                   there);
    return true;
}
