#include "common/options.h"

#include "common/parse.h"

#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_OPTIONS = 64,
    /* What getopt_long() returns for a flag. The codes lie beyond those of letters. */
    CODE_CHECK = UCHAR_MAX + 1,
    CODE_HELP,
    CODE_FIRST_FLAG,
};

/* The entries of all of a program's tables that are of one kind: flags, or plain arguments. */
struct option_list {
    const struct kernel_option *entries[MOST_OPTIONS];
    int length;
};

struct syntax {
    const char *summary;
    struct option_list flags, arguments;
};

static struct syntax collect_syntax(const struct kernel_program *program) {
    struct syntax syntax = {.summary = program->summary};
    for (int table = 0; table < KERNEL_OPTION_TABLES && program->options[table]; table++) {
        for (const struct kernel_option *option = program->options[table]; option->name; option++) {
            struct option_list *list = option->name[0] == '-' ? &syntax.flags : &syntax.arguments;
            if (list->length == MOST_OPTIONS)
                kernel_fail(KERNEL_EXIT_FAILED, "a program can have at most %d options",
                            MOST_OPTIONS);
            list->entries[list->length++] = option;
        }
    }
    return syntax;
}

static void print_flag(const char *name, const char *placeholder, const char *help,
                       const char *fallback) {
    printf("  %-12s %-6s  %s", name, placeholder, help ? help : "");
    if (fallback)
        printf(" (default: %s)", fallback);
    printf("\n");
}

static void print_help(const struct syntax *syntax) {
    printf("Usage: %s [OPTION]...", kernel_name());
    for (int i = 0; i < syntax->arguments.length; i++)
        printf(" [%s", syntax->arguments.entries[i]->name);
    for (int i = 0; i < syntax->arguments.length; i++)
        printf("]");
    printf("\n%s\n\n", syntax->summary);
    for (int i = 0; i < syntax->flags.length; i++) {
        const struct kernel_option *flag = syntax->flags.entries[i];
        print_flag(flag->name, flag->placeholder ? flag->placeholder : "N", flag->help,
                   flag->fallback);
    }
    print_flag("--check", "", "only exit 0 if this can run here, else 77", NULL);
    print_flag("--help", "", "show this text", NULL);
}

static void set_option(const struct kernel_option *option, const char *text) {
    if (option->count)
        *option->count = (int)parse_count(option->name, text, INT_MAX);
    else if (option->real)
        *option->real = parse_real(option->name, text);
    else
        option->parse(option->name, text);
}

static void set_defaults(const struct option_list *list) {
    for (int i = 0; i < list->length; i++)
        if (list->entries[i]->fallback)
            set_option(list->entries[i], list->entries[i]->fallback);
}

/* Fills the table for getopt_long(). The program's own flags come first, in their order. */
static void list_known_flags(const struct option_list *flags, struct option *known) {
    int count = 0;
    for (; count < flags->length; count++)
        known[count] = (struct option){flags->entries[count]->name + 2, required_argument, NULL,
                                       CODE_FIRST_FLAG + count};
    known[count++] = (struct option){"check", no_argument, NULL, CODE_CHECK};
    known[count++] = (struct option){"help", no_argument, NULL, CODE_HELP};
    known[count] = (struct option){0};
}

static enum request read_flags(const struct syntax *syntax, int argc, char **argv) {
    struct option known[MOST_OPTIONS + 3];
    list_known_flags(&syntax->flags, known);

    enum request request = REQUEST_RUN;
    for (int code; (code = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        if (code == 'h' || code == CODE_HELP) {
            print_help(syntax);
            exit(0);
        }
        int index = code - CODE_FIRST_FLAG;
        if (code == CODE_CHECK)
            request = REQUEST_CHECK;
        else if (index < 0)
            parse_reject_option(code, argv);
        else
            set_option(syntax->flags.entries[index], optarg);
    }
    return request;
}

static void read_arguments(const struct option_list *arguments, int count, char **words) {
    if (count > arguments->length)
        kernel_fail(KERNEL_EXIT_USAGE, "unexpected argument '%s'; see --help",
                    words[arguments->length]);
    for (int i = 0; i < count; i++)
        set_option(arguments->entries[i], words[i]);
}

enum request options_parse(int argc, char **argv, const struct kernel_program *program) {
    struct syntax syntax = collect_syntax(program);
    set_defaults(&syntax.flags);
    set_defaults(&syntax.arguments);
    enum request request = read_flags(&syntax, argc, argv);
    read_arguments(&syntax.arguments, argc - optind, argv + optind);
    return request;
}
