#include "cli/console.h"
#include "cli/job.h"
#include "cli/source.h"
#include "report/topics/tuning/brief.h"

#include <math.h>

enum { DEFAULT_CASES = 100 };

static bool cases_option(const Options *options, size_t *cases, Error *error) {
    double number = options->budget ? MAX_CASES : DEFAULT_CASES;
    if (options->cases && (!number_parse(options->cases, &number) || number < 1 ||
                           number > MAX_CASES || number != floor(number)))
        return error_usage(error, "--cases: expected a whole number from 1 to %d, found \"%s\"",
                           MAX_CASES, options->cases);
    *cases = (size_t)number;
    return true;
}

/* As after a run, what is printed comes from the record on disk. */
static int report(const char *results_folder, const Options *options) {
    SourceRequest request = {.location = {.path = results_folder, .dir = options->dir}};
    Source source;
    Error error;
    Text brief SCOPED(text_release) = {0};
    int status = source_open(&source, &request, &error) ? 0 : console_fail(&error);
    if (status == 0) {
        bool all_well = search_brief_write(&brief, &source.dataset, &options->only);
        status = source_report_with(&source, options, &brief);
        status = status || all_well ? status : EXIT_BAD_CASE;
    }
    source_release(&source);
    return status;
}

static int tune(const Options *options) {
    JobRequest request = job_request(options);
    Error error;
    return cases_option(options, &request.max_trials, &error)
               ? measure_and_report(options, request, report)
               : console_fail(&error);
}

const Command command_tune = {
    .name = "tune",
    .operands = "[CONFIG]",
    .max_operands = 1,
    .summary = "Search for each variant's best tuning, without trying them all",
    .details = "Tries some of the tunings on each problem, races the best, and measures the\n"
               "winner and the baseline afresh. Stored cases count as tried, so the same command\n"
               "goes on after an interruption. It tries 100 tunings, or as many as fit if only\n"
               "--budget is given. CONFIG defaults to sweep.json.\n",
    .options = {"dir", "cases", "budget", "fresh", "retry-failed", "only", "set", "measure", "pdf",
                "quiet"},
    .run = tune,
};
