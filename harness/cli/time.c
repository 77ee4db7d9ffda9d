#include "analysis/answer_change.h"
#include "base/files.h"
#include "cli/console.h"
#include "cli/job.h"
#include "config/config.h"
#include "config/time_config.h"
#include "model/revision.h"
#include "report/report.h"
#include "report/table/table.h"
#include "report/topics/comparison_table.h"
#include "report/topics/time_brief.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A figure that is not yet precise gets no more of the machine's time than this. */
static const double PATIENCE_S = 2;

/* The speedup table compares nothing across revisions, so that table follows it. */
static int print_revisions(const Analysis *analysis, const Options *options) {
    GivenValues revisions = sweep_revisions(analysis->sweep);
    Format format;
    if (revisions.count < 2 || !format_parse(options->format, false, &format, &(Error){0}) ||
        format == FORMAT_CSV)
        return 0;
    Arena arena SCOPED(arena_release) = {0};
    Text out SCOPED(text_release) = {0};
    Comparison comparison SCOPED(comparison_release) =
        compare_revisions(analysis, DEFAULT_THRESHOLD);
    text_add_char(&out, '\n');
    comparison_write(&out, &comparison, revision_name(&arena, &revisions.items[0].value),
                     revision_name(&arena, &revisions.items[revisions.count - 1].value), format);
    return console_write(&out);
}

static int report(const Source *source, const Analysis *analysis, const Options *options) {
    Text brief SCOPED(text_release) = {0};
    bool is_brief = !options->format || string_equal(options->format, "text");
    if (is_brief)
        time_brief_write(&brief, analysis, console_has_colour(STDOUT_FILENO));
    int status = options->save ? source_report(source, analysis, options, is_brief ? &brief : NULL)
                 : is_brief    ? console_write(&brief)
                               : source_print_table(source, analysis, options, &(Strings){0});
    if (!status && !is_brief)
        status = print_revisions(analysis, options);
    size_t other_answers = 0;
    LIST_EACH (result, source->dataset.cases) {
        other_answers += answer_differs_from_first(result);
        if (!status && result->status != STATUS_OK && !(result->pending && options->budget))
            status = EXIT_BAD_CASE;
    }
    /* This command is also the revisions' `compare`, to which another answer is a regression. */
    if (other_answers)
        console_notice("%zu case%s: the answer is not the first revision's, so there is no speedup "
                       "over that",
                       other_answers, plural(other_answers));
    return !status && other_answers ? EXIT_BAD_CASE : status;
}

static bool check_usage(const Options *options, Error *error) {
    Format format;
    LIST_EACH (command, options->operands)
        if (!(*command)[strspn(*command, " \t\n")])
            return error_usage(error, "a command is empty");
    return format_parse(options->format, false, &format, error) &&
           (options->operands.count ||
            error_usage(error, "time needs a command, as in: sweepbench time 'gzip -c big.tar'"));
}

static bool is_free(const char *path, Error *error) {
    return lstat(path, &(struct stat){0}) != 0 ||
           error_usage(error, "--save: %s exists already and is left alone; choose another name",
                       path);
}

static bool name_file(Arena *arena, const char *name, const char **path, Error *error) {
    *path = string_ends_with(name, ".json") ? name : arena_printf(arena, "%s.json", name);
    return strchr(name, '/') || *name == '.'
               ? error_usage(error, "--save: expected a name without / or a leading dot")
               : is_free(*path, error);
}

/* A mistake's line and column are left out, as they are in a text that the user has never seen. */
static bool load_config(const Location *location, Sweep *sweep, Error *error) {
    if (location_load_config(location, sweep, error))
        return true;
    const char *place = error->message + strlen(location->path);
    if (string_starts_with(error->message, location->path) && *place == ':')
        return error_usage(error, "%s", place + strspn(place, ":0123456789 "));
    return false;
}

/* Writes the config with its overrides in it, and points the location to that file. */
static bool save_config(const TimeConfig *config, Sweep *sweep, Location *location, Error *error) {
    if (!is_free(location_folder(location, sweep, "results"), error) ||
        !is_free(location_folder(location, sweep, "reports"), error))
        return false;
    Text text SCOPED(text_release) = {0};
    config_write(&text, time_config_to_save(&sweep->arena, config, sweep->standalone),
                 strings_match(&location->overrides, "declared_axes=*"));
    *location = (Location){.path = location->path};
    return file_replace(location->path, &text, error);
}

static bool make_temporary_folder(Arena *arena, const char **folder, Error *error) {
    const char *parent = temporary_folder();
    *folder = mkdtemp(arena_printf(arena, "%s/sweepbench-time-XXXXXX", parent));
    return *folder || error_errno(error, "cannot make a folder in %s", parent);
}

static int time_commands(const Options *given) {
    Arena arena SCOPED(arena_release) = {0};
    Options options = *given;
    TimeRequest request = {given->operands, given->overrides, given->kernel, given->build,
                           console_input_path(&arena)};
    TimeConfig config;
    Error error;
    if (!check_usage(given, &error) || !time_config_write(&arena, &request, &config, &error))
        return console_fail(&error);
    JobRequest job = {.location = {"time", .overrides = config.overrides, .text = config.text},
                      .patience_s = config.states_effort || given->budget ? 0 : PATIENCE_S,
                      .is_brief = true,
                      .notice = console_notice,
                      .check = figures_check};
    Sweep sweep SCOPED(sweep_release) = {0};
    interrupt_catch();
    if ((given->save && !name_file(&arena, given->save, &job.location.path, &error)) ||
        !load_config(&job.location, &sweep, &error) ||
        !(given->save ? save_config(&config, &sweep, &job.location, &error)
                      : make_temporary_folder(&arena, &options.dir, &error)))
        return console_fail(&error);
    job.location.dir = options.dir;
    if (config.shell && given->operands.count > 1 && !given->quiet)
        console_notice("every command runs in %s, and its time includes the shell's start",
                       config.shell);
    LIST_EACH (name, config.unfilled)
        console_notice("{%s} has no values, so it is passed on as typed; if it is a placeholder, "
                       "add --set %s=VALUES",
                       *name, *name);
    if (!request.input && console_has_input())
        console_notice("standard input is not passed on to a command; if one needs that, put <FILE "
                       "inside its quotes");
    int status = measure_and_report(&options, job, report);
    if (!given->save)
        folder_remove(options.dir);
    else if (status == ERROR_USAGE)
        unlink(job.location.path);
    else if (!given->quiet)
        console_notice("`sweepbench run %s` goes on from here", job.location.path);
    return status;
}

const Command command_time = {
    .name = "time",
    .operands = "COMMAND...",
    .max_operands = MAX_VARIANTS,
    .summary = "Time and compare commands, without a config",
    .details = "Each COMMAND is quoted, and is as it would be typed at a shell. They run in the\n"
               "current folder, in pairs with the first, until each ratio is within 2% or has\n"
               "had 2 s. It leaves no file without --save. --set gives any key of a config or a\n"
               "variant, and makes an axis of a placeholder, as in\n"
               "  sweepbench time --set n=100,200 './old {n}' './new {n}'\n"
               "With --revisions, the commands and --build run in a copy of each.\n"
               "Formats: text (the default), md, csv, latex.\n",
    .options = {"set", "kernel", "revisions", "build", "save", "measure", "budget", "format",
                "quiet"},
    .run = time_commands,
};
