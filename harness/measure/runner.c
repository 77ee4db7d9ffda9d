#include "measure/runner.h"

#include "base/files.h"
#include "measure/ending.h"
#include "measure/workspace.h"

#include <string.h>

enum { PROBE_TIMEOUT_S = 120 };

bool rig_open(Rig *rig, Error *error) {
    *rig = (Rig){0};
    return host_probe(&rig->host, error);
}

bool rig_start_launcher(Rig *rig, Error *error) {
    if (!launcher_start(&rig->launcher, error))
        return false;
    load_begin(&rig->load, &rig->host, rig->launcher.pid);
    return true;
}

bool rig_probe(Rig *rig, const Variant *variant, const Strings *command, Probe *probe,
               Error *error) {
    Recipe recipe;
    recipe_for_probe(&rig->context, variant, command, &rig->arena, &recipe);
    *probe =
        (Probe){.out = "", .reason = variant->if_missing ? variant->if_missing : recipe.problem};
    if (recipe.problem)
        return true;
    Launch launch = {.step = &recipe.run, .timeout_s = PROBE_TIMEOUT_S};
    Reply reply;
    Output output;
    if (!workspace_prepare(rig->launcher.work, &recipe.run.files, error) ||
        !launcher_run(&rig->launcher, &launch, &rig->arena, &reply, &output, error))
        return false;
    Sample sample = ending_to_sample(&launch, &reply, &output, &rig->arena);
    load_count_child(&rig->load, &sample);
    *probe = (Probe){sample.status == STATUS_OK, output.out, sample.reason};
    return true;
}

static const char *first_line(Arena *arena, const char *text) {
    return arena_copy(arena, text, strcspn(text, "\n"));
}

bool rig_take_sweep(Rig *rig, const Sweep *sweep, const char *builds_dir, Error *error) {
    const Machine *machine = &rig->host.machine;

    Hash *versions = arena_array(&rig->arena, sweep->variants.count, sizeof *versions);
    rig->context =
        (CaseContext){.sweep = sweep, .machine = machine->class_hash, .versions = versions};
    rig->context.builds_dir = builds_dir ? path_absolute(&rig->arena, builds_dir)
                                         : path_join(&rig->arena, rig->launcher.scratch, "builds");
    LIST_EACH (each, sweep->variants) {
        const Variant *variant = *each;
        Probe probe;
        if (!variant->version.count)
            continue;
        if (!rig_probe(rig, variant, &variant->version, &probe, error))
            return false;
        versions[variant->position] = hash_string(0, probe.out);
        host_add_fact(&rig->host, arena_printf(&rig->arena, "version of %s", variant->name),
                      first_line(&rig->arena, probe.out));
    }
    return true;
}

static bool add_probed_fact(Rig *rig, const Variant *variant, const char *name,
                            const Strings *command, Error *error) {
    Probe probe;
    if (host_fact(&rig->host, name))
        return true;
    if (!rig_probe(rig, variant, command, &probe, error))
        return false;
    /* nvcc gives its release on a later line. */
    const char *release = strstr(probe.out, "Cuda compilation tools");
    if (probe.ok)
        host_add_fact(&rig->host, name, first_line(&rig->arena, release ? release : probe.out));
    return true;
}

/* Only compilers are asked for a version: a user's build script might take the flag for work. */
static bool is_compiler(const char *program) {
    static const char *const names[] = {
        "cc",        "c++", "gcc",  "g++", "gfortran", "clang",  "flang",  "nvcc",  "nvc",
        "nvfortran", "icx", "icpx", "ifx", "mpicc",    "mpicxx", "mpif90", "hipcc", "rustc"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *name = path_last(program);
        if (string_starts_with(name, names[i]) && strchr("+-", name[strlen(names[i])]) &&
            !strchr(program, '{'))
            return true;
    }
    return false;
}

bool rig_add_provenance(Rig *rig, Error *error) {
    const Sweep *sweep = rig->context.sweep;
    LIST_EACH (each, sweep->variants) {
        const Variant *variant = *each;
        if (!variant->build.count || !is_compiler(variant->build.items[0]))
            continue;
        Strings command = {.items = (const char *[]){variant->build.items[0], "--version"},
                           .count = 2};
        if (!add_probed_fact(rig, variant,
                             arena_printf(&rig->arena, "compiler %s", path_last(command.items[0])),
                             &command, error))
            return false;
    }
    Variant at_config = {.home = path_absolute(&rig->arena, path_parent(&rig->arena, sweep->path)),
                         .position = sweep->variants.count};
    Strings describe = {.items = (const char *[]){"git", "-C", "{config_dir}", "describe",
                                                  "--always", "--dirty", "--abbrev=12"},
                        .count = 7};
    host_add_fact(
        &rig->host, "OpenMP placement",
        "OMP_PLACES=cores and OMP_PROC_BIND as each variant's \"placement\" (spread by default)");
    return add_probed_fact(rig, &at_config, "commit of the config's folder", &describe, error);
}

void rig_release(Rig *rig) {
    launcher_stop(&rig->launcher);
    programs_release(&rig->context.programs);
    hash_index_release(&rig->failed_builds);
    host_release(&rig->host);
    arena_release(&rig->arena);
}
