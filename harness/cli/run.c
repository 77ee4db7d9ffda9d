#include "base/clock.h"
#include "base/files.h"
#include "cli/console.h"
#include "cli/job.h"
#include "cli/progress.h"
#include "cli/source.h"

#include <math.h>
#include <unistd.h>

/* A program that is rebuilt during the night is planned again, but not without end. */
enum { MOST_PASSES = 3 };

typedef struct {
    Options options;
    double deadline_s;
    int lock;
    char *results_folder; /* set once there is something to report on */
    bool again, task_had_bad_case;
    Arena arena;
} RunState;

/* Everything that could fail in the morning is tried now. Slurm tasks share the folder, unlocked.
 */
static bool claim_folders(RunState *state, const Job *job, Error *error) {
    if (state->results_folder)
        return true;
    if (!folder_make_writable(job->results_folder, error))
        return false;
    if (state->options.task)
        return true;
    if (!lock_acquire(job->results_folder, &state->lock, error))
        return false;
    if (state->lock < 0)
        console_notice("warning: %s has no file locks, so a second run there would not be refused",
                       job->results_folder);
    return folder_make_writable(job->reports_folder, error);
}

static const char *slurm_job(Arena *arena) {
    const char *array = getenv("SLURM_ARRAY_JOB_ID"), *index = getenv("SLURM_ARRAY_TASK_ID");
    return array && index ? arena_printf(arena, "%s_%s", array, index) : getenv("SLURM_JOB_ID");
}

static void announce(const Job *job) {
    Outlook outlook = forecast_outlook(&job->plan);
    size_t failed = 0;
    LIST_EACH (planned, job->plan.cases)
        failed += planned->selected && planned->state == PLAN_FAILED;
    console_notice("%s: %zu cases; %zu samples stored, %zu to measure", job->sweep.name,
                   job->sweep.cases.count, outlook.done, outlook.remaining);
    if (failed)
        console_notice("%zu cases went wrong earlier; --retry-failed measures them again", failed);
}

static bool plan_has_bad_case(Plan *plan) {
    LIST_EACH (planned, plan->cases)
        LIST_EACH (sample, planned->version->samples)
            if (planned->selected && !sample_is_discarded(sample) &&
                (sample->status == STATUS_FAILED || sample->status == STATUS_TIMEOUT ||
                 plan_wrong_answer(plan, planned, sample, &plan->arena)))
                return true;
    return false;
}

static bool carry_out(RunState *state, Job *job, Error *error) {
    const Options *options = &state->options;
    Run run = {.machine = job->runner.host.machine,
               .seed = job->sweep.seed,
               .job = options->task ? slurm_job(&state->arena) : NULL};
    Writer writer;
    writer_begin(&writer, &job->record, &job->sweep, &run);
    LIST_EACH (planned, job->plan.cases)
        if (planned->selected || !options->task)
            writer_bind(&writer, planned->sweep_case, &planned->binding);
    bool ok = writer_commit(&writer, error);
    if (ok) {
        Rounds rounds = {.runner = &job->runner,
                         .plan = &job->plan,
                         .writer = &writer,
                         .deadline_s = state->deadline_s};
        Progress progress;
        state->results_folder = arena_string(&state->arena, job->results_folder);
        if (!options->quiet)
            announce(job);
        progress_begin(&progress, &rounds, options->quiet);
        ok = rounds_run(&rounds, error);
        ok = writer_sync(&writer, error) && ok;
        progress_end(&progress, &rounds);
        if (ok && rounds.budget_spent)
            console_notice("the budget is spent; `sweepbench run` measures the rest");
        state->again = rounds.files_changed;
        state->task_had_bad_case = options->task && plan_has_bad_case(&job->plan);
    }
    writer_release(&writer);
    return ok;
}

static bool measure(RunState *state, Error *error) {
    const Options *options = &state->options;
    Job job;
    state->again = false;
    bool ok = job_read_config(&job, options, error) && job_expand(&job, error) &&
              claim_folders(state, &job, error) && job_start_runner(&job, !options->task, error) &&
              runner_add_provenance(&job.runner, error) && job_plan(&job, options, error) &&
              carry_out(state, &job, error);
    job_release(&job);
    return ok;
}

static bool any_bad(const CaseResults *results, const Strings *only) {
    LIST_EACH (result, *results)
        if (result->status != STATUS_OK && result->status != STATUS_SKIPPED &&
            (!only->count || strings_contain(only, result->sweep_case->variant->name)))
            return true;
    return false;
}

/* From the record on disk, by the code behind `report`: so a regenerated table is this one. */
static int report(const RunState *state) {
    const Options options = state->options;
    Location location = {.path = state->results_folder, .dir = options.dir};
    Source source;
    Error error;
    int status = source_open(&source, &location, &error) ? source_report(&source, &options)
                                                         : console_fail(&error);
    if (status == 0 && (any_bad(&source.dataset.cases, &options.only) ||
                        any_bad(&source.dataset.limits, &options.only)))
        status = EXIT_BAD_CASE;
    source_release(&source);
    return status;
}

static bool set_deadline(RunState *state, Error *error) {
    const char *text = state->options.budget;
    double budget_s;
    if (!text)
        return true;
    if (!duration_parse(text, &budget_s))
        return error_usage(error, "--budget: expected a time such as 90s, 45m or 8h, found \"%s\"",
                           text);
    double for_the_report_s = fmin(0.05 * budget_s, 10);
    state->deadline_s = clock_seconds(CLOCK_BOOTTIME) + budget_s - for_the_report_s;
    return true;
}

static int run(const Options *options) {
    RunState state = {.options = *options, .deadline_s = INFINITY, .lock = -1, .again = true};
    Error error;
    interrupt_catch();
    bool ok = set_deadline(&state, &error);
    for (int pass = 0; ok && state.again; pass++) {
        ok = pass < MOST_PASSES
                 ? measure(&state, &error)
                 : error_machine(&error, "a program keeps changing; run again when it is finished");
        state.options.fresh = state.options.retry_failed = false;
    }
    int status = ok || interrupt_signal() ? 0 : console_fail(&error);
    if (state.results_folder && !path_is_folder(state.results_folder))
        state.results_folder = NULL;
    if (state.results_folder && !ok)
        console_notice(
            "stopped; what was measured is stored, and the same command%s goes on from here",
            options->fresh ? " without --fresh" : "");
    int outcome = options->task          ? state.task_had_bad_case
                  : state.results_folder ? report(&state)
                                         : 0;
    if (state.lock >= 0)
        close(state.lock);
    arena_release(&state.arena);
    return interrupt_signal() ? 128 + interrupt_signal() : status ? status : outcome;
}

const Command command_run = {
    .name = "run",
    .operands = "[CONFIG]",
    .max_operands = 1,
    .summary = "Measure what is missing, then write the report and print the table",
    .details = "Every sample is in the record before the next begins, so after any interruption\n"
               "or edit the same command measures only what is missing. CONFIG defaults to\n"
               "sweep.json.\n",
    .options = {"dir", "budget", "fresh", "retry-failed", "only", "set", "pdf", "quiet", "task"},
    .run = run,
};
