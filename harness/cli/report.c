#include "report/report.h"
#include "cli/console.h"
#include "cli/source.h"
#include "report/topics/history.h"

#include <unistd.h>

int source_report(const Source *source, const Analysis *analysis, const Options *options,
                  const Text *instead) {
    ReportRequest request = {source->results_folder, source->reports_folder, options->pdf};
    Arena arena SCOPED(arena_release) = {0};
    Strings notices = {0};
    Error error;
    bool written = report_write(analysis, &request, &arena, &notices, &error);
    /* The summary on a terminal has the findings already. */
    if (!instead && (options->all || !console_is_terminal(STDOUT_FILENO)))
        history_add_findings(&arena, &notices, analysis);
    if (written && !options->quiet)
        strings_printf(&arena, &notices, "the report is in %s: open index.html",
                       source->reports_folder);
    int status =
        instead ? console_write(instead) : source_print_table(source, analysis, options, &notices);
    console_notices(&notices);
    if (!written)
        status = console_fail(&error);
    return status;
}

static int write_report(const Source *source, const Analysis *analysis, const Options *options) {
    int status = source_report(source, analysis, options, NULL);
    Error told; /* The report has already said what is wrong with a figure, and has all the rest. */
    if (!status && !options->set.count && analysis->sweep->path &&
        !figures_check(analysis->sweep, &told))
        return ERROR_USAGE;
    return status;
}

static int report(const Options *options) {
    return sources_show(options, false, write_report);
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
    .options = {"dir", "set", "revisions", "measure", "machines", "stored", "all", "pdf", "quiet"},
    .run = report,
};
