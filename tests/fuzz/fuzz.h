/* What the targets share. */
#pragma once

#include "base/files.h"
#include "cases/space.h"
#include "config/config.h"

#include <stdio.h>
#include <string.h>

#ifndef KERNELS_DIR
#define KERNELS_DIR "build/kernels"
#endif

/* Larger sweeps are valid, but would take the fuzzer's whole time. */
static inline bool has_fewer_cases(const Sweep *sweep, double most) {
    double cases = (double)sweep->variants.count;
    LIST_EACH (axis, sweep->axes)
        cases *= (double)axis->given.count + 1;
    return cases < most;
}

/* For a target that has one config. It is read at the first call, and lasts as long as the process.
 */
static inline Sweep *the_sweep(const char *config) {
    static Sweep sweep;
    Error error;
    if (!sweep.cases.count &&
        (!config_parse(&sweep, &(ConfigOrigin){.path = "fuzz"}, config, strlen(config), &error) ||
         !sweep_expand(&sweep, 1, 1, &error)))
        abort();
    return &sweep;
}

static char scratch_path[] = "/tmp/sweepbench-fuzz-XXXXXX";

static inline void scratch_remove(void) {
    folder_remove(scratch_path);
}

/* It lasts as long as the process. */
static inline const char *scratch_folder(void) {
    static bool made;
    if (!made && (!mkdtemp(scratch_path) || atexit(scratch_remove) != 0))
        abort();
    made = true;
    return scratch_path;
}

/* Returns the file's path. */
static inline const char *scratch_write(Arena *arena, const char *name, const void *bytes,
                                        size_t size) {
    const char *path = path_join(arena, scratch_folder(), name);
    FILE *file = folder_make(path_parent(arena, path), &(Error){0}) ? fopen(path, "w") : NULL;
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        abort();
    return path;
}

/* Takes the next part off an input whose parts have a line of "--" between them. */
static inline Text next_part(Arena *arena, Text *rest) {
    static const char BETWEEN[] = "\n--\n";
    const char *end = memmem(rest->bytes, rest->length, BETWEEN, strlen(BETWEEN));
    size_t length = end ? (size_t)(end - rest->bytes) : rest->length;
    Text part = {arena_copy(arena, rest->bytes, length), .length = length};
    length += end ? strlen(BETWEEN) : 0;
    *rest = (Text){rest->bytes + length, .length = rest->length - length};
    return part;
}
