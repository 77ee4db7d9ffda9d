#include "cases/workers.h"

#include "base/elf_file.h"
#include "base/files.h"
#include "cases/placement.h"
#include "cases/resources.h"

#include <string.h>

/* Each runtime here ignores OMP_NUM_THREADS. TBB has no variable, and counts its CPUs. */
static const char *const TEAM_VARIABLES[] = {"RAYON_NUM_THREADS", "NUMBA_NUM_THREADS",
                                             "JULIA_NUM_THREADS", "GOMAXPROCS"};

static const char OPENS_A_TEAM[] = "GOMP_parallel*|__kmpc_fork_call";
static const char STARTS_WORKERS[] = "*pthread_create|thrd_create|_ZNSt6thread*|*fork|*clone|"
                                     "posix_spawn*|execl*|execv*|*system|popen|dlopen|"
                                     "_gfortran_execute_command_line*|_gfortran_system_sub";
static const char LIBRARIES_WITHOUT_WORKERS[] =
    "libgomp.*|libomp.*|libiomp5.*|ld-linux*|libc.*|libm.*|libmvec.*|libpthread.*|libdl.*|librt.*|"
    "libgcc_s.*|libstdc++.*|libc++*|libgfortran.*|libquadmath.*|libatomic.*|libnuma.*|libpng*|libz."
    "*";

enum { MOST_BYTES_OF_NAMES = 16 << 20 };

/* The names of an ELF file's libraries and dynamic symbols, each with its NUL. */
static void read_linked_names(const char *path, Text *names) {
    ElfFile file SCOPED(elf_close) = elf_open(path);
    LIST_EACH (section, file.sections)
        if (!names->length && section->sh_type == SHT_STRTAB && section->sh_flags & SHF_ALLOC &&
            section->sh_size <= MOST_BYTES_OF_NAMES)
            elf_read_section(&file, section, names);
}

/* Whether it opens parallel regions, and links nothing that could start other workers. */
static bool is_plain_openmp(const char *path) {
    Text names SCOPED(text_release) = {0};
    read_linked_names(path, &names);
    bool opens_a_team = false;
    for (size_t at = 0; at < names.length; at += strlen(names.bytes + at) + 1) {
        const char *name = names.bytes + at;
        if (string_matches(name, "*.so|*.so.*") ? !string_matches(name, LIBRARIES_WITHOUT_WORKERS)
                                                : string_matches(name, STARTS_WORKERS))
            return false;
        opens_a_team |= string_matches(name, OPENS_A_TEAM);
    }
    return opens_a_team;
}

/* Only a word that follows a program such as numactl is taken for the one that it starts. An
 * interpreter might start several copies of its argument. */
static bool runs_plain_openmp(const Variant *variant, const Recipe *recipe, Arena *arena) {
    const Strings *argv = &recipe->run.argv;
    size_t at = argv->count - (variant->process.command.count - variant->process.program);
    bool is_wrapped = string_matches(path_last(argv->items[at]),
                                     "env|time|nice|taskset|numactl|hwloc-bind|likwid-*");
    for (; at < argv->count; at++) {
        if (is_plain_openmp(path_join(arena, recipe->cwd ? recipe->cwd : "/", argv->items[at])))
            return true;
        if (!is_wrapped)
            break;
    }
    return false;
}

static void unbind(Arena *arena, Step *step) {
    Strings kept = {0};
    LIST_EACH (variable, step->env)
        if (!string_matches(*variable, "OMP_PROC_BIND=*|OMP_PLACES=*"))
            list_push(arena, &kept, *variable);
    step->env = kept;
}

bool workers_are_bound_by_default(const Sweep *sweep, const Case *sweep_case) {
    const Variant *variant = sweep_case->variant;
    LIST_EACH (variable, variant->process.env)
        if (string_matches(variable->name,
                           "OMP_PROC_BIND|OMP_PLACES|GOMP_CPU_AFFINITY|KMP_AFFINITY"))
            return false;
    return case_threads(sweep, sweep_case) && variant->process.placement != PLACE_NONE &&
           mpi_launcher_of(variant).kind == MPI_NO_LAUNCHER;
}

/* None are planned where the command chooses its own, or may need more than `threads` of them. An
 * OMP_NUM_THREADS of 1 is usual for a pool of that many processes. */
static CpuIds planned_cpus(const CaseContext *context, const Case *sweep_case, Arena *arena,
                           const Step *step) {
    const Variant *variant = sweep_case->variant;
    Resources wanted = case_resources(context->sweep, sweep_case);
    const char *teams = arena_printf(arena, "OMP_NUM_THREADS=1|OMP_NUM_THREADS=%d", wanted.threads);
    if (variant_sets_its_cpus(variant) || wanted.cpus > wanted.threads ||
        !strings_match(&step->env, teams))
        return (CpuIds){0};
    return team_cpus(arena, context->topology, variant->process.placement, wanted.threads);
}

void workers_provide(const CaseContext *context, const Case *sweep_case, Arena *arena,
                     Recipe *recipe) {
    const AxisValue *threads = case_threads(context->sweep, sweep_case);
    Step *step = &recipe->run;
    if (!threads || runs_plain_openmp(sweep_case->variant, recipe, arena))
        return;
    for (size_t i = 0; i < COUNT_OF(TEAM_VARIABLES); i++)
        if (!variable_in(&step->env, TEAM_VARIABLES[i]))
            strings_printf(arena, &step->env, "%s=%s", TEAM_VARIABLES[i], threads->text);
    if (!workers_are_bound_by_default(context->sweep, sweep_case))
        return;
    step->cpus = planned_cpus(context, sweep_case, arena, step);
    unbind(arena, step);
}

/* They are withheld rather than set, so that a script can still lower OMP_NUM_THREADS for its pool.
 */
const char *workers_withheld(const Sweep *sweep, const Case *sweep_case) {
    return case_threads(sweep, sweep_case) ||
                   variant_variable(sweep_case->variant, "OMP_NUM_THREADS")
               ? OVERRIDES_OF_OMP_NUM_THREADS
               : NULL;
}
