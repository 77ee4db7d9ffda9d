#include "cli/console.h"
#include "cli/job.h"
#include "cli/plan_view.h"
#include "record/reader.h"
#include "record/writer.h"
#include "slurm/queue.h"

static void add_activity(Text *out, const Job *job, const Queue *queue) {
    if (queue->running || queue->waiting || queue->report_waiting) {
        text_printf(out, "Slurm: %zu tasks running, %zu waiting", queue->running, queue->waiting);
        if (queue->reason)
            text_printf(out, " (%s)", queue->reason);
        text_add(out, queue->report_waiting ? "; the report job is queued\n" : "\n");
    } else {
        text_add(out, lock_is_held(job->results_folder) ? "Running now.\n" : "Not running.\n");
    }
}

/* A sweep that is on a cluster is judged by what its nodes measure, not by this machine. */
static bool plan_where_it_runs(Job *job, const Queue *queue, Error *error) {
    if (!record_open(&job->record, job->results_folder, error))
        return false;
    const Run *last = cluster_last_run(&job->record);
    if (queue->running || queue->waiting || (last && last->number == (int)job->record.runs.count))
        return cluster_plan(&job->plan, &job->sweep, &job->record, &(PlanChoices){0}, error);
    record_release(&job->record);
    return job_expand(job, error) && job_start_runner(job, false, error) && job_plan(job, error);
}

static int status(const Options *options) {
    Job job;
    Slurm slurm = {0};
    Queue queue = {0};
    Error error;
    Text out = {0};
    bool ok = job_read_config(&job, job_request(options), &error);
    if (ok) {
        slurm_begin(&slurm, job.sweep.name, job.results_folder);
        if (!slurm_read_queue(&slurm, &queue, &error))
            console_notice("the queue cannot be shown: %s", error.message);
        ok = plan_where_it_runs(&job, &queue, &error);
    }
    if (ok) {
        plan_add_counts(&out, &job.plan);
        add_activity(&out, &job, &queue);
        plan_add_outlook(&out, &job.plan);
        plan_add_cases(
            &out, &job.plan,
            options->verbose ? ~0u : 1u << PLAN_FAILED | 1u << PLAN_UNSTARTED | 1u << PLAN_SKIPPED,
            options->verbose);
    }
    int exit_status = ok ? console_write(&out) : console_fail(&error);
    text_release(&out);
    hash_index_release(&queue.tasks);
    slurm_release(&slurm);
    job_release(&job);
    return exit_status;
}

const Command command_status = {
    .name = "status",
    .operands = "[CONFIG]",
    .max_operands = 1,
    .summary = "Show a sweep's progress, failures and time left",
    .details = "It works while the sweep runs, here or on Slurm, and after it has stopped. Give\n"
               "the same --set options as the run. CONFIG defaults to sweep.json.\n",
    .options = {"dir", "set", "verbose"},
    .run = status,
};
