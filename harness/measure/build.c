/* Runs a variant's `build` command for the runner. */
#include "measure/runner.h"

#include "base/files.h"
#include "measure/workspace.h"

#include <string.h>

/* This file is written last, so that a build cut short is begun again. */
static const char done_mark[] = ".built";

/* A compiler's last line is a caret or a count; its first error says more. */
static const char *first_error_line(Arena *arena, const char *text) {
    const char *hit = strcasestr(text, "error");
    if (!hit)
        return NULL;
    while (hit > text && hit[-1] != '\n')
        hit--;
    return arena_one_line(arena, hit, MIN(400, strcspn(hit, "\n")));
}

/* After a power cut the mark must not stand beside an empty program. */
static void flush_folder(Arena *arena, const char *folder) {
    Strings paths = folder_glob(arena, folder, "*");
    LIST_EACH (path, paths)
        path_flush(*path);
}

static bool run_build(Runner *runner, const Recipe *recipe, double timeout_s, HelperResult *result,
                      Error *error) {
    Arena *arena = &runner->arena;
    if (!workspace_prepare(recipe->build_dir, &recipe->build.files, error)) {
        result->reason = arena_printf(arena, "the build failed: %s", error->message);
        return error->kind == ERROR_USAGE;
    }
    Launch launch = {.step = &recipe->build, .folder = recipe->build_dir, .timeout_s = timeout_s};
    if (!helper_run(&runner->launcher, &launch, arena, result, error))
        return false;
    if (result->ok) {
        flush_folder(arena, recipe->build_dir);
        return file_replace(path_join(arena, recipe->build_dir, done_mark), &(Text){0}, error);
    }
    const char *message = result->timed_out ? NULL : first_error_line(arena, result->output.err);
    result->reason =
        arena_printf(arena, "the build failed: %s", message ? message : result->reason);
    return true;
}

bool build_ensure(Runner *runner, const Recipe *recipe, double timeout_s,
                  const HelperResult **tried, Error *error) {
    Hash id = hash_string(0, recipe->build_dir);
    Arena arena SCOPED(arena_release) = {0};
    bool done = path_is_file(path_join(&arena, recipe->build_dir, done_mark));
    *tried = hash_index_get(&runner->failed_builds, id);
    if (done || *tried)
        return true;
    HelperResult *outcome = arena_new(&runner->arena, HelperResult);
    *tried = outcome;
    if (!run_build(runner, recipe, timeout_s, outcome, error))
        return false;
    if (!outcome->ok)
        hash_index_set(&runner->failed_builds, id, outcome);
    return true;
}
