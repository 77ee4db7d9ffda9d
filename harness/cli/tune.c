#include "cli/console.h"
#include "cli/job.h"
#include "report/topics/tuning/brief.h"

enum { DEFAULT_CASES = 100 };

static int report(const Source *source, const Analysis *analysis, const Options *options) {
    Text brief SCOPED(text_release) = {0};
    bool all_well = search_brief_write(&brief, &source->dataset, &options->only);
    /* Such growth shows only once there are cases to compare. */
    const Sweep *sweep = analysis->sweep;
    LIST_EACH (variant, sweep->variants)
        if ((*variant)->growing && !sweep->metrics.items[analysis->measure].higher_is_better)
            console_notice("warning: variant \"%s\" seems to get more work with more %s, so its "
                           "winner may only have the least to do; tune one value at a time, or say "
                           "\"scaling\": \"strong\" if the work stays the same",
                           (*variant)->name, sweep->axes.items[sweep->scaling.axis].name);
    int status = source_report(source, analysis, options, &brief);
    return !status && !all_well ? EXIT_BAD_CASE : status;
}

static int tune(const Options *options) {
    JobRequest request = job_request(options);
    Error error;
    request.max_trials = options->budget ? MAX_CASES : DEFAULT_CASES;
    return count_option("cases", options->cases, MAX_CASES, &request.max_trials, &error)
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
    .options = {"dir", "cases", "budget", "jobs", "fresh", "retry-failed", "only", "set",
                "revisions", "measure", "pdf", "quiet"},
    .run = tune,
};
