#include "cases/cases.h"
#include "cli/job.h"
#include "model/revision.h"

static bool any_bad(const Sweep *sweep, const CaseResults *results, const Strings *only) {
    LIST_EACH (result, *results)
        if (result->status != STATUS_OK && result->status != STATUS_SKIPPED &&
            variant_is_chosen(result->sweep_case->variant, only) &&
            !case_is_within_history(sweep, result->sweep_case))
            return true;
    return false;
}

static int report(const Source *source, const Analysis *analysis, const Options *options) {
    int status = source_report(source, analysis, options, NULL);
    bool bad = any_bad(analysis->sweep, &source->dataset.cases, &options->only) ||
               any_bad(analysis->sweep, &source->dataset.limits, &options->only);
    return !status && bad ? EXIT_BAD_CASE : status;
}

static int run(const Options *options) {
    return measure_and_report(options, job_request(options), report);
}

const Command command_run = {
    .name = "run",
    .operands = "[CONFIG]",
    .max_operands = 1,
    .summary = "Measure what is missing, then write the report and print the table",
    .details = "Every sample is in the record before the next begins, so after any interruption\n"
               "or edit the same command measures only what is missing. CONFIG defaults to\n"
               "sweep.json.\n",
    .options = {"dir", "budget", "jobs", "fresh", "retry-failed", "retry-flagged", "only", "set",
                "revisions", "measure", "all", "pdf", "quiet", "task"},
    .run = run,
};
