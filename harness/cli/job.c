#include "cli/job.h"

#include "base/files.h"
#include "cases/expand.h"
#include "cli/console.h"

bool job_read_config(Job *job, const Options *options, Error *error) {
    *job = (Job){0};
    Location location = {options_operand(options, 0), options->dir, options->set};
    if (!location_load_config(&location, &job->sweep, error))
        return false;
    job->results_folder = location_folder(&location, &job->sweep, "results");
    job->reports_folder = location_folder(&location, &job->sweep, "reports");
    LIST_EACH (name, options->only) {
        const Variant *variant;
        if (!sweep_need_variant(&job->sweep, *name, &variant, error))
            return error_usage(error, "--only: %s", error->message);
    }
    return true;
}

bool job_expand(Job *job, Error *error) {
    const Machine *machine = &job->runner.host.machine;
    if (!runner_open(&job->runner, error) ||
        !sweep_expand(&job->sweep, machine->cores, machine->cpus, error))
        return false;
    console_notices(&job->sweep.warnings);
    return true;
}

bool job_start_runner(Job *job, bool keep_builds, Error *error) {
    const char *builds =
        keep_builds ? path_join(&job->sweep.arena, job->results_folder, ".builds") : NULL;
    return runner_start_launcher(&job->runner, error) &&
           runner_take_sweep(&job->runner, &job->sweep, builds, error);
}

bool job_plan(Job *job, const Options *options, Error *error) {
    PlanChoices choices = {options->only, options->task, options->fresh, options->retry_failed};
    CaseKey *keys = case_keys(&job->runner.context, NULL);
    bool ok = record_open(&job->record, job->results_folder, error) &&
              plan_build(&job->plan, &job->sweep, &job->record, keys, &choices, error);
    free(keys);
    console_notices(&job->record.notices);
    return ok;
}

void job_release(Job *job) {
    plan_release(&job->plan);
    record_release(&job->record);
    runner_release(&job->runner);
    sweep_release(&job->sweep);
}
