#include "slurm/queue.h"

#include "base/files.h"
#include "cases/task_id.h"
#include "measure/ending.h"
#include "slurm/tasks.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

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

/* Runs words[0] from the PATH, with `input` on its stdin and without the variables that
 * `withheld` matches. A refusal is passed on in its own words. */
static bool slurm_ask(Slurm *slurm, Strings words, const char *input, const char *withheld,
                      char **answer, Error *error) {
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

static const char LIST_SUFFIX[] = ".tasks";

/* `cluster` is "" for the local one. */
static const char *list_path(Slurm *slurm, const char *job, const char *cluster) {
    return arena_printf(&slurm->arena, "%s/%s%s%s%s", slurm->folder, job, *cluster ? "@" : "",
                        cluster, LIST_SUFFIX);
}

static const char *cluster_of_list(Arena *arena, const char *name) {
    const char *at = strchr(name, '@');
    return at ? arena_copy(arena, at + 1, strlen(at + 1) - strlen(LIST_SUFFIX)) : "";
}

/* Returns NULL if the job is not this sweep's. */
static const Strings *tasks_of_job(Slurm *slurm, const char *path, HashIndex *lists) {
    Strings *tasks = hash_index_get(lists, hash_string(0, path));
    char *rest = tasks ? NULL : file_text(&slurm->arena, path);
    if (!rest)
        return tasks;
    tasks = arena_new(&slurm->arena, Strings);
    for (const char *line; (line = strsep(&rest, "\n")) && *line;)
        list_push(&slurm->arena, tasks, line);
    hash_index_set(lists, hash_string(0, path), tasks);
    return tasks;
}

/* A line is "JOB INDEX STATE REASON". */
static void take_queue_line(Slurm *slurm, const char *cluster, char *line, HashIndex *lists,
                            Queue *queue) {
    const char *job = strsep(&line, " "), *index = strsep(&line, " "), *state = strsep(&line, " ");
    if (!state || !isdigit((unsigned char)*job))
        return;
    const Strings *tasks = tasks_of_job(slurm, list_path(slurm, job, cluster), lists);
    if (!tasks)
        return;
    size_t position = strtoul(index, NULL, 10);
    if (position >= tasks->count) {
        queue->report_waiting = true;
        return;
    }
    bool waiting = string_equal(state, "PENDING");
    ++*(waiting ? &queue->waiting : &queue->running);
    queue->reason = waiting && !queue->reason ? line : queue->reason;
    strings_add_once(&slurm->arena, &queue->arrays, job);
    list_push(&slurm->arena, &queue->tasks, tasks->items[position]);
}

/* squeue fails if asked for just one job that it has forgotten, so the first id comes twice. */
static const char *jobs_option(Arena *arena, const Strings *list_names, const char *cluster) {
    Text ids = {0};
    LIST_EACH (name, *list_names) {
        int digits = (int)strspn(*name, "0123456789");
        if (!string_equal(cluster_of_list(arena, *name), cluster))
            continue;
        if (!ids.length)
            text_printf(&ids, "--jobs=%.*s", digits, *name);
        text_printf(&ids, ",%.*s", digits, *name);
    }
    return text_finish(&ids, arena);
}

static bool read_cluster(Slurm *slurm, const Strings *list_names, const char *cluster, Queue *queue,
                         Error *error) {
    Arena *arena = &slurm->arena;
    Strings words = STRINGS("squeue", "--noheader", "--array", "--all", "--format=%F %K %T %r");
    list_push(arena, &words, jobs_option(arena, list_names, cluster));
    if (*cluster)
        strings_printf(arena, &words, "--clusters=%s", cluster);
    char *answer;
    if (!slurm_ask(slurm, words, "", "SQUEUE_*|SLURM_CLUSTERS=*", &answer, error))
        return false;
    HashIndex lists SCOPED(hash_index_release) = {0};
    for (char *line; (line = strsep(&answer, "\n"));)
        take_queue_line(slurm, cluster, line, &lists, queue);
    return true;
}

bool slurm_read_queue(Slurm *slurm, Queue *queue, Error *error) {
    Arena *arena = &slurm->arena;
    *queue = (Queue){0};
    Strings names = {0}, clusters = {0};
    Strings paths = folder_glob(arena, slurm->folder, "[0-9]*.tasks");
    LIST_EACH (path, paths) {
        list_push(arena, &names, path_last(*path));
        strings_add_once(arena, &clusters, cluster_of_list(arena, path_last(*path)));
    }
    LIST_EACH (cluster, clusters)
        if (!read_cluster(slurm, &names, *cluster, queue, error))
            return false;
    return true;
}

bool queue_has_task(const Queue *queue, const Task *task) {
    LIST_EACH (queued, queue->tasks)
        if (tasks_overlap(*queued, task->id.string))
            return true;
    return false;
}

static const char *report_due_path(Slurm *slurm) {
    return path_join(&slurm->arena, slurm->folder, "report-due");
}

bool slurm_report_is_due(Slurm *slurm) {
    return path_is_file(report_due_path(slurm));
}

/* sbatch prints "JOB" or "JOB;CLUSTER". A site's wrapper may add lines of its own, so the last that
 * starts with a digit counts. */
static const char *take_job_id(Slurm *slurm, char *answer) {
    const char *job = NULL;
    for (char *line; (line = strsep(&answer, "\n"));) {
        size_t digits = strspn(line, "0123456789");
        if (!digits)
            continue;
        job = arena_copy(&slurm->arena, line, digits);
        slurm->cluster = line[digits] == ';' ? line + digits + 1 : NULL;
    }
    return job;
}

static bool note_job(Slurm *slurm, const char *job, const Task *tasks, size_t count, Error *error) {
    Text list SCOPED(text_release) = {0};
    for (size_t i = 0; i < count; i++)
        text_printf(&list, "%s\n", tasks[i].id.string);
    bool ok =
        file_replace(list_path(slurm, job, slurm->cluster ? slurm->cluster : ""), &list, error);
    if (!count)
        unlink(report_due_path(slurm));
    return ok && (!count || file_replace(report_due_path(slurm), &(Text){0}, error));
}

bool slurm_submit(Slurm *slurm, const Batch *batch, const Task *tasks, size_t count,
                  const char **job, Error *error) {
    Arena *arena = &slurm->arena;
    Strings words = STRINGS("sbatch", "--parsable");
    LIST_EACH (option, batch->options)
        list_push(arena, &words, *option);
    /* Dependencies hold only within a cluster, so all jobs follow the first one there. */
    if (slurm->cluster)
        strings_printf(arena, &words, "--clusters=%s", slurm->cluster);
    char *answer;
    if (!slurm_ask(slurm, words, batch->script, batch->withheld, &answer, error))
        return false;
    *job = take_job_id(slurm, answer);
    return *job ? note_job(slurm, *job, tasks, count, error)
                : error_machine(error, "sbatch gave no job id");
}
