#include "measure/build.h"

#include "base/file_copy.h"
#include "base/files.h"
#include "base/git.h"
#include "cases/made_files.h"
#include "measure/data_pointers.h"
#include "measure/left_files.h"
#include "measure/namesakes.h"
#include "measure/source_copy.h"
#include "measure/source_dates.h"
#include "measure/workspace.h"
#include "model/revision.h"
#include "record/input_lines.h"

#include <string.h>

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
               ? path_copy(runner->tree_copy, recipe->source_dir, error)
               : working_tree_take(&runner->tree, recipe->source_dir, &ignored, error);
}

/* The revision comes first, since "build_files" may copy from it. */
static bool fill_folder(Runner *runner, const Recipe *recipe, Error *error) {
    Arena arena SCOPED(arena_release) = {0};
    bool ok = workspace_prepare(recipe->build_dir, &(InputFiles){0}, error) &&
              (!recipe->source_dir || copy_source(runner, recipe, error));
    LIST_EACH (file, recipe->build.files)
        ok = ok && workspace_write(recipe->build_dir, file, error) &&
             (!file->path || !path_is_folder(file->path) ||
              source_backdate_compiled(path_join(&arena, recipe->build_dir, file->name), file->path,
                                       error));
    return ok;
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

const char *recipe_changed_file(CaseContext *context, const Recipe *recipe) {
    const char *changed = NULL;
    contents_next_moment(&context->programs.files.contents);
    LIST_EACH (found, recipe->reads)
        changed = changed ? changed : word_files_changed(&context->programs, *found);
    return changed;
}

bool build_is_current(Runner *runner, const Variant *variant, const char *folder) {
    if (watch_build_inputs(&runner->watch, folder) && path_is_folder(folder))
        return true;
    InputTable table SCOPED(input_table_release) = {0};
    const char *text = file_text(&table.arena, path_join(&table.arena, folder, BUILT_MARK));
    if (!text || !watch_sees(&runner->watch, variant))
        return text != NULL;
    const InputList *list =
        input_list_parse(&table, json_parse_into(&table.arena, text, strlen(text)), &table.arena);
    return list && watch_adopt_build(&runner->watch, variant, folder, list);
}

bool build_drop_if_overwritten(Runner *runner, const Case *sweep_case, const char *folder) {
    const InputList *list = watch_inputs(&runner->watch, sweep_case);
    if (!folder || !list)
        return false;
    Arena arena SCOPED(arena_release) = {0};
    BuildPlaces *places = &runner->builders.places;
    double built_s = file_modified_s(path_join(&arena, folder, BUILT_MARK));
    LIST_EACH (input, list->inputs) {
        if (!string_equal(input->about, ABOUT_USED))
            continue;
        const char *path = input_place(context_files(&runner->context), list, input, &arena);
        build_places_keep_alone(places, sweep_case->variant);
        if (left_file_is_replaced(places, folder, built_s, path)) {
            folder_remove(folder);
            return true;
        }
    }
    return false;
}

bool build_begin(Runner *runner, Build *build, double timeout_s, Error *error) {
    const Recipe *recipe = build->recipe;
    HelperResult *result = build->result = arena_new(&runner->arena, HelperResult);
    result->output = (Output){.out = "", .err = ""};
    build->tracing = tracing_begin(build->variant, recipe);
    if (!fill_folder(runner, recipe, error)) {
        result->reason = arena_printf(&runner->arena, "the build failed: %s", error->message);
        return error->kind == ERROR_USAGE;
    }
    build->tracing.kin_list = watch_kin_list(&runner->watch, build->variant, recipe);
    bool is_traced = watch_sees(&runner->watch, build->variant) && !build->tracing.kin_list;
    const char *folder = recipe->builds_in_source ? recipe->source_dir : recipe->build_dir;
    Step *step = arena_new(&runner->arena, Step);
    *step = recipe_step_in(recipe, &recipe->build, folder, &runner->arena);
    /* CMake would not install over another build's file whose date is within a second. */
    step->env.capacity = step->env.count;
    list_push(&runner->arena, &step->env, "CMAKE_INSTALL_ALWAYS=1");
    build->launch =
        (Launch){.step = step,
                 .folder = folder,
                 .timeout_s = timeout_s,
                 .withheld = recipe->source_dir ? GIT_LOCATING_VARIABLES : NULL,
                 .hides_links = true,
                 .remaking = runner->builders.has_rival_tasks ? REMAKE_NOTHING : REMAKE_ALL,
                 .footprint = is_traced ? &build->tracing.footprint : NULL};
    result->ok = !recipe->build.argv.count;
    build->is_running = !result->ok;
    if (build->is_running)
        launcher_run_ahead(build->launcher, &build->launch);
    return true;
}

bool build_await(Runner *runner, Build *build, Error *error) {
    Arena *arena = &runner->arena;
    HelperResult *result = build->result;
    if (!build->is_running)
        return true;
    build->is_running = false;
    if (!helper_run(build->launcher, &build->launch, arena, result, error))
        return false;
    /* A pipe, as to tee, hides the failure, and the rest of the build takes the old program. */
    if (result->ok && result->make_failed) {
        result->ok = false;
        result->reason = "make failed, and left the products of an earlier build";
    }
    /* make has no rule for such a program, but it may be a tool whose date says what to generate.
     */
    if (result->ok && result->kept_programs) {
        build->launch.remaking = REMAKE_REST;
        footprint_release(&build->tracing.footprint);
        build->tracing.footprint = (Footprint){0};
        if (!fill_folder(runner, build->recipe, error) ||
            !helper_run(build->launcher, &build->launch, arena, result, error))
            return false;
    }
    const char *message = revision_missing_data(arena, &runner->context, build->variant,
                                                build->recipe, &build->tracing.footprint);
    result->ok = result->ok && !message;
    if (!result->ok) {
        if (!message && !result->timed_out)
            message = first_error_line(arena, result->output.err);
        result->reason =
            arena_printf(arena, "the build failed: %s", message ? message : result->reason);
    }
    return true;
}

bool build_keep(Runner *runner, Build *build, Error *error) {
    Arena arena SCOPED(arena_release) = {0};
    Tracing *tracing = &build->tracing;
    const char *folder = build->recipe->build_dir;
    const InputList *list = NULL;
    /* The trace comes first, since a file of the key may turn out to be the build's own product. */
    if ((build->launch.footprint || tracing->kin_list) &&
        !watch_learn_build(&runner->watch, tracing, &list, error))
        return false;
    if (!tracing->changed_file)
        tracing->changed_file = recipe_changed_file(&runner->context, build->recipe);
    if (tracing->changed_file) {
        folder_remove(folder);
        return true;
    }
    if (list && !(left_files_note(&runner->builders.places, folder, list, error) &&
                  namesakes_note_build(tracing, error)))
        return false;
    flush_folder(&arena, folder);
    return write_mark(path_join(&arena, folder, BUILT_MARK), list, error);
}

void build_release(Build *build) {
    tracing_release(&build->tracing);
}
