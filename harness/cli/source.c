#include "cli/source.h"

#include "analysis/analysis.h"
#include "cli/console.h"
#include "job/job.h"
#include "report/table_request.h"

#include <string.h>
#include <unistd.h>

static SourceRequest request_for(const Options *options, size_t position) {
    return (SourceRequest){.location = {options_operand(options, position), options->dir,
                                        .overrides = options->overrides,
                                        .is_one_of_several = options->operands.count > 1},
                           .stored_too = options->stored,
                           .find_programs = find_present_programs};
}

static bool open_and_tell(Source *source, const SourceRequest *request, Error *error) {
    bool ok = source_open(source, request, error);
    console_notices(&source->notices);
    return ok;
}

bool operand_open(Source *source, const Options *options, size_t position, Error *error) {
    SourceRequest request = request_for(options, position);
    return open_and_tell(source, &request, error);
}

/* NAME=SOURCE names the machine, unless a file or folder is called just that. */
static NamedText named_source(Arena *arena, const char *operand) {
    const char *equals = strchr(operand, '=');
    if (!equals || equals == operand || !equals[1] || access(operand, F_OK) == 0)
        return (NamedText){NULL, operand};
    return (NamedText){arena_copy(arena, operand, (size_t)(equals - operand)), equals + 1};
}

static bool operands_open(Source *source, const Options *options, bool current_only, Error *error) {
    *source = (Source){0};
    if (options->machines && !string_equal(options->machines, "all"))
        return error_usage(error, "--machines: expected \"all\", found \"%s\"", options->machines);
    Arena arena SCOPED(arena_release) = {0};
    SourceRequest request = request_for(options, 0);
    request.current_only = current_only;
    if (options->machines || options->operands.count > 1)
        LIST_EACH (operand, options->operands)
            list_push(&arena, &request.side_by_side, named_source(&arena, *operand));
    if (options->machines && !options->operands.count)
        list_push(&arena, &request.side_by_side, (NamedText){0});
    return open_and_tell(source, &request, error);
}

int sources_show(const Options *options, bool current_only, ShowSource *show) {
    Source source SCOPED(source_release);
    Error error;
    return operands_open(&source, options, current_only, &error)
               ? source_show(&source, options, show)
               : console_fail(&error);
}

int source_show(const Source *source, const Options *options, ShowSource *show) {
    Analysis analysis SCOPED(analysis_release);
    analysis_build(&analysis, &source->dataset);
    return show(source, &analysis, options);
}

/* A line each is kept for the command as it was typed and for the next prompt. */
static Screen free_screen(const Strings *before, const Strings *after) {
    size_t taken = 2 + console_notice_lines(before) + console_notice_lines(after);
    size_t lines = (size_t)console_lines(STDOUT_FILENO);
    return (Screen){(size_t)console_columns(STDOUT_FILENO), lines > taken ? lines - taken : 0};
}

int source_print_table(const Source *source, const Analysis *analysis, const Options *options,
                       const Strings *notices_to_come) {
    TableRequest request = {.rows = options->rows,
                            .columns = options->columns,
                            .show = options->show,
                            .where = options->where,
                            .best = options->best,
                            .bare = options->bare};
    if (console_is_terminal(STDOUT_FILENO) && !options->all)
        request.screen = free_screen(&source->notices, notices_to_come);
    Text out SCOPED(text_release) = {0};
    Error error;
    bool ok =
        format_parse(options->format, console_has_colour(STDOUT_FILENO), &request.format, &error) &&
        table_request_write(&out, analysis, &request, &error);
    if (!ok)
        return console_fail(&error);
    Arena arena SCOPED(arena_release) = {0};
    Strings notes = table_request_hidden_notes(&arena, analysis, &request);
    console_notices(&notes);
    return console_write(&out);
}
