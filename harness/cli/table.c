#include "report/table/table.h"
#include "cli/console.h"
#include "cli/source.h"

static int print_table(const Source *source, const Analysis *analysis, const Options *options) {
    return source_print_table(source, analysis, options, &(Strings){0});
}

static int table(const Options *options) {
    Error error;
    Format format;
    return format_parse(options->format, false, &format, &error)
               ? sources_show(options, false, print_table)
               : console_fail(&error);
}

const Command command_table = {
    .name = "table",
    .operands = "[SOURCE...]",
    .max_operands = MOST_SOURCES,
    .summary = "Print the speedup table",
    .details = "On a terminal it prints a summary that fits. When piped, or with --all, it\n"
               "prints every case.\n"
               "Formats: text (the default), md, csv, and latex, which needs booktabs.\n\n"
               "NAMES are columns of summary.csv, with commas between, as in\n"
               "--rows resolution --columns variant --show kernel_speedup --best.\n\n"
               "SOURCE is a config (sweep.json by default), a results folder or a sweep's name.\n"
               "Several are shown side by side as machines, and NAME=SOURCE gives one a name.\n",
    .options = {"dir", "set", "revisions", "measure", "machines", "stored", "format", "all", "rows",
                "columns", "show", "where", "best", "bare"},
    .run = table,
};
