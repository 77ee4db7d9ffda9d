#include "report/report.h"
#include "analysis/analysis.h"
#include "cli/console.h"
#include "cli/source.h"

int source_report(const Source *source, const Options *options) {
    return source_report_with(source, options, NULL);
}

int source_report_with(const Source *source, const Options *options, const Text *instead) {
    ReportRequest request = {source->results_folder, source->reports_folder, options->pdf};
    Analysis analysis;
    Arena arena SCOPED(arena_release) = {0};
    Strings notices = {0};
    Error error;
    analysis_build(&analysis, &source->dataset);
    bool written = report_write(&analysis, &request, &arena, &notices, &error);
    if (written && !options->quiet)
        list_push(
            &arena, &notices,
            arena_printf(&arena, "the report is in %s: open index.html", source->reports_folder));
    int status =
        instead ? console_write(instead) : source_print_table(source, &analysis, options, &notices);
    console_notices(&notices);
    if (!written)
        status = console_fail(&error);
    analysis_release(&analysis);
    return status;
}

static int report(const Options *options) {
    Source source = {0};
    Error error;
    int status = operands_open(&source, options, false, &error) ? source_report(&source, options)
                                                                : console_fail(&error);
    /* The report has already said what is wrong with the figure, and has all the rest. */
    if (!status && !options->set.count && source.dataset.sweep->path &&
        !figures_check(source.dataset.sweep, &error))
        status = ERROR_USAGE;
    source_release(&source);
    return status;
}

const Command command_report = {
    .name = "report",
    .operands = "[SOURCE...]",
    .max_operands = MOST_SOURCES,
    .summary = "Write the report from stored results",
    .details = "Writes index.html, summary.csv, speedup.md and the charts to reports/NAME, and\n"
               "prints the speedup table. It measures nothing, and works beside a running sweep.\n"
               "SOURCE is a config (sweep.json by default), a results folder or a sweep's name.\n"
               "Several are shown side by side as machines, and NAME=SOURCE gives one a name.\n",
    .options = {"dir", "set", "measure", "machines", "stored", "all", "pdf", "quiet"},
    .run = report,
};
