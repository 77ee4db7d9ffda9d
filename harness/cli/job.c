#include "cli/job.h"

#include "cli/console.h"
#include "report/topics/figures/columns.h"

#include <math.h>

/* --set may well narrow a sweep past the axes of a figure, and a Slurm task must not stop for one.
 */
JobRequest job_request(const Options *options) {
    bool whole_config = !options->set.count && !options->task;
    return (JobRequest){.location = {options_operand(options, 0), options->dir, options->overrides},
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
    return !options->budget || duration_parse(options->budget, budget_s) ||
           error_usage(error, "--budget: expected a time such as 90s, 45m or 8h, found \"%s\"",
                       options->budget);
}

int tell_of_stop(const Options *options, const RunOutcome *outcome, const Error *error) {
    int status = interrupt_signal() ? 0 : console_fail(error);
    if (outcome->results_folder)
        console_notice(
            "stopped; what was measured is stored, and the same command%s goes on from here",
            options->fresh ? " without --fresh" : "");
    return status;
}

int status_unless_interrupted(int status) {
    return interrupt_signal() ? 128 + interrupt_signal() : status;
}
