#include "job/job.h"

#include "base/clock.h"
#include "base/files.h"

#include "cases/space.h"
#include "job/fresh_start.h"
#include "measure/advice.h"
#include "measure/machine/machine_class.h"
#include "record/reader.h"

#include <math.h>
#include <poll.h>

static void show_notices(const Job *job, const Strings *notices) {
    LIST_EACH (notice, *notices)
        job->request.notice("%s", *notice);
}

bool job_read_config(Job *job, JobRequest request, Error *error) {
    *job = (Job){.request = request, .writer.fd = -1};
    if (!location_load_config(&request.location, &job->sweep, error))
        return false;
    job->results_folder = location_folder(&request.location, &job->sweep, "results");
    job->reports_folder = location_folder(&request.location, &job->sweep, "reports");
    LIST_EACH (name, request.choices.only) {
        const Variant *variant;
        if (!sweep_need_variant(&job->sweep, *name, &variant, error))
            return error_usage(error, "--only: %s", error->message);
    }
    return !request.check || request.check(&job->sweep, error);
}

void job_show_warnings(Job *job) {
    advise_on_environment(&job->sweep);
    show_notices(job, &job->sweep.warnings);
}

bool job_expand(Job *job, Error *error) {
    const Machine *machine = &job->runner.host.machine;
    if (!runner_open(&job->runner, error) ||
        !sweep_expand(&job->sweep, machine->cores, machine->cpus, error))
        return false;
    job_show_warnings(job);
    return true;
}

bool job_start_runner(Job *job, bool keep_builds, Error *error) {
    const char *builds =
        keep_builds ? path_join(&job->sweep.arena, job->results_folder, ".builds") : NULL;
    job->runner.has_no_gpu = job->request.choices.task && job->sweep.slurm.gpus == 0;
    return runner_start_launcher(&job->runner, error) &&
           runner_take_sweep(&job->runner, &job->sweep, builds, error);
}

bool job_open(Job *job, JobRequest request, Error *error) {
    return job_read_config(job, request, error) && job_expand(job, error) &&
           job_start_runner(job, false, error);
}

static void settle_class(Job *job) {
    Host *host = &job->runner.host;
    if (*host->gpu.fault)
        job->request.notice(
            "warning: NVML fails: %s. The GPU cannot be watched, and stored results are kept",
            host->gpu.fault);
    host_recall_class(host, &job->record);
    job->runner.context.machine = host->machine.class_hash;
}

bool job_plan(Job *job, Error *error) {
    if (!record_open(&job->record, job->results_folder, error))
        return false;
    settle_class(job);
    CaseKey *keys = case_keys(&job->runner.context, NULL);
    fresh_start(&job->record, &job->request.choices, &job->runner.context);
    bool ok = plan_build(&job->plan, &job->sweep, &job->record, keys, &job->request.choices, error);
    free(keys);
    show_notices(job, &job->record.notices);
    return ok;
}

bool job_claim_folders(const Job *job, int *lock, Error *error) {
    if (!folder_make_writable(job->results_folder, error))
        return false;
    if (job->request.choices.task)
        return true;
    if (!lock_acquire(job->results_folder, lock, error))
        return false;
    /* A run that was killed has left its last step in the lock file. */
    activity_end(*lock);
    if (*lock < 0)
        job->request.notice(
            "warning: %s has no file locks, so a second run there would not be refused",
            job->results_folder);
    return folder_make_writable(job->reports_folder, error);
}

static const char *slurm_job(Arena *arena) {
    const char *array = getenv("SLURM_ARRAY_JOB_ID"), *index = getenv("SLURM_ARRAY_TASK_ID");
    return array && index ? arena_printf(arena, "%s_%s", array, index) : getenv("SLURM_JOB_ID");
}

bool job_begin_run(Job *job, Error *error) {
    const char *task = job->request.choices.task;
    job->run = (Run){.machine = job->runner.host.machine,
                     .seed = job->sweep.sampling.seed,
                     .tuned_by = job->request.tuning
                                     ? job->sweep.metrics.items[job->sweep.measures.items[0]].name
                                     : NULL,
                     .job = task ? slurm_job(&job->sweep.arena) : NULL};
    writer_begin(&job->writer, &job->record, &job->sweep, &job->run);
    LIST_EACH (planned, job->plan.cases)
        if (job->request.tuning ? version_has_samples(planned->version)
                                : planned->selected || !task)
            writer_bind(&job->writer, planned->sweep_case, &planned->binding);
    return writer_commit(&job->writer, error);
}

static double read_clock(void *job) {
    (void)job;
    return clock_seconds(CLOCK_BOOTTIME);
}

static bool take_sample(void *context, Attempt *attempt, Error *error) {
    Job *job = context;
    activity_note(&job->activity, role_traits[attempt->role].doing, &job->sweep,
                  attempt->sweep_case);
    job->waiting = false;
    return sampler_take(&job->runner, attempt, error);
}

static bool store_sample(void *job, CaseVersion *version, SampleEntry *entry, Error *error) {
    return writer_add_sample(&((Job *)job)->writer, version, entry, error);
}

static bool find_obstacle(void *job, const Variant *variant, const char **obstacle, Error *error) {
    return runner_find_obstacle(&((Job *)job)->runner, variant, obstacle, error);
}

static bool is_busy(void *context, const Case *sweep_case) {
    Job *job = context;
    bool busy = runner_is_busy(&job->runner, sweep_case);
    if (busy && !job->waiting)
        activity_note(&job->activity, "waiting for a quiet machine to measure", &job->sweep,
                      sweep_case);
    job->waiting = busy;
    return busy;
}

static bool sleep_for(void *context, double seconds, Error *error) {
    const Launcher *launcher = &((Job *)context)->runner.launcher;
    if (launcher->tick)
        launcher->tick(launcher->tick_context);
    if (!interrupt_signal())
        poll(NULL, 0, (int)ceil(seconds * 1e3));
    return !interrupt_signal() || error_machine(error, "interrupted");
}

Executor job_executor(Job *job) {
    return (Executor){.context = job,
                      .now = read_clock,
                      .take = take_sample,
                      .store = store_sample,
                      .find_obstacle = find_obstacle,
                      .is_busy = is_busy,
                      .sleep = sleep_for};
}

void job_release(Job *job) {
    writer_release(&job->writer);
    plan_release(&job->plan);
    record_release(&job->record);
    runner_release(&job->runner);
    sweep_release(&job->sweep);
}
