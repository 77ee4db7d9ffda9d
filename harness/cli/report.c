#include "report/report.h"
#include "cli/console.h"
#include "cli/source.h"
#include "report/topics/figures/columns.h"

#include <unistd.h>

int source_report(const Source *source, const Options *options) {
    return source_report_with(source, options, NULL);
}

int source_report_with(const Source *source, const Options *options, const Text *instead) {
    ReportRequest request = {source->results_folder, source->reports_folder, options->pdf,
                             console_has_colour(STDOUT_FILENO) ? FORMAT_COLOURED_TEXT
                                                               : FORMAT_TEXT};
    Text table = {0};
    Arena arena = {0};
    Strings notices = {0};
    Error error;
    bool written = report_write(&source->dataset, &request, &table, &arena, &notices, &error);
    int status = console_write(instead ? instead : &table);
    console_notices(&notices);
    if (!written)
        status = console_fail(&error);
    else if (!options->quiet)
        console_notice("the report is in %s: open index.html", source->reports_folder);
    arena_release(&arena);
    text_release(&table);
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
               "SOURCE is a config (sweep.json by default) or a results folder. Several are\n"
               "shown side by side as machines, and NAME=SOURCE gives one a name.\n",
    .options = {"dir", "set", "measure", "machines", "stored", "pdf", "quiet"},
    .run = report,
};
