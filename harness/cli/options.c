#include "cli/command.h"

#include "base/number.h"

#include <getopt.h>
#include <string.h>

typedef enum { TAKES_NOTHING, TAKES_ONE, TAKES_MANY } Takes;

typedef struct {
    const char *name, *value;
    Takes takes;
    size_t offset;
    const char *help;
} Option;

#define AT(member) offsetof(Options, member)
static const Option table[] = {
    {"dir", "DIR", TAKES_ONE, AT(dir), "the folder that holds results/ and reports/"},
    {"cases", "N", TAKES_ONE, AT(cases), "try at most this many tunings of a variant on a problem"},
    {"budget", "TIME", TAKES_ONE, AT(budget), "end within this time, such as 8h or 1h30m"},
    {"jobs", "N", TAKES_ONE, AT(jobs), "run at most this many builds at a time"},
    {"fresh", NULL, TAKES_NOTHING, AT(fresh), "measure everything again; the old files are kept"},
    {"retry-failed", NULL, TAKES_NOTHING, AT(retry_failed),
     "measure failed, timed-out and wrong cases again"},
    {"retry-flagged", NULL, TAKES_NOTHING, AT(retry_flagged),
     "replace samples that load or throttling disturbed"},
    {"probe", NULL, TAKES_NOTHING, AT(probe), "estimate the time by a minute of small cases"},
    {"only", "VARIANT", TAKES_MANY, AT(only), "take only this variant; repeat it for several"},
    {"set", "KEY=VALUE", TAKES_MANY, AT(set), "override the config, as in --set threads=1,2,4"},
    {"revisions", "LIST", TAKES_ONE, AT(revisions),
     "take these from git, as in main,. or v1.0..main"},
    {"kernel", "PATTERN", TAKES_ONE, AT(kernel), "read kernel time from stdout, as in 'took (.*)'"},
    {"build", "COMMAND", TAKES_ONE, AT(build), "build each revision with this"},
    {"save", "NAME", TAKES_ONE, AT(save), "write NAME.json, with its results and report"},
    {"measure", "METRIC", TAKES_ONE, AT(measure), "rank and compare cases by this metric"},
    {"strict", NULL, TAKES_NOTHING, AT(strict), "exit 1 also when a case could not be judged"},
    {"format", "FORMAT", TAKES_ONE, AT(format), "one of the formats above"},
    {"all", NULL, TAKES_NOTHING, AT(all), "on a terminal, print every case, not the summary"},
    {"rows", "NAMES", TAKES_ONE, AT(rows), "make a row for each value of these"},
    {"columns", "NAMES", TAKES_ONE, AT(columns), "make a column for each value of these"},
    {"show", "NAMES", TAKES_ONE, AT(show), "what the cells hold (default: the speedup)"},
    {"where", "CONDITION", TAKES_MANY, AT(where),
     "keep the cases that meet it, as in \"threads <= 8\""},
    {"best", NULL, TAKES_NOTHING, AT(best), "keep only each variant's best tuning"},
    {"bare", NULL, TAKES_NOTHING, AT(bare), "leave out the title and the notes"},
    {"threshold", "PERCENT", TAKES_ONE, AT(threshold),
     "the smallest change that matters (5%; bisect: 2%)"},
    {"variants", "OLD,NEW", TAKES_ONE, AT(variants), "compare two variants of one sweep"},
    {"across-machines", NULL, TAKES_NOTHING, AT(across_machines),
     "give ratios between machines, and no verdict"},
    {"machines", "all", TAKES_ONE, AT(machines), "show the record's machines side by side"},
    {"stored", NULL, TAKES_NOTHING, AT(stored),
     "also show stored cases that the config leaves out"},
    {"pdf", NULL, TAKES_NOTHING, AT(pdf), "draw the charts as PDF too"},
    {"dry-run", NULL, TAKES_NOTHING, AT(dry_run), "print the job scripts and submit nothing"},
    {"cpus", NULL, TAKES_NOTHING, AT(cpus), "print only this process's host, CPUs and cores"},
    {"task", "ID", TAKES_ONE, AT(task), "measure one task of a `submit`; its jobs use this"},
    {"verbose", NULL, TAKES_NOTHING, AT(verbose), "list every case"},
    {"quiet", NULL, TAKES_NOTHING, AT(quiet), "print no progress"},
};

