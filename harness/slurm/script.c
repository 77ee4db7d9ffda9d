#include "slurm/script.h"

#include "slurm/tasks.h"

#include <string.h>

/* The user's options that are for measuring, and not for writing a report. */
static const char SIZE_OPTIONS[] = "nodes|ntasks*|tasks-per-node|nodelist|nodefile|switches|"
                                   "distribution|contiguous|spread-job";
static const char RESOURCE_OPTIONS[] = "cpus-per-*|mincpus|exclusive|gres*|gpu*|mem*|tmp|time*|"
                                       "licenses|sockets-per-node|cores-per-socket|extra-node-info";

/* sbatch reads % in a log's path as a pattern, and a backslash turns all patterns off. */
static const char *log_pattern(Arena *arena, const char *folder, const char *name) {
    Text path = {0};
    for (const char *at = folder; *at; at++)
        text_printf(&path, *at == '%' ? "%%%c" : "%c", *at);
    text_printf(&path, "/%s", name);
    return text_finish(&path, arena);
}

static Batch begin_batch(Arena *arena, const Submission *submission, const char *log) {
    const SlurmSettings *settings = submission->settings;
    Batch batch = {.withheld = "SBATCH_WAIT=*|SBATCH_ARRAY_INX=*"};
    strings_printf(arena, &batch.options, "--job-name=%s", submission->name);
    strings_printf(arena, &batch.options, "--output=%s",
                   log_pattern(arena, submission->folder, log));
    strings_printf(arena, &batch.options,
                   "--open-mode=append"); /* a requeued task keeps its earlier log */
    if (settings->partition)
        strings_printf(arena, &batch.options, "--partition=%s", settings->partition);
    if (settings->account)
        strings_printf(arena, &batch.options, "--account=%s", settings->account);
    return batch;
}

/* The script runs in a login shell, since `module` is a function that the profile defines. With
 * `set -e`, a set-up line that fails ends the task instead of timing the wrong software. */
static void begin_script(Text *script, const SlurmSettings *settings) {
    text_add(script, settings->setup.count ? "#!/bin/bash -l\nset -e\n" : "#!/bin/bash\nset -e\n");
    LIST_EACH (line, settings->setup)
        text_printf(script, "%s\n", *line);
}

static void add_command(Text *script, const Strings *command) {
    text_add(script, "exec");
    LIST_EACH (word, *command) {
        text_add_char(script, ' ');
        text_add_shell_word(script, *word);
    }
}

/* sbatch keeps only the last --dependency, so ours and the user's are joined. */
static void add_dependency(Arena *arena, Batch *batch, const SlurmSettings *settings,
                           const Strings *after) {
    if (!after->count)
        return;
    Text jobs = {0};
    LIST_EACH (job, *after)
        text_printf(&jobs, ":%s", *job);
    /* Alternatives, written with "?", cannot be joined, but the jobs in `after` had them. */
    const char *users = users_option(settings, "dependency");
    if (users && *users && !strchr(users, '?'))
        text_printf(&jobs, ",%s", users);
    strings_printf(arena, &batch->options, "--dependency=afterany%s", text_finish(&jobs, arena));
}

static void add_nodes(Arena *arena, Batch *batch, const SlurmSettings *settings,
                      const Allocation *allocation) {
    if (allocation->nodes)
        strings_printf(arena, &batch->options, "--nodes=%d", allocation->nodes);
    if (allocation->ranks && allocation->nodes) {
        strings_printf(arena, &batch->options, "--ntasks=%d",
                       allocation->nodes * allocation->ranks);
        strings_printf(arena, &batch->options, "--ntasks-per-node=%d", allocation->ranks);
    } else if (allocation->ranks && !users_option(settings, "ntasks*|tasks-per-node")) {
        strings_printf(arena, &batch->options, "--ntasks=%d", allocation->ranks);
    }
}

/* To Slurm a CPU is a hardware thread, unless a job says that it uses one on each core. */
static void add_resources(Arena *arena, Batch *batch, const SlurmSettings *settings,
                          const Allocation *allocation) {
    if (allocation->cpus_per_rank)
        strings_printf(arena, &batch->options, "--cpus-per-task=%d", allocation->cpus_per_rank);
    if (allocation->cpus_per_rank && !settings->cpus &&
        !users_option(settings, "hint|threads-per-core|ntasks-per-core|extra-node-info"))
        strings_printf(arena, &batch->options, "--threads-per-core=1");
    bool exclusive = settings->exclusive || !allocation->cpus_per_rank;
    if (exclusive)
        strings_printf(arena, &batch->options, "--exclusive");
    if ((exclusive || string_equal(users_option(settings, "exclusive"), "")) &&
        !users_option(settings, "mem|mem-per-*"))
        strings_printf(arena, &batch->options, "--mem=0");
    if (allocation->gpus)
        strings_printf(arena, &batch->options, "--gres=gpu:%s%s%d",
                       settings->gpu_type ? settings->gpu_type : "", settings->gpu_type ? ":" : "",
                       allocation->gpus);
    if (settings->time)
        strings_printf(arena, &batch->options, "--time=%s", settings->time);
}

