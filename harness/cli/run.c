
#include "cli/console.h"
#include "cli/job.h"
#include "cli/source.h"

#include "cases/cases.h"
#include "results/stored_cases.h"

static bool any_bad(const CaseResults *results, const Strings *only) {
    LIST_EACH (result, *results)
        if (result->status != STATUS_OK && result->status != STATUS_SKIPPED &&
            variant_is_chosen(result->sweep_case->variant, only))
            return true;
    return false;
}

/* The source's other notices were printed as the run began. */
static int report_opened(Source *source, const Options *options) {
    const Site *site = source->sites.items[0];
    source->notices.count = 0;
    if (!options->quiet)
        note_hidden_cases(&site->sweep, &site->record, false, &source->arena, &source->notices);
    console_notices(&source->notices);
    return source_report(source, options);
}

/* The table comes from the record on disk, by the code behind `report`, so a regenerated table is
 * the same. */
static int report(const char *results_folder, const Options *options) {
    SourceRequest request = {.location = {.path = results_folder, .dir = options->dir}};
    Source source;
    Error error;
    int status = source_open(&source, &request, &error) ? report_opened(&source, options)
                                                        : console_fail(&error);
    if (status == 0 && (any_bad(&source.dataset.cases, &options->only) ||
                        any_bad(&source.dataset.limits, &options->only)))
        status = EXIT_BAD_CASE;
    source_release(&source);
    return status;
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
    .options = {"dir", "budget", "fresh", "retry-failed", "retry-flagged", "only", "set", "measure",
                "all", "pdf", "quiet", "task"},
    .run = run,
};
