#include "base/files.h"
#include "cases/resources.h"
#include "cli/console.h"
#include "cli/job.h"
#include "record/record.h"
#include "record/writer.h"
#include "slurm/queue.h"
#include "slurm/tasks.h"

#include <string.h>
#include <unistd.h>

/* Stands in for the size of a node where Slurm cannot be asked, as in a dry run elsewhere. */
enum { ASSUMED_NODE_CORES = 32 };

typedef struct {
    const Options *options;
    Slurm slurm;
    Submission submission;
    Queue queue;
    Text out;
} Submit;

static Strings command_line(Arena *arena, const char *verb, const Sweep *sweep,
                            const Options *options) {
    const char *folder = path_absolute(arena, path_parent(arena, sweep->path));
    Strings words = {0};
    list_push(arena, &words, path_absolute(arena, "/proc/self/exe"));
    list_push(arena, &words, verb);
    list_push(arena, &words, path_join(arena, folder, path_last(sweep->path)));
    list_push(arena, &words, "--dir");
    list_push(arena, &words, path_absolute(arena, options->dir ? options->dir : "."));
    LIST_EACH (assignment, options->set)
        strings_printf(arena, &words, "--set=%s", *assignment);
    if (options->measure)
        strings_printf(arena, &words, "--measure=%s", options->measure);
    return words;
}

static void describe_submission(Submit *submit, const Sweep *sweep) {
    Arena *arena = &submit->slurm.arena;
    const Options *options = submit->options;
    Submission *submission = &submit->submission;
    *submission = (Submission){&sweep->slurm, submit->slurm.name, submit->slurm.folder,
                               command_line(arena, "run", sweep, options),
                               command_line(arena, "report", sweep, options)};
    LIST_EACH (name, options->only)
        strings_printf(arena, &submission->run, "--only=%s", *name);
    if (options->retry_failed)
        list_push(arena, &submission->run, "--retry-failed");
    if (options->retry_flagged)
        list_push(arena, &submission->run, "--retry-flagged");
}

/* A batch with no tasks is the report job. */
static bool send_batch(Submit *submit, const Batch *batch, const Task *tasks, size_t count,
                       const char **job, Error *error) {
    if (submit->options->dry_run) {
        text_add(&submit->out, submit->out.length ? "\n" : "");
        batch_describe(&submit->out, batch);
        *job = arena_printf(&submit->slurm.arena, "JOB%zu", submit->queue.arrays.count + 1);
        return true;
    }
    if (!slurm_submit(&submit->slurm, batch, tasks, count, job, error))
        return false;
    if (count)
        text_printf(&submit->out, "job %s: %zu task%s\n", *job, count, plural(count));
    else
        text_printf(&submit->out, "job %s: the report\n", *job);
    return true;
}

static bool send_tasks(Submit *submit, const Tasks *tasks, Error *error) {
    Arena *arena = &submit->slurm.arena;
    const SlurmSettings *settings = submit->submission.settings;
    Strings *arrays = &submit->queue.arrays;
    size_t limit =
        settings->array_limit ? (size_t)settings->array_limit : slurm_array_limit(&submit->slurm);
    const char *job;
    for (size_t first = 0, count; first < tasks->count; first += count) {
        const Task *group = &tasks->items[first];
        for (count = 1; first + count < tasks->count && count < limit &&
                        allocations_compare(&group[count].allocation, &group->allocation) == 0;)
            count++;
        /* Slurm caps each array alone, so a cap on all of them means one array after another. */
        Batch batch = batch_for_tasks(arena, &submit->submission, group, count,
                                      settings->max_parallel ? arrays : &(Strings){0});
        if (!send_batch(submit, &batch, group, count, &job, error))
            return false;
        list_push(arena, arrays, job);
    }
    return true;
}

/* Some partitions refuse a small job, which neither asks for a GPU nor states its memory. */
static bool send_report(Submit *submit, Error *error) {
    const char *job;
    for (int small = 1; small >= 0; small--) {
        Batch batch = batch_for_report(&submit->slurm.arena, &submit->submission,
                                       &submit->queue.arrays, small);
        if (send_batch(submit, &batch, NULL, 0, &job, error))
            return true;
    }
    console_notice("the report job was not accepted; submit again to send it, or run `sweepbench "
                   "report` when the tasks have ended");
    return false;
}

