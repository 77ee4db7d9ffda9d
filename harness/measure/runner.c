#include "measure/runner.h"

#include "base/files.h"
#include "base/git.h"
#include "cases/resources.h"
#include "measure/workspace.h"
#include "model/revision.h"

#include <stdio.h>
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

static bool copy_source(Runner *runner, const Recipe *recipe, Error *error) {
    if (!string_equal(recipe->revision, WORKING_TREE))
        return source_copy_commit(runner->context.sweep->repository, recipe->revision,
                                  recipe->source_dir, error);
    Hash ignored;
    return runner->tree_copy
               ? source_copy_folder(runner->tree_copy, recipe->source_dir, error)
               : working_tree_take(&runner->tree, recipe->source_dir, &ignored, error);
}

static bool run_build(Runner *runner, const Recipe *recipe, double timeout_s, HelperResult *result,
                      Error *error) {
    Arena *arena = &runner->arena;
    if (!workspace_prepare(recipe->build_dir, &recipe->build.files, error) ||
        (recipe->source_dir && !copy_source(runner, recipe, error))) {
        result->output = (Output){.out = "", .err = ""};
        result->reason = arena_printf(arena, "the build failed: %s", error->message);
        return error->kind == ERROR_USAGE;
    }
    Launch launch = {.step = &recipe->build,
                     .folder = recipe->builds_in_source ? recipe->source_dir : recipe->build_dir,
                     .timeout_s = timeout_s,
                     .withheld = recipe->source_dir ? GIT_LOCATING_VARIABLES : NULL};
    result->ok = !recipe->build.argv.count;
    if (!result->ok && !helper_run(&runner->launcher, &launch, arena, result, error))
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

enum { QUERY_TIMEOUT_S = 120 };

bool runner_open(Runner *runner, Error *error) {
    *runner = (Runner){0};
    return host_inspect(&runner->host, error);
}

bool runner_start_launcher(Runner *runner, Error *error) {
    if (!launcher_start(&runner->launcher, error))
        return false;
    load_begin(&runner->load, &runner->host, &runner->launcher);
    return true;
}

/* Runs a short command, such as a variant's `version` or `check`, in the variant's setting. */
static bool run_query(Runner *runner, const Variant *variant, const Strings *command,
                      HelperResult *result, Error *error) {
    Recipe recipe;
    recipe_for_query(&runner->context, variant, command, &runner->arena, &recipe);
    if (recipe.problem) {
        *result = (HelperResult){.reason = variant->process.if_missing ? variant->process.if_missing
                                                                       : recipe.problem,
                                 .output = {.out = "", .err = ""}};
        return true;
    }
    Launch launch = {.step = &recipe.run, .timeout_s = QUERY_TIMEOUT_S};
    return workspace_prepare(runner->launcher.work, &recipe.run.files, error) &&
           helper_run(&runner->launcher, &launch, &runner->arena, result, error);
}

bool runner_find_obstacle(Runner *runner, const Variant *variant, const char **obstacle,
                          Error *error) {
    const char *program = variant->process.command.items[0];
    /* A program whose name has a placeholder may be there for some cases and not for others. */
    *obstacle =
        strchr(program, '{')
            ? NULL
            : programs_find(&runner->context.programs, variant, program, WORD_PROGRAM)->problem;
    if (*obstacle && variant->process.if_missing)
        *obstacle = variant->process.if_missing;
    if (*obstacle || !variant->process.check.count)
        return true;
    HelperResult check;
    if (!run_query(runner, variant, &variant->process.check, &check, error))
        return false;
    *obstacle = check.ok ? NULL : check.reason;
    return true;
}

bool runner_is_busy(Runner *runner, const Case *sweep_case) {
    return load_disturbs(&runner->host, load_update(&runner->load),
                         case_resources(runner->context.sweep, sweep_case).cpus) ||
           (sweep_case->variant->gpu &&
            gpu_state(host_gpu_for(&runner->host, runner->context.sweep, sweep_case)).shared);
}

static const char *first_line(Arena *arena, const char *text) {
    return arena_copy(arena, text, strcspn(text, "\n"));
}

bool runner_take_sweep(Runner *runner, const Sweep *sweep, const char *builds_dir, Error *error) {
    const Machine *machine = &runner->host.machine;

    Hash *versions = arena_array(&runner->arena, sweep->variants.count, sizeof *versions);
    runner->context =
        (CaseContext){.sweep = sweep, .machine = machine->class_hash, .versions = versions};
    runner->context.topology = &runner->host.topology;
    runner->context.builds_dir =
        builds_dir ? path_absolute(&runner->arena, builds_dir)
                   : path_join(&runner->arena, runner->launcher.scratch, "builds");
    LIST_EACH (each, sweep->variants) {
        const Variant *variant = *each;
        HelperResult result;
        if (!variant->process.version.count)
            continue;
        if (!run_query(runner, variant, &variant->process.version, &result, error))
            return false;
        versions[variant->position] = hash_string(0, result.output.out);
        host_add_fact(&runner->host, arena_printf(&runner->arena, "version of %s", variant->name),
                      first_line(&runner->arena, result.output.out));
    }
    return true;
}

bool runner_take_working_tree(Runner *runner, const char *results_folder, bool keeps_copy,
                              Error *error) {
    const Sweep *sweep = runner->context.sweep;
    Arena *arena = &runner->arena;
    GivenValues revisions = sweep_revisions(sweep);
    bool is_wanted = false;
    LIST_EACH (revision, revisions)
        is_wanted = is_wanted || string_equal(revision->value.text, WORKING_TREE);
    if (!is_wanted)
        return true;
    const char *dir = path_absolute(arena, path_parent(arena, path_parent(arena, results_folder)));
    runner->tree =
        (WorkingTree){.top = sweep->repository, .config = path_absolute(arena, sweep->path)};
    list_push(arena, &runner->tree.outputs, path_join(arena, dir, "results"));
    list_push(arena, &runner->tree.outputs, path_join(arena, dir, "reports"));
    runner->tree_copy = keeps_copy ? path_join(arena, runner->launcher.scratch, "tree") : NULL;
    return working_tree_take(&runner->tree, runner->tree_copy, &runner->context.working_tree,
                             error);
}

/* The commits between the ends of a range are many, and one that lacks something is passed over. */
bool runner_check_revisions(Runner *runner, Error *error) {
    const Sweep *sweep = runner->context.sweep;
    GivenValues revisions = sweep_revisions(sweep);
    for (size_t i = 0; i < revisions.count; i++) {
        const char *commit = revisions.items[i].value.text;
        if ((i == 0 || i + 1 == revisions.count) && !string_equal(commit, WORKING_TREE) &&
            !source_copy_commit(sweep->repository, commit, NULL, error))
            return false;
    }
    return true;
}

static bool add_queried_fact(Runner *runner, const Variant *variant, const char *name,
                             const Strings *command, Error *error) {
    HelperResult result;
    if (machine_fact(&runner->host.machine, name))
        return true;
    if (!run_query(runner, variant, command, &result, error))
        return false;
    /* nvcc gives its release on a later line. */
    const char *release = strstr(result.output.out, "Cuda compilation tools");
    if (result.ok)
        host_add_fact(&runner->host, name,
                      first_line(&runner->arena, release ? release : result.output.out));
    return true;
}

/* Only compilers are asked for a version: a user's build script might take the flag for work. */
static bool is_compiler(const char *program) {
    char name[16]; /* without a version, as in gcc-13 */
    snprintf(name, sizeof name, "%.*s", (int)strcspn(path_last(program), "-"), path_last(program));
    return !strchr(program, '{') &&
           string_matches(name, "cc|c++|gcc|g++|gfortran|clang|clang++|flang|nvcc|nvc|nvc++|"
                                "nvfortran|icx|icpx|ifx|mpicc|mpicxx|mpif90|hipcc|rustc");
}

bool runner_add_provenance(Runner *runner, Error *error) {
    const Sweep *sweep = runner->context.sweep;
    LIST_EACH (each, sweep->variants) {
        const Variant *variant = *each;
        if (!variant->process.build.count || !is_compiler(variant->process.build.items[0]))
            continue;
        Strings command = STRINGS(variant->process.build.items[0], "--version");
        if (!add_queried_fact(
                runner, variant,
                arena_printf(&runner->arena, "compiler %s", path_last(command.items[0])), &command,
                error))
            return false;
    }
    Variant at_config = {
        .process.home = path_absolute(&runner->arena, path_parent(&runner->arena, sweep->path)),
        .position = sweep->variants.count};
    Strings describe =
        STRINGS("git", "-C", "{config_dir}", "describe", "--always", "--dirty", "--abbrev=12");
    host_add_fact(
        &runner->host, "OpenMP placement",
        "a core for each thread, chosen by each variant's \"placement\" (spread by default)");
    host_name_gpus(&runner->host, sweep);
    /* --dirty rewrites the index, and a sweep of revisions has its commits already. */
    return sweep->repository ||
           add_queried_fact(runner, &at_config, "commit of the config's folder", &describe, error);
}

void runner_release(Runner *runner) {
    launcher_stop(&runner->launcher);
    programs_release(&runner->context.programs);
    hash_index_release(&runner->failed_builds);
    hash_index_release(&runner->surveys);
    host_release(&runner->host);
    arena_release(&runner->arena);
}
