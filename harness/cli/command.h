/* What a command is, and what main gives it. */
#pragma once

#include "base/text.h"

enum { EXIT_BAD_CASE = 1 }; /* 2 and 3 are the ErrorKinds */

/* Options not given are NULL, false or empty. options.c has the table that fills this. */
typedef struct {
    Strings operands;
    Strings command; /* the words after --, for a command that takes one */
    const char *dir, *budget, *cases, *jobs, *format, *threshold, *variants, *task, *machines;
    const char *kernel, *build, *save, *measure, *revisions;
    const char *rows, *columns, *show;
    Strings only, set, where;
    Strings overrides; /* what --set, --revisions and --measure change in the config */
    bool strict;
    bool fresh, retry_failed, retry_flagged, probe, quiet, dry_run, cpus, pdf, verbose;
    bool all, best, bare, stored, across_machines;
} Options;

/* NULL if there are not that many. */
static inline const char *options_operand(const Options *options, size_t position) {
    return position < options->operands.count ? options->operands.items[position] : NULL;
}

typedef struct {
    const char *name;
    const char *operands; /* for the usage line: "[CONFIG]" */
    size_t max_operands;
    bool takes_command;
    const char *summary;                /* one line, for the list of commands */
    const char *details;                /* the rest of its --help, in lines of at most 80 columns */
    const char *options[16];            /* long names from the table in options.c */
    int (*run)(const Options *options); /* returns the exit status */
} Command;

extern const Command command_run, command_tune, command_bisect, command_plan, command_try,
    command_status, command_report, command_table, command_compare, command_export, command_submit,
    command_init, command_list, command_doctor, command_time;

/* `argv[0]` is the command's name. `*help` says whether --help was given. */
bool options_parse(const Command *command, int argc, char **argv, Arena *arena, Options *options,
                   bool *help, Error *error);
/* Leaves `*threshold` alone if the option is not given. */
bool threshold_option(const Options *options, double *threshold, Error *error);
void options_add_help(Text *text, const Command *command);