static NodeSize node_size(Submit *submit, const Sweep *sweep) {
    int given = sweep->slurm.node_cores;
    if (given)
        return (NodeSize){given, given, given};
    NodeSize size = slurm_node_size(&submit->slurm, &sweep->slurm);
    if (size.cores || !sweep_has_ranks(sweep) || user_sizes_jobs(&sweep->slurm))
        return size;
    console_notice("warning: sinfo does not give the size of a node, so %d cores are assumed; set "
                   "\"node_cores\" under \"slurm\"",
                   ASSUMED_NODE_CORES);
    return (NodeSize){.cores = ASSUMED_NODE_CORES, .cpus = ASSUMED_NODE_CORES};
}

static void warn_of_unknown_ranks(const Sweep *sweep) {
    LIST_EACH (variant, sweep->variants)
        if (variant_has_ranks(*variant) && !variant_ranks_template(*variant) &&
            !user_sizes_jobs(&sweep->slurm))
            console_notice("warning: the launcher of %s has no -n, so room for one rank is asked "
                           "for; give the variant \"ranks\"",
                           (*variant)->name);
}

/* A folder whose name has a placeholder may be each task's own. */
static void warn_of_shared_outputs(const Sweep *sweep) {
    LIST_EACH (variant, sweep->variants) {
        const char *folder = (*variant)->process.cwd;
        LIST_EACH (rule, (*variant)->output.metric_rules)
            if (folder && !strchr(folder, '{') && rule_reads_files(rule) &&
                sweep->slurm.max_parallel != 1)
                console_notice(
                    "warning: the tasks of %s share its \"cwd\", so one may read its %s from "
                    "another's %s; remove \"cwd\", or set \"max_parallel\": 1 under \"slurm\"",
                    (*variant)->name, rule->name, rule->from);
    }
}

/* The queue is read before the record: a task that ends in between is then in one or the other. */
static bool submit_missing(Submit *submit, Job *job, Error *error) {
    const Options *options = submit->options;
    PlanChoices choices = job->request.choices;
    NodeSize node = node_size(submit, &job->sweep);
    if (!slurm_read_queue(&submit->slurm, &submit->queue, error) ||
        !record_open(&job->record, job->results_folder, error) ||
        !cluster_plan(&job->plan, &job->sweep, &job->record, node, &choices, error))
        return false;
    advise_on_environment(&job->sweep);
    console_notices(&job->sweep.warnings);
    warn_of_unknown_ranks(&job->sweep);
    warn_of_shared_outputs(&job->sweep);
    Tasks missing = tasks_missing(&submit->slurm.arena, &job->plan, node, options->retry_failed),
          unqueued = {0};
    LIST_EACH (task, missing)
        if (!queue_has_task(&submit->queue, task))
            list_push(&submit->slurm.arena, &unqueued, *task);
    if (missing.count > unqueued.count)
        console_notice("%zu tasks are still in the queue, and are not sent again",
                       missing.count - unqueued.count);
    if (!unqueued.count && !slurm_report_is_due(&submit->slurm)) {
        console_notice("nothing to submit");
        return true;
    }
    describe_submission(submit, &job->sweep);
    return (options->dry_run || folder_make(submit->slurm.folder, error)) &&
           send_tasks(submit, &unqueued, error) && send_report(submit, error);
}

static int submit(const Options *options) {
    Job job;
    Error error;
    Submit state = {.options = options};
    int lock = -1;
    bool ok = job_read_config(&job, job_request(options), &error) &&
              users_options_check(&job.sweep.slurm, &error);
    /* The lock is held only while submitting. It keeps out a second `submit`, and a local run. */
    if (ok && !options->dry_run)
        ok = folder_make_writable(job.results_folder, &error) &&
             folder_make_writable(job.reports_folder, &error) &&
             lock_acquire(job.results_folder, &lock, &error);
    if (ok) {
        slurm_begin(&state.slurm, job.sweep.name, job.results_folder);
        ok = submit_missing(&state, &job, &error);
    }
    int status = console_write(&state.out);
    if (lock >= 0)
        close(lock);
    text_release(&state.out);
    slurm_release(&state.slurm);
    job_release(&job);
    return ok ? status : console_fail(&error);
}

const Command command_submit = {
    .name = "submit",
    .operands = "[CONFIG]",
    .max_operands = 1,
    .summary = "Send what is missing to Slurm as job arrays",
    .details = "Each task measures one problem, baseline and variants together, and a last job\n"
               "writes the report however the tasks end. Submit again to send what is still\n"
               "missing and not queued. The config's \"slurm\" block has the partition, time\n"
               "limit and so on. CONFIG defaults to sweep.json.\n",
    .options = {"dir", "dry-run", "retry-failed", "retry-flagged", "only", "set", "revisions",
                "measure"},
    .run = submit,
};