enum { MOST_OPTIONS = COUNT_OF(((Command *)0)->options), FIRST_CODE = 256 };

/* The command's option at `position`, or NULL past the last. */
static const Option *option_of(const Command *command, size_t position) {
    for (size_t i = 0; position < MOST_OPTIONS && i < COUNT_OF(table); i++)
        if (string_equal(table[i].name, command->options[position]))
            return &table[i];
    return NULL;
}

static bool store(const Option *option, Arena *arena, Options *options, Error *error) {
    void *field = (char *)options + option->offset;
    if (option->takes == TAKES_NOTHING)
        *(bool *)field = true;
    else if (!*optarg)
        return error_usage(error, "--%s needs a value: --%s %s", option->name, option->name,
                           option->value);
    else if (option->takes == TAKES_ONE)
        *(const char **)field = optarg;
    else
        list_push(arena, (Strings *)field, optarg);
    return true;
}

static bool refuse(const Command *command, int code, const char *word, Arena *arena, Error *error) {
    const Option *option =
        optopt >= FIRST_CODE ? option_of(command, (size_t)(optopt - FIRST_CODE)) : NULL;
    if (option && code == ':')
        return error_usage(error, "--%s needs a value: --%s %s", option->name, option->name,
                           option->value);
    if (option)
        return error_usage(error, "--%s takes no value", option->name);
    Strings names = {0};
    for (size_t i = 0; (option = option_of(command, i)); i++)
        strings_printf(arena, &names, "--%s", option->name);
    word =
        optopt ? arena_printf(arena, "-%c", optopt) : arena_copy(arena, word, strcspn(word, "="));
    return error_usage(error, "%s has no option %s%s", command->name, word,
                       suggestion_for(arena, word, &names));
}

bool options_parse(const Command *command, int argc, char **argv, Arena *arena, Options *options,
                   bool *help, Error *error) {
    struct option known[MOST_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}};
    const Option *option;
    for (size_t i = 0; (option = option_of(command, i)); i++)
        known[i + 1] =
            (struct option){option->name, option->value ? required_argument : no_argument, NULL,
                            FIRST_CODE + (int)i};
    *options = (Options){0};
    *help = false;
    /* The leading - keeps operands in place, whatever POSIXLY_CORRECT says. */
    for (int code; (code = getopt_long(argc, argv, "-:h", known, NULL)) != -1;) {
        if (code == 'h')
            *help = true;
        else if (code == 1)
            list_push(arena, &options->operands, optarg);
        else if (code < FIRST_CODE)
            return refuse(command, code, argv[optind - 1], arena, error);
        else if (!store(option_of(command, (size_t)(code - FIRST_CODE)), arena, options, error))
            return false;
    }
    if (options->revisions)
        strings_printf(arena, &options->set, "revisions=%s", options->revisions);
    LIST_EACH (assignment, options->set)
        list_push(arena, &options->overrides, *assignment);
    if (options->measure)
        strings_printf(arena, &options->overrides, "--measure=%s", options->measure);
    for (; optind < argc; optind++)
        list_push(arena, command->takes_command ? &options->command : &options->operands,
                  argv[optind]);
    return *help || options->operands.count <= command->max_operands ||
           error_usage(error, "unexpected \"%s\"; usage: sweepbench %s %s",
                       options->operands.items[command->max_operands], command->name,
                       command->operands);
}

bool threshold_option(const Options *options, double *threshold, Error *error) {
    return !options->threshold || fraction_parse(options->threshold, threshold) ||
           error_usage(error, "--threshold: expected a percentage such as 5%%, not \"%s\"",
                       options->threshold);
}

void options_add_help(Text *text, const Command *command) {
    text_printf(text, "Usage: sweepbench %s [OPTIONS]%s%s\n\n%s.\n\n%s\nOptions:\n", command->name,
                *command->operands ? " " : "", command->operands, command->summary,
                command->details);
    const Option *option;
    for (size_t i = 0; (option = option_of(command, i)); i++)
        text_printf(text, "  --%s %-*s %s\n", option->name, 19 - (int)strlen(option->name),
                    option->value ? option->value : "", option->help);
    text_printf(text, "  %-22s show this help\n", "--help");
}
