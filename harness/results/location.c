#include "results/location.h"

#include "base/files.h"
#include "config/config.h"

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
                           .overrides = location->overrides};
    return config_load(sweep, &origin, error);
}

const char *location_folder(const Location *location, Sweep *sweep, const char *kind) {
    Arena *arena = &sweep->arena;
    return path_join(arena, path_join(arena, location->dir ? location->dir : ".", kind),
                     sweep->name);
}
