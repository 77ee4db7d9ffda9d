#include "measure/runner.h"

#include "base/files.h"
#include "cases/resources.h"
#include "measure/source_copy.h"
#include "measure/workspace.h"
#include "model/revision.h"

#include <string.h>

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
    const char *folders = variant_variable(variant, "PATH");
    /* A program whose name or PATH has a placeholder may be there for some cases and not for
     * others. */
    *obstacle =
        strchr(program, '{') || (folders && strchr(folders, '{'))
            ? NULL
            : programs_find(&runner->context.programs, variant, program, WORD_PROGRAM, folders)
                  ->problem;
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

bool runner_add_provenance(Runner *runner, Error *error) {
    const Sweep *sweep = runner->context.sweep;
    Variant at_config = {.process.home = context_files(&runner->context)->home,
                         .position = sweep->variants.count};
    Strings describe =
        STRINGS("git", "-C", "{config_dir}", "describe", "--always", "--dirty", "--abbrev=12");
    host_add_fact(
        &runner->host, "OpenMP placement",
        "a core for each thread, chosen by each variant's \"placement\" (spread by default)");
    host_name_gpus(&runner->host, sweep);
    /* --dirty rewrites the index, and a sweep of revisions has its commits already. */
    HelperResult commit = {0};
    if (!sweep->repository && !run_query(runner, &at_config, &describe, &commit, error))
        return false;
    if (commit.ok)
        host_add_fact(&runner->host, "commit of the config's folder",
                      first_line(&runner->arena, commit.output.out));
    return true;
}

void runner_release(Runner *runner) {
    launcher_hang_up(&runner->launcher);
    builders_release(&runner->builders);
    launcher_stop(&runner->launcher);
    watch_release(&runner->watch);
    programs_release(&runner->context.programs);
    hash_index_release(&runner->surveys);
    hash_index_release(&runner->muted);
    likeness_release(&runner->likeness);
    host_release(&runner->host);
    arena_release(&runner->arena);
}
