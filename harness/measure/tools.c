#include "measure/tools.h"

#include "base/files.h"
#include "cases/build_tools.h"

#include <string.h>

enum { QUERY_TIMEOUT_S = 30 };

static bool ask(Launcher *launcher, Strings command, const Strings *env, Arena *arena,
                const char **out, Error *error) {
    Launch launch = {.step = &(Step){command, .env = *env},
                     .folder = launcher->scratch,
                     .timeout_s = QUERY_TIMEOUT_S};
    HelperResult result;
    if (!helper_run(launcher, &launch, arena, &result, error))
        return false;
    *out = result.ok ? result.output.out : "";
    return true;
}

bool tools_add_linked_files(Launcher *launcher, Footprint *named, const Step *step, Error *error) {
    const char *ldd = path_search(&named->arena, "ldd", NULL), *out;
    LIST_EACH (word, step->argv) {
        if (**word != '/' || !path_is_executable(*word))
            continue;
        footprint_add_file(named, *word, TOUCH_RUN);
        if (!ldd)
            continue;
        if (!ask(launcher, STRINGS(ldd, *word), &step->env, &named->arena, &out, error))
            return false;
        for (const char *end; (out = strstr(out, "=> /")) && (end = strstr(out, " (0x")); out = end)
            footprint_add_file(named, arena_copy(&named->arena, out + 3, (size_t)(end - out - 3)),
                               TOUCH_READ);
    }
    return true;
}

/* Only these are asked for a version: a user's own program might take the flag for work. */
static bool tells_its_version(const char *path, bool of_build) {
    return of_build ? program_is_compiler(path)
                    : string_matches(path_last(path),
                                     "mpirun|mpiexec|mpirun.*|mpiexec.*|mpirun-*|mpiexec-*");
}

/* nvcc gives its release on a later line, and MPICH its version. */
static const char *version_line(Arena *arena, const char *out) {
    const char *later = strstr(out, "Cuda compilation tools"), *hydra = strstr(out, "Version:");
    if (hydra && string_starts_with(out, "HYDRA")) {
        hydra += strlen("Version:") + strspn(hydra + strlen("Version:"), " ");
        out = arena_printf(arena, "MPICH (Hydra) %s", hydra);
    }
    out = later ? later : out;
    return arena_one_line(arena, out, MIN(200, strcspn(out, "\n")));
}

bool tools_add_versions(ToolVersions *known, Launcher *launcher, FootprintInputs *found,
                        const Strings *env, Error *error) {
    Arena scratch SCOPED(arena_release) = {0};
    LIST_EACH (input, found->list.inputs) {
        if (input->kind == INPUT_WRITTEN || !tells_its_version(input->path, input->of_build) ||
            !strings_contain(&found->programs, input->path))
            continue;
        /* A wrapper's answer depends on its variables. */
        Hash question = hash_string(0, input->path);
        if (input->of_build)
            question = hash_string(question, strings_joined(&scratch, env, " "));
        const char *version = hash_index_get(&known->by_question, question);
        if (!version) {
            const char *option = string_ends_with(input->path, "/go") ? "version" : "--version";
            if (!ask(launcher, STRINGS(input->path, option), env, &scratch, &version, error))
                return false;
            version = version_line(&known->arena, version);
            hash_index_set(&known->by_question, question, (char *)version);
        }
        input->about = *version ? version : NULL;
    }
    return true;
}

void tool_versions_release(ToolVersions *known) {
    hash_index_release(&known->by_question);
    arena_release(&known->arena);
}
