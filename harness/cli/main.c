#include "base/version.h"
#include "cli/command.h"
#include "cli/console.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static const Command *const commands[] = {
    &command_time,    &command_init,   &command_try,    &command_plan,   &command_run,
    &command_tune,    &command_bisect, &command_status, &command_report, &command_table,
    &command_compare, &command_export, &command_submit, &command_list,   &command_doctor,
};

/* A closed stdout would otherwise be reused for the record, and get a table printed into it. */
static void settle_inheritance(void) {
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
            _Exit(ERROR_MACHINE);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGCHLD, SIG_DFL);
    /* A closed pipe and a file that is too large then show as failed writes. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

static void add_overview(Text *text) {
    text_add(text, "Usage: sweepbench COMMAND [OPTIONS]\n\n"
                   "Measures how much faster the parallel version really is. A config names\n"
                   "programs (variants) and values to run them with (axes). Each combination is a\n"
                   "case, and is timed in several processes (samples). To begin, use `init`, or\n"
                   "`time` to compare commands without a config.\n\n"
                   "Commands:\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        text_printf(text, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    text_add(text, "\nOptions:\n"
                   "  --help     show this help; `sweepbench COMMAND --help` describes a command\n"
                   "  --version  show the version\n\n"
                   "Exit status:\n"
                   "  0          all is well\n"
                   "  1          a case failed, timed out or was wrong, or a regression was found\n"
                   "  2          the command line or the config has a mistake\n"
                   "  3          the machine got in the way, as a full disk does\n"
                   "  128+N      signal N interrupted it\n");
}

static bool find_command(const char *name, Arena *arena, const Command **command, Error *error) {
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        *command = commands[i];
        if (string_equal(name, commands[i]->name))
            return true;
        list_push(arena, &names, commands[i]->name);
    }
    return error_usage(error, "unknown command \"%s\"%s", name,
                       suggestion_for(arena, name, &names));
}

static int dispatch(int argc, char **argv, Arena *arena, Text *out) {
    const Command *command;
    Options options;
    Error error;
    bool help = argc > 1 && (string_equal(argv[1], "--help") || string_equal(argv[1], "-h") ||
                             string_equal(argv[1], "help"));
    if (argc < 2) {
        add_overview(out);
        fputs(text_string(out), stderr);
        return ERROR_USAGE;
    }
    if (string_equal(argv[1], "--version"))
        text_printf(out, "sweepbench %s (commit %s)\n", sweepbench_version, sweepbench_commit);
    else if (help && argc == 2)
        add_overview(out);
    else if (!find_command(argv[help ? 2 : 1], arena, &command, &error) ||
             (!help && !options_parse(command, argc - 1, argv + 1, arena, &options, &help, &error)))
        return console_fail(&error);
    else if (help)
        options_add_help(out, command);
    else
        return command->run(&options);
    return console_write(out);
}

int main(int argc, char **argv) {
    settle_inheritance();
    Arena arena SCOPED(arena_release) = {0};
    Text out SCOPED(text_release) = {0};
    return dispatch(argc, argv, &arena, &out);
}
