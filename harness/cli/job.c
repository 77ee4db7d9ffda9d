#include "cli/job.h"

#include "cli/console.h"

#include <math.h>

JobRequest job_request(const Options *options) {
    return (JobRequest){.location = {options_operand(options, 0), options->dir, options->set},
                        .choices = {.only = options->only,
                                    .task = options->task,
                                    .fresh = options->fresh,
                                    .retry_failed = options->retry_failed,
                                    .retry_flagged = options->retry_flagged},
                        .notice = console_notice};
}

bool budget_option(const Options *options, double *budget_s, Error *error) {
    *budget_s = INFINITY;
    return !options->budget || duration_parse(options->budget, budget_s) ||
           error_usage(error, "--budget: expected a time such as 90s, 45m or 8h, found \"%s\"",
                       options->budget);
}
