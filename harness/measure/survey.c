#include "measure/survey.h"

#include "base/files.h"
#include "cases/placement.h"
#include "cases/rank_places.h"
#include "measure/machine/topology.h"
#include "measure/workspace.h"

#include <math.h>
#include <string.h>

static const double LONGEST_SURVEY_S = 120;

typedef LIST(OwnCpus) Ranks;

/* What each rank needs, against which its CPUs are checked. */
typedef struct {
    int threads;
    const Machine *machine;
} RankNeeds;

/* A rank competes with those that have no CPU but its own. Where a host has more threads than
 * cores, sharing cores is meant, and only sharing CPUs is a fault. */
static bool is_confined(const OwnCpus *rank, const Ranks *ranks, RankNeeds need) {
    double on_host = 0, within_cores = 0, within_cpus = 0;
    LIST_EACH (other, *ranks) {
        if (!string_equal(other->host, rank->host))
            continue;
        on_host += need.threads;
        within_cores += need.threads * hwloc_bitmap_isincluded(other->cores, rank->cores);
        within_cpus += need.threads * hwloc_bitmap_isincluded(other->cpus, rank->cpus);
    }
    bool may_share_cores = on_host > need.machine->cores && on_host <= need.machine->cpus;
    return may_share_cores ? within_cpus > hwloc_bitmap_weight(rank->cpus)
                           : within_cores > hwloc_bitmap_weight(rank->cores);
}

static bool overlaps(const OwnCpus *rank, const Ranks *ranks) {
    LIST_EACH (other, *ranks)
        if (other != rank && string_equal(other->host, rank->host) &&
            hwloc_bitmap_intersects(other->cpus, rank->cpus))
            return true;
    return false;
}

/* Each rank's OpenMP runtime then starts from the first of its cores. */
static bool binds_threads(const Step *step) {
    const char **variable = variable_in(&step->env, "OMP_PROC_BIND");
    return variable && strcasecmp(*variable, "OMP_PROC_BIND=false") != 0;
}

static int by_version_order(const void *a, const void *b) {
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

static Survey read_survey(Arena *arena, char *output, RankNeeds need) {
    Survey survey = {0};
    Ranks ranks = {0};
    for (char *line; (line = strsep(&output, "\n"));) {
        const char *whole = arena_string(arena, line);
        OwnCpus rank;
        if (!own_cpus_parse(line, &rank))
            continue;
        list_push(arena, &ranks, rank);
        list_push(arena, &survey.lines, whole + (rank.host - line));
    }
    LIST_EACH (rank, ranks) {
        survey.confined |= is_confined(rank, &ranks, need);
        survey.overlap = survey.overlap || overlaps(rank, &ranks);
        survey.elsewhere |= !string_equal(rank->host, machine_fact(need.machine, FACT_HOST)) ||
                            !string_equal(rank->step, getenv("SLURM_STEP_ID"));
    }
    LIST_EACH (rank, ranks)
        own_cpus_release(rank);
    if (survey.lines.count)
        qsort((void *)survey.lines.items, survey.lines.count, sizeof(char *), by_version_order);
    return survey;
}

/* The number of words before the program. Options may have been added among them. */
static size_t launcher_length(SurveyRequest request) {
    const Variant *variant = request.sweep_case->variant;
    return request.recipe->run.argv.count -
           (variant->process.command.count - variant->process.program);
}

static Hash command_digest(SurveyRequest request, int threads) {
    const Step *step = &request.recipe->run;
    Hash digest = hash_word(0, (uint64_t)threads);
    for (size_t i = 0; i < launcher_length(request); i++)
        digest = hash_string(digest, step->argv.items[i]);
    LIST_EACH (variable, step->env)
        digest = hash_string(digest, *variable);
    return digest;
}

/* The launcher may need one of the case's input files, such as a list of hosts. */
static bool run_survey(Arena *arena, Launcher *launcher, SurveyRequest request, const char **output,
                       Error *error) {
    const Step *run = &request.recipe->run;
    Step step = {.env = run->env};
    for (size_t i = 0; i < launcher_length(request); i++)
        list_push(arena, &step.argv, run->argv.items[i]);
    list_push(arena, &step.argv, path_join(arena, path_of_installation(arena), "sweepbench"));
    list_push(arena, &step.argv, "doctor");
    list_push(arena, &step.argv, "--cpus");
    Launch launch = {.step = &step,
                     .folder = request.recipe->cwd,
                     .timeout_s = fmin(request.timeout_s, LONGEST_SURVEY_S),
                     .has_ranks = variant_has_ranks(request.sweep_case->variant)};
    HelperResult result = {0};
    Error ignored;
    bool ok = !workspace_prepare(launcher->work, &run->files, &ignored) ||
              helper_run(launcher, &launch, arena, &result, error);
    workspace_clear(launcher->work);
    *output = result.ok ? result.output.out : "";
    return ok;
}

bool survey_case(Runner *runner, SurveyRequest request, Survey *survey, Error *error) {
    const Variant *variant = request.sweep_case->variant;
    Resources wanted = case_resources(request.sweep, request.sweep_case);
    *survey = (Survey){0};
    if (variant->process.program && variant_sets_its_cpus(variant) &&
        (wanted.cpus > 1 || variant_has_ranks(variant))) {
        Hash key = command_digest(request, wanted.threads);
        Survey *known = hash_index_get(&runner->surveys, key);
        if (!known) {
            const char *output;
            if (!run_survey(&runner->arena, &runner->launcher, request, &output, error))
                return false;
            RankNeeds need = {wanted.threads, &runner->host.machine};
            known = arena_new(&runner->arena, Survey);
            *known = read_survey(&runner->arena, arena_string(&runner->arena, output), need);
            hash_index_set(&runner->surveys, key, known);
        }
        *survey = *known;
    }
    Step *run = &request.recipe->run;
    if (survey->overlap)
        ranks_unbind_threads((RankCommand){variant, request.arena, &run->argv, &run->env});
    survey->confined |= survey->overlap && binds_threads(run);
    if (!survey->lines.count)
        survey->elsewhere = mpi_launcher_of(variant).kind == MPI_SRUN ||
                            (variant_has_ranks(variant) && runner->host.topology.nodes != 1);
    return true;
}
