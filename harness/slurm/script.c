#include "slurm/script.h"

#include <string.h>

#define add_option(arena, batch, ...)                                                              \
    list_push(arena, &(batch)->options, arena_printf(arena, __VA_ARGS__))

/* sbatch reads % in a log's path as a pattern, and a backslash turns all patterns off. */
static const char *log_pattern(Arena *arena, const char *folder, const char *name) {
    Text path = {0};
    for (const char *at = folder; *at; at++)
        text_printf(&path, *at == '%' ? "%%%c" : "%c", *at);
    text_printf(&path, "/%s", name);
    return text_finish(&path, arena);
}

static Batch begin_batch(Arena *arena, const Submission *submission, const char *log,
                         const Strings *after) {
    const SlurmSettings *settings = submission->settings;
    Batch batch = {0};
    add_option(arena, &batch, "--job-name=%s", submission->name);
    add_option(arena, &batch, "--output=%s", log_pattern(arena, submission->folder, log));
    add_option(arena, &batch, "--open-mode=append"); /* a requeued task keeps its earlier log */
    add_option(arena, &batch, "--nodes=1");
    if (settings->partition)
        add_option(arena, &batch, "--partition=%s", settings->partition);
    if (settings->account)
        add_option(arena, &batch, "--account=%s", settings->account);
    Text jobs = {0};
    LIST_EACH (job, *after)
        text_printf(&jobs, ":%s", *job);
    if (after->count)
        add_option(arena, &batch, "--dependency=afterany%s", text_finish(&jobs, arena));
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

static void add_users_options(Arena *arena, Batch *batch, const SlurmSettings *settings) {
    LIST_EACH (option, settings->options)
        list_push(arena, &batch->options, *option);
}

Batch batch_for_tasks(Arena *arena, const Submission *submission, const Task *tasks, size_t count,
                      const Strings *after) {
    const SlurmSettings *settings = submission->settings;
    Batch batch = begin_batch(arena, submission, "%A_%a.log", after);
    add_option(arena, &batch, "--array=0-%zu%s", count - 1,
               settings->max_parallel ? arena_printf(arena, "%%%d", settings->max_parallel) : "");
    if (tasks->cpus)
        add_option(arena, &batch, "--cpus-per-task=%d", tasks->cpus);
    if (settings->exclusive || !tasks->cpus)
        add_option(arena, &batch, "--exclusive");
    if (tasks->gpus)
        add_option(arena, &batch, "--gres=gpu:%s%s%d", settings->gpu_type ? settings->gpu_type : "",
                   settings->gpu_type ? ":" : "", tasks->gpus);
    if (settings->time)
        add_option(arena, &batch, "--time=%s", settings->time);
    add_users_options(arena, &batch, settings);

    Text script = {0};
    begin_script(&script, settings);
    text_add(&script, "tasks=(");
    for (size_t i = 0; i < count; i++)
        text_printf(&script, "%s%s", i % 4 ? " " : "\n    ", tasks[i].id.string);
    text_add(&script, "\n)\n");
    add_command(&script, &submission->run);
    text_add(&script, " --task \"${tasks[SLURM_ARRAY_TASK_ID]}\"\n");
    batch.script = text_finish(&script, arena);
    return batch;
}

Batch batch_for_report(Arena *arena, const Submission *submission, const Strings *after) {
    Batch batch = begin_batch(arena, submission, "report-%j.log", after);
    add_option(arena, &batch, "--time=%s",
               submission->settings->time ? submission->settings->time : "10");
    add_users_options(arena, &batch, submission->settings);
    Text script = {0};
    begin_script(&script, submission->settings);
    add_command(&script, &submission->report);
    text_add_char(&script, '\n');
    batch.script = text_finish(&script, arena);
    return batch;
}

void batch_describe(Text *text, const Batch *batch) {
    const char *body = strchr(batch->script, '\n') + 1;
    text_add_bytes(text, batch->script, (size_t)(body - batch->script));
    LIST_EACH (option, batch->options) {
        Text quoted = {0};
        text_add_shell_word(&quoted, *option);
        text_add(text, "#SBATCH ");
        text_add_one_line(text, text_string(&quoted));
        text_add_char(text, '\n');
        text_release(&quoted);
    }
    text_add(text, body);
}
