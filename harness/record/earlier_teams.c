/* Release 0.2.0 pinned the workers of a program that merely linked OpenMP to one core, and let
 * other teams take any size. No key shows either, but the CPU time of the samples does. A program's
 * cases with threads are affected if none kept more than one core busy, or if any kept too many. */
#include "record/inventory.h"

#include "cases/resources.h"
#include "cases/workers.h"

#include <string.h>

/* A process that computes for less than this shows little but its start. */
static const double TELLING_CPU_S = 0.005;

/* What the samples of one version of a variant's program show. */
typedef struct {
    LIST(Hash) keys;
    bool asked_for_cores, left_one_core, had_large_team;
} Program;

typedef struct {
    Program *program;
    int cpus;
    const Machine *machine;
} Team;

typedef struct {
    Arena arena;
    HashIndex by_content;
    LIST(Program *) all;
} Evidence;

static Program *program_of(Evidence *evidence, const CaseLine *line) {
    Hash id = hash_string(line->binding.key.program, line->variant);
    Program *program = hash_index_get(&evidence->by_content, id);
    if (!program) {
        program = arena_new(&evidence->arena, Program);
        hash_index_set(&evidence->by_content, id, program);
        list_push(&evidence->arena, &evidence->all, program);
    }
    return program;
}

/* Indexes by key the run's cases that sweepbench bound. */
static void find_teams(Evidence *evidence, const ListedRun *listed, HashIndex *teams) {
    Sweep sweep SCOPED(sweep_release) = {0};
    Space space SCOPED(space_release) = {0};
    if (!listed_run_open_space(listed, &sweep, &space))
        return;
    LIST_EACH (line, listed->case_lines) {
        const Case *stored = space_unlisted_case(&space, line->variant, &line->values);
        if (!stored || stored->variant->gpu || !workers_are_bound_by_default(&sweep, stored))
            continue;
        Team *team = arena_new(&evidence->arena, Team);
        *team = (Team){program_of(evidence, line), case_resources(&sweep, stored).cpus,
                       &listed->run->machine};
        list_push(&evidence->arena, &team->program->keys, line->binding.key.whole);
        hash_index_set(teams, line->binding.key.whole, team);
    }
}

/* The samples are parsed later, and doing it twice would slow every command. */
static double number_after(const char *line, const char *name) {
    const char *at = strstr(line, name);
    return at ? strtod(at + strlen(name), NULL) : 0;
}

static void weigh_sample(void *teams, Hash key, const char *line) {
    const Team *team = hash_index_get(teams, key);
    if (!team || !strstr(line, "\"status\":\"ok\""))
        return;
    const Machine *machine = team->machine;
    double wall_s = number_after(line, "\"wall_s\":");
    double cpu_s = number_after(line, "\"user_s\":") + number_after(line, "\"sys_s\":");
    int cpus_of_a_core = (machine->cpus + machine->cores - 1) / machine->cores;
    Program *program = team->program;
    program->asked_for_cores |= team->cpus > 1 && machine->cores > 1 && cpu_s >= TELLING_CPU_S;
    program->left_one_core |= cpu_s > 1.05 * cpus_of_a_core * wall_s;
    program->had_large_team |= cpu_s > cpu_time_within(team->cpus, wall_s);
}

static void weigh_run(Evidence *evidence, const ListedRun *listed) {
    HashIndex teams SCOPED(hash_index_release) = {0};
    find_teams(evidence, listed, &teams);
    if (teams.count)
        listed_run_skim(listed, weigh_sample, &teams);
}

void find_changed_teams(const Inventory *inventory, HashIndex *changed) {
    Evidence evidence = {0};
    LIST_EACH (listed, inventory->runs)
        if (string_equal((*listed)->run->version, "0.2.0") && (*listed)->run->config &&
            strstr((*listed)->run->config, "{threads}"))
            weigh_run(&evidence, *listed);
    LIST_EACH (each, evidence.all) {
        const Program *program = *each;
        if (program->had_large_team || (program->asked_for_cores && !program->left_one_core))
            LIST_EACH (key, program->keys)
                hash_index_add(changed, *key);
    }
    hash_index_release(&evidence.by_content);
    arena_release(&evidence.arena);
}
