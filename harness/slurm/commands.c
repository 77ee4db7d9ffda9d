#include "slurm/commands.h"

#include "base/files.h"
#include "measure/ending.h"
#include "slurm/options.h"

#include <ctype.h>
#include <string.h>

enum { COMMAND_TIMEOUT_S = 300, DEFAULT_ARRAY_LIMIT = 1001, MOST_PER_NODE = 30000 };

void slurm_begin(Slurm *slurm, const char *sweep_name, const char *results_folder) {
    *slurm = (Slurm){0};
    Arena *arena = &slurm->arena;
    char *plain = arena_printf(arena, "%.40s", sweep_name);
    for (char *at = plain; *at; at++)
        *at = isalnum((unsigned char)*at) ? *at : '-';
    slurm->folder = path_join(arena, path_absolute(arena, results_folder), "slurm");
    slurm->name = arena_printf(arena, "sweepbench-%s", plain);
}

void slurm_release(Slurm *slurm) {
    launcher_stop(&slurm->launcher);
    arena_release(&slurm->arena);
}

bool slurm_ask(Slurm *slurm, Strings words, const char *input, const char *withheld, char **answer,
               Error *error) {
    Arena *arena = &slurm->arena;
    const char *name = words.items[0];
    words.items[0] = path_search(arena, name, NULL);
    if (!words.items[0])
        return error_machine(error, "%s is not on the PATH; is this a Slurm login node?", name);
    if (!slurm->launcher.pid && !launcher_start(&slurm->launcher, error))
        return false;
    Launch launch = {.step = &(Step){.argv = words},
                     .folder = path_absolute(arena, "."),
                     .withheld = withheld,
                     .timeout_s = COMMAND_TIMEOUT_S};
    launch.stdin_path = path_join(arena, slurm->launcher.scratch, "input");
    HelperResult result;
    if (!file_replace(launch.stdin_path, &(Text){.bytes = (char *)input, .length = strlen(input)},
                      error) ||
        !helper_run(&slurm->launcher, &launch, arena, &result, error))
        return false;
    *answer = arena_string(arena, result.output.out);
    const char *complaint = result.output.err;
    size_t length = strlen(complaint) - string_ends_with(complaint, "\n");
    return result.ok ||
           error_machine(error, "%s refused:\n%s", name,
                         length ? arena_copy(arena, complaint, length) : result.reason);
}

size_t slurm_array_limit(Slurm *slurm) {
    char *answer;
    Error ignored;
    if (!slurm_ask(slurm, STRINGS("scontrol", "show", "config"), "", NULL, &answer, &ignored))
        return DEFAULT_ARRAY_LIMIT;
    size_t limit = 0;
    const char *settings[] = {strstr(answer, "\nMaxArraySize"), strstr(answer, "max_array_tasks")};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const char *equals = settings[i] ? strchr(settings[i], '=') : NULL;
        size_t value = equals ? strtoul(equals + 1, NULL, 10) : 0;
        limit = value && (!limit || value < limit) ? value : limit;
    }
    return limit ? limit : DEFAULT_ARRAY_LIMIT;
}

static int take_count(char **line) {
    long count = strtol(*line, line, 10);
    return count > 0 && count < MOST_PER_NODE ? (int)count : 0;
}

/* A line is "SOCKETS CORES CPUS PARTITION", and the default partition's name ends in a star. */
static void take_node_line(char *line, bool default_only, NodeSize *size) {
    int sockets = take_count(&line), cores = sockets * take_count(&line), cpus = take_count(&line);
    if (!cores || !cpus || (default_only && !strchr(line, '*')))
        return;
    if (!size->cores || cores < size->cores) {
        size->cores = cores;
        size->cpus = cpus;
    }
    size->most_cores = cores > size->most_cores ? cores : size->most_cores;
}

NodeSize slurm_node_size(Slurm *slurm, const SlurmSettings *settings) {
    Arena *arena = &slurm->arena;
    const char *partition = users_option(settings, "partition");
    const char *clusters = users_option(settings, "clusters|cluster");
    partition = partition ? partition : settings->partition;
    partition = partition ? partition : getenv("SBATCH_PARTITION");
    clusters = clusters ? clusters : getenv("SBATCH_CLUSTERS");
    Strings words = STRINGS("sinfo", "--noheader", "--exact", "--all", "--format=%X %Y %c %P");
    if (partition)
        strings_printf(arena, &words, "--partition=%s", partition);
    if (clusters)
        strings_printf(arena, &words, "--clusters=%s", clusters);
    NodeSize size = {0};
    char *answer;
    Error ignored;
    if (slurm_ask(slurm, words, "", "SINFO_*", &answer, &ignored))
        for (char *line; (line = strsep(&answer, "\n"));)
            take_node_line(line, !partition, &size);
    return size;
}
