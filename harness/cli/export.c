#include "report/export/export.h"
#include "cli/console.h"
#include "cli/source.h"
#include "report/topics/speedup/notes.h"

typedef struct {
    const char *name;
    Exporter *exporter;
    enum { OF_CASES, OF_WINNERS, OF_CONFIG } subject; /* it decides what must be said beside it */
} ExportFormat;

static const ExportFormat *format_named(const char *name) {
    static const ExportFormat formats[] = {
        {"hyperfine", export_hyperfine, OF_CASES}, {"gbench", export_gbench, OF_CASES},
        {"github", export_github, OF_CASES},       {"extrap", export_extrap, OF_CASES},
        {"best", export_best, OF_WINNERS},         {"header", export_header, OF_WINNERS},
        {"config", export_config, OF_CONFIG}};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (string_equal(name, formats[i].name))
            return &formats[i];
    return NULL;
}

static int print_export(const Source *source, const Analysis *analysis, const Options *options) {
    Arena arena SCOPED(arena_release) = {0};
    Export export = {.write = console_write, .arena = &arena};
    const ExportFormat *format = format_named(options->format);
    format->exporter(&export, analysis);
    int status = export_finish(&export);
    bool of_winners = format->subject == OF_WINNERS;
    if (format->subject != OF_CONFIG) {
        notes_add_grave_flags(&arena, &export.notices, analysis);
        (of_winners ? notes_add_drifted_winners : notes_add_drift)(&arena, &export.notices,
                                                                   analysis);
    }
    console_notices(&export.notices);
    if (format->subject == OF_CONFIG)
        return status;
    size_t stale = source->dataset.left_out.stale_cases,
           not_ok = analysis->cases.count - analysis->ok_cases - stale;
    if (stale)
        console_notice("left out %zu of %zu cases that are flagged old-version; `sweepbench run` "
                       "measures them as they are now",
                       stale, analysis->cases.count);
    if (not_ok && !of_winners)
        console_notice("left out %zu of %zu cases that are not ok; `table` gives the reasons",
                       not_ok, analysis->cases.count);
    /* A build that included an empty header would go on untuned, and a gate would pass. */
    if (!analysis->ok_cases) {
        console_notice("no case is current and ok, so there is %s",
                       of_winners ? "no best tuning" : "nothing to export");
        status = status ? status : 1;
    }
    return status;
}

static int export(const Options *options) {
    static const char formats[] = "hyperfine, gbench, github, extrap, best, header or config";
    if (format_named(options->format))
        return sources_show(options, true, print_export);
    if (options->format)
        console_notice("--format: expected %s, not \"%s\"", formats, options->format);
    else
        console_notice("export needs --format %s", formats);
    return ERROR_USAGE;
}

const Command command_export = {
    .name = "export",
    .operands = "[SOURCE]",
    .max_operands = 1,
    .summary = "Print the results in another tool's format",
    .details = "Formats:\n"
               "  hyperfine  as hyperfine --export-json writes; end-to-end times\n"
               "  gbench     Google Benchmark's JSON, for its compare.py\n"
               "  github     the medians, for github-action-benchmark\n"
               "  extrap     JSON Lines, for extrap --json\n"
               "  best       JSON: each variant's best tuning on each problem\n"
               "  header     the same as #define lines\n"
               "  config     the config that the results were last run with\n"
               "SOURCE is a config (sweep.json by default), a results folder or a sweep's name.\n",
    .options = {"dir", "set", "revisions", "measure", "stored", "format"},
    .run = export,
};
