#include "cli/console.h"
#include "cli/source.h"
#include "report/report.h"

#include <unistd.h>

static int print_table(const Dataset *dataset, Format format) {
    Text out = {0};
    report_table(&out, dataset, format);
    int status = console_write(&out);
    text_release(&out);
    return status;
}

static int table(const Options *options) {
    Source source = {0};
    Error error;
    Format format;
    if (!format_parse(options->format, console_has_colour(STDOUT_FILENO), &format, &error))
        return console_fail(&error);
    int status = operands_open(&source, options, false, &error)
                     ? print_table(&source.dataset, format)
                     : console_fail(&error);
    source_release(&source);
    return status;
}

const Command command_table = {
    .name = "table",
    .operands = "[SOURCE...]",
    .max_operands = MOST_SOURCES,
    .summary = "Print the speedup table",
    .details = "Formats: text (the default), md, csv, and latex, which needs booktabs.\n"
               "SOURCE is a config (sweep.json by default) or a results folder. Several are\n"
               "shown side by side as machines, and NAME=SOURCE gives one a name.\n",
    .options = {"dir", "set", "measure", "machines", "stored", "format"},
    .run = table,
};
