/* Runs a variant's `build` for the runner, and keeps beside the result what the build read. */
#include "measure/runner.h"

#include "base/files.h"
#include "base/git.h"
#include "measure/workspace.h"
#include "model/revision.h"
#include "record/input_lines.h"

#include <string.h>

/* This file has the build's inputs. It is written last, so that a build cut short is begun again.
 */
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

static bool copy_source(Runner *runner, const Recipe *recipe, Error *error) {
    if (!string_equal(recipe->revision, WORKING_TREE))
        return source_copy_commit(runner->context.sweep->repository, recipe->revision,
                                  recipe->source_dir, error);
    Hash ignored;
    return runner->tree_copy
               ? source_copy_folder(runner->tree_copy, recipe->source_dir, error)
               : working_tree_take(&runner->tree, recipe->source_dir, &ignored, error);
}

static bool write_mark(const char *path, const InputList *list, Error *error) {
    InputTable table SCOPED(input_table_release) = {0};
    Text text SCOPED(text_release) = {0};
    cJSON *json = list ? input_list_format(&table, list) : NULL;
    if (json)
        json_print(&text, json, false);
    cJSON_Delete(json);
    return file_replace(path, &text, error);
}

static bool is_built(Runner *runner, const Variant *variant, const char *folder) {
    if (watch_build_inputs(&runner->watch, folder) && path_is_folder(folder))
        return true;
    InputTable table SCOPED(input_table_release) = {0};
    const char *text = file_text(&table.arena, path_join(&table.arena, folder, done_mark));
    if (!text || !watch_sees(&runner->watch, variant))
        return text != NULL;
    const InputList *list =
        input_list_parse(&table, json_parse_into(&table.arena, text, strlen(text)), &table.arena);
    return list && watch_adopt_build(&runner->watch, variant, folder, list);
}

static bool run_build(Runner *runner, Tracing *tracing, double timeout_s, HelperResult *result,
                      Error *error) {
    Arena *arena = &runner->arena;
    const Recipe *recipe = tracing->recipe;
    if (!workspace_prepare(recipe->build_dir, &recipe->build.files, error) ||
        (recipe->source_dir && !copy_source(runner, recipe, error))) {
        result->output = (Output){.out = "", .err = ""};
        result->reason = arena_printf(arena, "the build failed: %s", error->message);
        return error->kind == ERROR_USAGE;
    }
    Launch launch = {.step = &recipe->build,
                     .folder = recipe->builds_in_source ? recipe->source_dir : recipe->build_dir,
                     .timeout_s = timeout_s,
                     .withheld = recipe->source_dir ? GIT_LOCATING_VARIABLES : NULL,
                     .footprint =
                         watch_sees(&runner->watch, tracing->variant) ? &tracing->footprint : NULL};
    result->ok = !recipe->build.argv.count;
    if (!result->ok && !helper_run(&runner->launcher, &launch, arena, result, error))
        return false;
    if (!result->ok) {
        const char *message =
            result->timed_out ? NULL : first_error_line(arena, result->output.err);
        result->reason =
            arena_printf(arena, "the build failed: %s", message ? message : result->reason);
        return true;
    }
    const InputList *list = NULL;
    if (launch.footprint && !watch_learn_build(&runner->watch, tracing, &list, error))
        return false;
    flush_folder(arena, recipe->build_dir);
    return tracing->changed_file ||
           write_mark(path_join(arena, recipe->build_dir, done_mark), list, error);
}

bool build_ensure(Runner *runner, const Variant *variant, const Recipe *recipe, double timeout_s,
                  const HelperResult **tried, const char **changed_file, Error *error) {
    Hash id = hash_string(0, recipe->build_dir);
    *tried = hash_index_get(&runner->failed_builds, id);
    if (*tried || is_built(runner, variant, recipe->build_dir))
        return true;
    HelperResult *outcome = arena_new(&runner->arena, HelperResult);
    *tried = outcome;
    Tracing tracing SCOPED(tracing_release) = tracing_begin(variant, recipe);
    if (!run_build(runner, &tracing, timeout_s, outcome, error))
        return false;
    *changed_file = tracing.changed_file;
    if (!outcome->ok)
        hash_index_set(&runner->failed_builds, id, outcome);
    return true;
}
