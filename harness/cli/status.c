#include "base/clock.h"
#include "cli/console.h"
#include "cli/job.h"
#include "cli/plan_view.h"
#include "job/job.h"
#include "record/record.h"
#include "report/topics/tuning/brief.h"
#include "results/source.h"
#include "slurm/queue.h"

#include <math.h>

static void add_step(Text *out, const Activity *activity) {
    double now_s = clock_seconds(CLOCK_REALTIME);
    if (!activity->step) {
        text_add(out, "Running now.\n");
        return;
    }
    text_add(out, "Running now: ");
    text_add_one_line(out, activity->step);
    text_printf(out, ", for %s\n", duration_text(fmax(0, now_s - activity->step_began_s)).string);
    struct tm local;
    char when[32];
    if (activity->deadline_s < 1e11 &&
        localtime_r(&(time_t){(time_t)activity->deadline_s}, &local) &&
        strftime(when, sizeof when, "%a %H:%M", &local))
        text_printf(out, "Deadline: %s, in %s\n", when,
                    duration_text(fmax(0, activity->deadline_s - now_s)).string);
}

/* `activity` is NULL unless the sweep is running on this machine. */
static void add_activity(Text *out, const Activity *activity, const Queue *queue) {
    if (queue->running || queue->waiting || queue->report_waiting) {
        text_printf(out, "Slurm: %zu tasks running, %zu waiting", queue->running, queue->waiting);
        if (queue->reason)
            text_printf(out, " (%s)", queue->reason);
        text_add(out, queue->report_waiting ? "; the report job is queued\n" : "\n");
    } else if (activity) {
        add_step(out, activity);
    } else {
        text_add(out, "Not running.\n");
    }
}

/* Without the config, the programs cannot be looked at, so each case's newest samples count. */
static bool plan_as_stored(Job *job, Error *error) {
    Sweep *sweep = &job->sweep;
    const Machine *machine = &job->record.runs.items[job->record.runs.count - 1]->machine;
    if (!sweep_expand(sweep, machine->cores, machine->cpus, error))
        return false;
    CaseKey *keys = arena_array(&sweep->arena, sweep->cases.count, sizeof *keys);
    SWEEP_EACH_CASE (sweep_case, sweep) {
        const History *history = record_history(&job->record, sweep_case);
        keys[sweep_case->position] = history ? history->version->key : (CaseKey){0};
    }
    return plan_build(&job->plan, sweep, &job->record, keys, &job->request.choices, error);
}

static bool read_stored_config(Job *job, JobRequest request, const char *results, Error *error) {
    *job = (Job){.request = request, .results_folder = results, .writer.fd = -1};
    return record_open(&job->record, results, error) &&
           location_load_stored_config(&request.location, &job->record, &job->sweep, error);
}

/* A sweep that is on a cluster is judged by what its nodes measure, not by this machine. */
static bool plan_where_it_runs(Job *job, const Queue *queue, Error *error) {
    if (!job->sweep.path)
        return plan_as_stored(job, error);
    if (!record_open(&job->record, job->results_folder, error))
        return false;
    const Run *last = cluster_last_run(&job->record);
    if (queue->running || queue->waiting || (last && last->number == (int)job->record.runs.count))
        return cluster_plan(&job->plan, &job->sweep, &job->record, (NodeSize){0}, &(PlanChoices){0},
                            error);
    record_release(&job->record);
    return job_open(job, JOB_TO_PLAN, NULL, error);
}

/* A run that is under way is judged by its own options, unless the user gives a --set. */
static bool adopt_options(Job *job, const Activity *activity, Error *error) {
    JobRequest request = job->request;
    if (request.location.overrides.count)
        return true;
    job->request.choices = request.choices = activity->choices;
    if (!job->sweep.path)
        return true; /* A stored config has the run's --set in it. */
    request.location.overrides = activity->overrides;
    job_release(job);
    return job_read_config(job, request, error);
}

static void add_progress(Text *out, const Plan *plan, const Activity *activity, bool verbose) {
    Forecast forecast SCOPED(forecast_release);
    forecast_begin(&forecast, plan);
    forecast_add_outlook(out, &forecast);
    double left_s = activity->deadline_s - clock_seconds(CLOCK_REALTIME);
    if (left_s > 0 && !forecast_outlook(&forecast).unknown)
        forecast_add_reach(out, &forecast, "The time until the deadline", left_s, verbose);
    plan_add_disturbed(out, plan);
    plan_add_cases(out, plan,
                   verbose ? ~0u : 1u << PLAN_FAILED | 1u << PLAN_UNSTARTED | 1u << PLAN_SKIPPED,
                   verbose);
}

static bool was_last_tuned(const char *results_folder) {
    Record record SCOPED(record_release);
    Error ignored; /* The plan reads the record again, and tells of any trouble. */
    return record_open(&record, results_folder, &ignored) && record.runs.count &&
           record.runs.items[record.runs.count - 1]->tuned_by;
}

/* A search has no list of cases to count down, so its status is what it has found so far. Once it
 * has stopped, that is held against the present config and programs, as a table is. */
static bool add_search(Text *out, const Job *job, const Activity *activity, Error *error) {
    SourceRequest request = {.location = activity ? (Location){.path = job->results_folder}
                                                  : job->request.location,
                             .find_programs = find_present_programs};
    Source source SCOPED(source_release);
    bool ok = source_open(&source, &request, error);
    add_activity(out, activity, &(Queue){0});
    if (ok)
        search_brief_write(out, &source.dataset, &(Strings){0});
    return ok;
}

static bool add_sweep(Text *out, Job *job, const Activity *activity, bool running, bool verbose,
                      Error *error) {
    Slurm slurm SCOPED(slurm_release) = {0};
    Queue queue = {0};
    slurm_begin(&slurm, job->sweep.name, job->results_folder);
    if (!slurm_read_queue(&slurm, &queue, error))
        console_notice("the queue cannot be shown: %s", error->message);
    bool ok = plan_where_it_runs(job, &queue, error);
    if (ok) {
        plan_add_counts(out, &job->plan);
        add_activity(out, running ? activity : NULL, &queue);
        add_progress(out, &job->plan, activity, verbose);
    }
    return ok;
}

static int status(const Options *options) {
    Job job SCOPED(job_release);
    Error error;
    Text out SCOPED(text_release) = {0};
    Arena arena SCOPED(arena_release) = {0};
    Activity activity;
    JobRequest request = job_request(options);
    const char *results = location_results(&arena, &request.location);
    bool ok = results ? read_stored_config(&job, request, results, &error)
                      : job_read_config(&job, request, &error);
    bool running = ok && activity_read(job.results_folder, &arena, &activity);
    ok = ok && (!running || adopt_options(&job, &activity, &error));
    if (ok && was_last_tuned(job.results_folder))
        ok = add_search(&out, &job, running ? &activity : NULL, &error);
    else if (ok)
        ok = add_sweep(&out, &job, &activity, running, options->verbose, &error);
    return ok ? console_write(&out) : console_fail(&error);
}

const Command command_status = {
    .name = "status",
    .operands = "[SOURCE]",
    .max_operands = 1,
    .summary = "Show a sweep's progress, failures and time left",
    .details = "It works while the sweep runs, here or on Slurm, and after it has stopped. While\n"
               "it runs here, it shows the case in hand and the deadline; otherwise, give it the\n"
               "same --set options as the run. SOURCE is a config (sweep.json by default), a\n"
               "results folder or a sweep's name. Only a config is checked for stale cases.\n",
    .options = {"dir", "set", "revisions", "measure", "verbose"},
    .run = status,
};
