/* One table of options drives both parsing and --help. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "base/text.h"
#include "cli/command.h"

/* `argv[0]` is the command's name. `*help` says whether --help was given. */
bool options_parse(const Command *command, int argc, char **argv, Arena *arena, Options *options,
                   bool *help, Error *error);
void options_add_help(Text *text, const Command *command);

#endif