/* sbatch refuses these options of ours beside those of the user's, or they undo each other. */
static const struct {
    const char *ours, *theirs;
} RIVALS[] = {{"cpus-per-task|threads-per-core", "cpus-per-gpu"},
              {"gres", "gpus|gpus-per-*"},
              {"ntasks-per-node", "ntasks-per-gpu"},
              {"exclusive", "oversubscribe"}};

static void give_way_to_users_options(Batch *batch, const SlurmSettings *settings) {
    size_t kept = 0;
    LIST_EACH (option, batch->options) {
        bool has_rival = false;
        for (size_t i = 0; i < COUNT_OF(RIVALS); i++)
            has_rival |=
                option_is(*option, RIVALS[i].ours) && users_option(settings, RIVALS[i].theirs);
        if (!has_rival)
            batch->options.items[kept++] = *option;
    }
    batch->options.count = kept;
}

Batch batch_for_tasks(Arena *arena, const Submission *submission, const Task *tasks, size_t count,
                      const Strings *after) {
    const SlurmSettings *settings = submission->settings;
    Batch batch = begin_batch(arena, submission, "%A_%a.log");
    strings_printf(arena, &batch.options, "--array=0-%zu%s", count - 1,
                   settings->max_parallel ? arena_printf(arena, "%%%d", settings->max_parallel)
                                          : "");
    add_nodes(arena, &batch, settings, &tasks->allocation);
    add_resources(arena, &batch, settings, &tasks->allocation);
    give_way_to_users_options(&batch, settings);
    LIST_EACH (option, settings->options)
        list_push(arena, &batch.options, *option);
    add_dependency(arena, &batch, settings, after);

    Text script = {0};
    begin_script(&script, settings);
    if (tasks->allocation.nodes != 1) { /* every rank has to see the builds and the input files */
        text_add(&script, "export SWEEPBENCH_WORK_DIR=${SWEEPBENCH_WORK_DIR:-");
        text_add_shell_word(&script, submission->folder);
        text_add(&script, "}\n");
    }
    text_add(&script, "tasks=(");
    for (size_t i = 0; i < count; i++)
        text_printf(&script, "%s%s", i % 4 ? " " : "\n    ", tasks[i].id.string);
    text_add(&script, "\n)\n");
    add_command(&script, &submission->run);
    text_add(&script, " --task \"${tasks[SLURM_ARRAY_TASK_ID]}\"\n");
    batch.script = text_finish(&script, arena);
    return batch;
}

Batch batch_for_report(Arena *arena, const Submission *submission, const Strings *after,
                       bool small) {
    const SlurmSettings *settings = submission->settings;
    Batch batch = begin_batch(arena, submission, "report-%j.log");
    if (small)
        batch.withheld = arena_printf(
            arena, "%s|SBATCH_EXCLUSIVE=*|SBATCH_GRES*|SBATCH_GPU*|SBATCH_MEM*", batch.withheld);
    strings_printf(arena, &batch.options, "--nodes=1");
    strings_printf(arena, &batch.options, "--time=%s",
                   settings->time && !small ? settings->time : "10");
    LIST_EACH (option, settings->options)
        if (!option_is(*option, SIZE_OPTIONS) && !(small && option_is(*option, RESOURCE_OPTIONS)))
            list_push(arena, &batch.options, *option);
    add_dependency(arena, &batch, settings, after);
    Text script = {0};
    begin_script(&script, settings);
    add_command(&script, &submission->report);
    text_add_char(&script, '\n');
    batch.script = text_finish(&script, arena);
    return batch;
}

void batch_describe(Text *text, const Batch *batch) {
    const char *body = strchr(batch->script, '\n') + 1;
    text_add_bytes(text, batch->script, (size_t)(body - batch->script));
    LIST_EACH (option, batch->options) {
        Text quoted SCOPED(text_release) = {0};
        text_add_shell_word(&quoted, *option);
        text_add(text, "#SBATCH ");
        text_add_one_line(text, text_string(&quoted));
        text_add_char(text, '\n');
    }
    text_add(text, body);
}
