#include "slurm/queue.h"

#include "base/files.h"
#include "measure/helper.h"

#include <ctype.h>
#include <string.h>

enum { COMMAND_TIMEOUT_S = 300, DEFAULT_ARRAY_LIMIT = 1001, TASK_LINE_BYTES = 17 };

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

/* Runs words[0] from the PATH, with `input` on its stdin. A refusal is passed on in its own words.
 */
static bool ask(Slurm *slurm, Strings words, const char *input, char **answer, Error *error) {
    Arena *arena = &slurm->arena;
    const char *name = words.items[0];
    words.items[0] = path_search(arena, name, NULL);
    if (!words.items[0])
        return error_machine(error, "%s is not on the PATH; is this a Slurm login node?", name);
    if (!slurm->launcher.pid && !launcher_start(&slurm->launcher, error))
        return false;
    Launch launch = {.step = &(Step){.argv = words},
                     .folder = path_absolute(arena, "."),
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

/* Job ids are unique in a cluster, so a job is this sweep's exactly if the folder has its list. */
static const char *list_path(Slurm *slurm, const char *job) {
    return arena_printf(&slurm->arena, "%s/%s.tasks", slurm->folder, job);
}

/* A line is "JOB INDEX STATE REASON". */
static void take_queue_line(Slurm *slurm, char *line, HashIndex *lists, Queue *queue) {
    Arena *arena = &slurm->arena;
    const char *job = strsep(&line, " "), *index = strsep(&line, " "), *state = strsep(&line, " ");
    if (!state || !isdigit((unsigned char)*job))
        return;
    char *list = hash_index_get(lists, hash_string(0, job));
    if (!list) {
        Text text = {0};
        Error ignored;
        if (!file_read(list_path(slurm, job), 1 << 30, &text, &ignored))
            return;
        list = text_finish(&text, arena);
        hash_index_set(lists, hash_string(0, job), list);
    }
    size_t position = strtoul(index, NULL, 10);
    if (position >= strlen(list) / TASK_LINE_BYTES) {
        queue->report_waiting = true;
        return;
    }
    bool waiting = string_equal(state, "PENDING");
    ++*(waiting ? &queue->waiting : &queue->running);
    queue->reason = waiting && !queue->reason ? line : queue->reason;
    strings_add_once(arena, &queue->arrays, job);
    hash_index_set(
        &queue->tasks,
        hash_string(0, arena_copy(arena, list + position * TASK_LINE_BYTES, TASK_LINE_BYTES - 1)),
        list);
}

bool slurm_read_queue(Slurm *slurm, Queue *queue, Error *error) {
    *queue = (Queue){0};
    if (!folder_glob(&slurm->arena, slurm->folder, "*.tasks").count)
        return true;
    const char *words[] = {
        "squeue", "--noheader",           "--array",
        "--all",  "--format=%F %K %T %r", arena_printf(&slurm->arena, "--name=%s", slurm->name)};
    char *answer;
    if (!ask(slurm, (Strings){.items = words, .count = COUNT_OF(words)}, "", &answer, error))
        return false;
    HashIndex lists = {0};
    for (char *line; (line = strsep(&answer, "\n"));)
        take_queue_line(slurm, line, &lists, queue);
    hash_index_release(&lists);
    return true;
}

size_t slurm_array_limit(Slurm *slurm) {
    const char *words[] = {"scontrol", "show", "config"};
    char *answer;
    Error ignored;
    if (!ask(slurm, (Strings){.items = words, .count = COUNT_OF(words)}, "", &answer, &ignored))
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

bool slurm_submit(Slurm *slurm, const Batch *batch, const Task *tasks, size_t count,
                  const char **job, Error *error) {
    Arena *arena = &slurm->arena;
    Strings words = {0};
    list_push(arena, &words, "sbatch");
    list_push(arena, &words, "--parsable");
    LIST_EACH (option, batch->options)
        list_push(arena, &words, *option);
    char *answer;
    if (!ask(slurm, words, batch->script, &answer, error))
        return false;
    /* A site's wrapper may print lines of its own; the id is the last that starts with a digit. */
    *job = NULL;
    for (char *line; (line = strsep(&answer, "\n"));)
        if (isdigit((unsigned char)*line))
            *job = arena_copy(arena, line, strspn(line, "0123456789"));
    if (!*job)
        return error_machine(error, "sbatch gave no job id");
    Text list = {0};
    for (size_t i = 0; i < count; i++)
        text_printf(&list, "%s\n", tasks[i].id.string);
    bool ok = file_replace(list_path(slurm, *job), &list, error);
    text_release(&list);
    return ok;
}
