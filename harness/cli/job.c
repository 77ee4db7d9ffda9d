#include "cli/job.h"

#include "cli/console.h"
#include "cli/progress.h"
#include "report/report.h"
#include "results/stored_cases.h"

#include <math.h>

enum { MOST_JOBS_ASKED = 10000 };

/* Figures go unchecked with --set, which may leave out their axes, and in a Slurm task. */
JobRequest job_request(const Options *options) {
    bool whole_config = !options->set.count && !options->task;
    return (JobRequest){
        .location = {options_operand(options, 0), options->dir, .overrides = options->overrides},
        .choices = {.only = options->only,
                    .task = options->task,
                    .fresh = options->fresh,
                    .retry_failed = options->retry_failed,
                    .retry_flagged = options->retry_flagged},
        .notice = console_notice,
        .check = whole_config ? figures_check : NULL};
}

bool budget_option(const Options *options, double *budget_s, Error *error) {
    *budget_s = INFINITY;
    /* Whoever types 8 means hours, so a bare number is not taken as seconds. */
    if (options->budget && number_parse(options->budget, budget_s) && *budget_s > 0)
        return error_usage(error, "--budget: %s needs a unit, as in %sh, %sm or %ss",
                           options->budget, options->budget, options->budget, options->budget);
    return !options->budget || duration_parse(options->budget, budget_s) ||
           error_usage(error, "--budget: expected a time such as 90s, 45m or 8h, found \"%s\"",
                       options->budget);
}

bool count_option(const char *name, const char *text, int most, size_t *count, Error *error) {
    double number = (double)*count;
    if (text &&
        (!number_parse(text, &number) || number < 1 || number > most || number != floor(number)))
        return error_usage(error, "--%s: expected a whole number from 1 to %d, found \"%s\"", name,
                           most, text);
    *count = (size_t)number;
    return true;
}

/* Says why measuring has failed, unless it was interrupted, and how to go on. */
static int tell_of_stop(const Options *options, bool resumes, const Error *error) {
    int status = interrupt_signal() ? 0 : console_fail(error);
    if (resumes)
        console_notice(
            "stopped; what was measured is stored, and the same command%s goes on from here",
            options->fresh ? " without --fresh" : "");
    return status;
}

int status_unless_interrupted(int status) {
    return interrupt_signal() ? 128 + interrupt_signal() : status;
}

/* What is shown comes from the record on disk, by the code behind `report`, so a regenerated table
 * is the same. The source's notices were printed as the run began. */
static int report_stored(const char *results_folder, const Options *options, bool tuned,
                         ShowSource *report) {
    SourceRequest request = {.location = {.path = results_folder, .dir = options->dir}};
    Source source SCOPED(source_release);
    Error error;
    bool ok = source_open(&source, &request, &error);
    source.notices.count = 0;
    if (ok && !options->quiet && !tuned) {
        const Site *site = source.sites.items[0];
        note_hidden_cases(&site->sweep, &site->record, false, &source.arena, &source.notices);
        console_notices(&source.notices);
    }
    return ok ? source_show(&source, options, report) : console_fail(&error);
}

int measure_and_report(const Options *options, JobRequest job, ShowSource *report) {
    Progress progress = {.quiet = options->quiet};
    RunRequest request = {
        .job = job, .context = &progress, .began = progress_begin, .ended = progress_end};
    RunOutcome outcome;
    Error error;
    if (!budget_option(options, &request.budget_s, &error) ||
        !count_option("jobs", options->jobs, MOST_JOBS_ASKED, &request.job.jobs, &error))
        return console_fail(&error);
    interrupt_catch();
    bool ok = run_sweep(&request, &outcome, &error);
    int status = ok ? 0 : tell_of_stop(options, outcome.results_folder && !job.is_brief, &error);
    int verdict = options->task ? outcome.task_had_bad_case
                  : outcome.results_folder
                      ? report_stored(outcome.results_folder, options, job.max_trials > 0, report)
                      : 0;
    run_outcome_release(&outcome);
    return status_unless_interrupted(status ? status : verdict);
}
