#include "cli/console.h"
#include "cli/job.h"
#include "model/revision.h"
#include "report/topics/history.h"

static bool bisect_threshold(const Options *options, double *threshold, Error *error) {
    *threshold = STEP_THRESHOLD;
    return threshold_option(options, threshold, error) &&
           (*threshold > 0 || error_usage(error, "--threshold: expected a percentage above 0"));
}

static bool check_range(const Sweep *sweep, Error *error) {
    return sweep_revisions(sweep).count >= 2 ||
           error_usage(error, "bisect needs two commits or more, as in --revisions v1.0..main");
}

static int report(const Source *source, const Analysis *analysis, const Options *options) {
    Text brief SCOPED(text_release) = {0};
    Error ignored;
    double threshold;
    bool was_compared;
    bisect_threshold(options, &threshold, &ignored);
    BisectState state = bisection_write(&brief, analysis, &options->only, threshold, &was_compared);
    int status = source_report(source, analysis, options, &brief);
    return status                  ? status
           : state >= BISECT_WORSE ? EXIT_BAD_CASE
           : was_compared          ? 0
                                   : ERROR_MACHINE;
}

static int bisect(const Options *options) {
    JobRequest request = job_request(options);
    Error error;
    request.check = check_range;
    request.location.fills_revisions = true;
    return bisect_threshold(options, &request.bisect_threshold, &error)
               ? measure_and_report(options, request, report)
               : console_fail(&error);
}

const Command command_bisect = {
    .name = "bisect",
    .operands = "[CONFIG] --revisions OLD..NEW",
    .max_operands = 1,
    .summary = "Find the commit that made a case slower",
    .details = "Builds and measures as few commits as it can, in pairs, and passes over those\n"
               "that fail. It prints the commit's hash and subject with the ratio, and exits 1;\n"
               "or exits 0 if the last revision is no worse. If that revision fails or times\n"
               "out, it finds the first that does. It looks at every case of the config,\n"
               "unless --set or --only narrows them. The same command goes on after an\n"
               "interruption. CONFIG defaults to sweep.json.\n",
    .options = {"dir", "revisions", "threshold", "budget", "fresh", "retry-failed", "only", "set",
                "measure", "quiet"},
    .run = bisect,
};
