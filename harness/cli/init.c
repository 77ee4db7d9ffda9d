#include "base/files.h"
#include "base/json.h"
#include "cases/input_rules.h"
#include "cases/resources.h"
#include "cli/command.h"
#include "cli/console.h"
#include "config/config.h"
#include "config/names.h"
#include "config/typed_text.h"
#include "results/location.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

static const char starter[] =
    "// A sweep of the built-in kernels; `sweepbench run` measures it.\n"
    "// For a program of your own, start from: sweepbench init mine.json -- ./prog {n}\n"
    "{\n"
    "  \"workload\": \"mandelbrot\",\n\n"
    "  // What is computed. 400 means 400x400.\n"
    "  \"resolutions\": [200, 400],\n"
    "  \"iterations\": 1000,\n\n"
    "  // How. Each variant runs only over the axes that it uses. Add a value and run\n"
    "  // again: only the new cases are measured.\n"
    "  \"threads\": [{\"from\": 1, \"to\": \"cores\", \"times\": 2}, \"cores\"],\n"
    "  \"block_sizes\": [\"8x16\", \"16x16\"],\n\n"
    "  // `sweepbench list` shows them all. One that cannot run here is skipped.\n"
    "  \"variants\": [\"serial\", \"openmp\", \"simd\", \"cuda\", \"cuda-tuned\"],\n"
    "  \"baseline\": \"serial\",\n\n"
    "  // It takes samples until every speedup is this precise, up to max_repeats a case.\n"
    "  \"precision\": \"5%\", \"max_repeats\": 30,\n"
    "  \"timeout\": \"10m\"\n"
    "}\n";

static const struct {
    const char *placeholders, *line;
} builtin_examples[] = {
    {"resolution|width|height", "\"resolutions\": [500, 1000]"},
    {"iterations", "\"iterations\": [1000]"},
    {"region", "\"regions\": [[-2.5, 1, -1.25, 1.25]]"},
    {"size", "\"sizes\": [1000000, 4000000]"},
    {"schedule", "\"schedules\": [\"static\", \"dynamic\"]"},
    {"block_size|block_x|block_y", "\"block_sizes\": [\"16x16\", \"32x8\"]"},
    {"grid_size|grid_x|grid_y", "\"grid_sizes\": [\"32x16\"]"},
    {"source_dir", "\"revisions\": [\"HEAD\", \".\"]"},
};

/* Any name in braces is a placeholder, as there are no axes yet. */
static size_t placeholder_length(Arena *arena, const char *word, const char *at) {
    return typed_placeholder_length(word, at, typed_names(arena, word));
}

/* A word in which the user has doubled the program's own braces stays as it is. Adds the word's
 * placeholders to `names`. */
static const char *as_template(Arena *arena, const char *word, Strings *names) {
    const char *template = word, *at = word;
    Strings own = {0};
    while ((at = strpbrk(at, "{}"))) {
        size_t length = at[1] == *at ? 2 : placeholder_length(arena, word, at);
        if (!length) {
            own = typed_names(arena, word);
            template = typed_as_template(arena, word, own);
            break;
        }
        if (at[1] != *at)
            list_push(arena, &own, arena_copy(arena, at + 1, strcspn(at + 1, ".}")));
        at += length;
    }
    LIST_EACH (name, own)
        strings_add_once(arena, names, *name);
    return template;
}

/* The placeholder that gives the command's launcher its number of ranks, or NULL. */
static const char *axis_of_ranks(Arena *arena, const Strings *command) {
    const char *ranks = variant_ranks_template(&(Variant){.process.command = *command});
    size_t length = ranks ? placeholder_length(arena, ranks, ranks) : 0;
    return length && !string_equal(ranks, "{threads}") ? arena_copy(arena, ranks + 1, length - 2)
                                                       : NULL;
}

/* Ranks solve one problem together, so they are a tuning axis. They get one thread each unless the
 * command asks for more, since both at once would oversubscribe the cores. */
static void add_axes(Text *text, const Strings *names, const char *ranks) {
    text_add(text, "  // The values are examples: put in your own.\n");
    Text built_in SCOPED(text_release) = {0};
    text_add(&built_in, "threads");
    for (size_t i = 0; i < COUNT_OF(builtin_examples); i++) {
        text_add_item(&built_in, "|", builtin_examples[i].placeholders);
        if (strings_match(names, builtin_examples[i].placeholders))
            text_printf(text, "  %s,\n", builtin_examples[i].line);
    }
    bool any = false;
    LIST_EACH (name, *names) {
        if (!name_is_reserved(*name) && !string_equal(*name, ranks) &&
            !string_matches(*name, built_in.bytes)) {
            text_printf(text, "%s\"%s\": [100, 200]", any ? ", " : "  \"axes\": {", *name);
            any = true;
        }
    }
    text_add(text, any ? "},\n" : "");
    if (ranks)
        text_printf(text, "  \"tuning\": {\"%s\": [1, 2]}, \"scaling_axis\": \"%s\",\n", ranks,
                    ranks);
    text_printf(text, "  \"threads\": %s,\n\n",
                ranks && !strings_match(names, "threads")
                    ? "[1]"
                    : "[{\"from\": 1, \"to\": \"cores\", \"times\": 2}, \"cores\"]");
}

static void add_quoted(Text *text, const char *word) {
    cJSON *string = cJSON_CreateString(word);
    json_print(text, string, false);
    text_truncate(text, text->length - 1);
    cJSON_Delete(string);
}

static bool is_relative(const char *template) {
    return !string_matches(template, "/*|{config_dir}*|{build_dir}*|{source_dir}*");
}

static bool has_ending(const char *name) {
    return isalpha((unsigned char)name_ending(name)[1]);
}

/* A placeholder stands for anything, so a name with one must have an ending such as .txt. */
static bool names_local_file(Arena *arena, const char *template) {
    Text pattern SCOPED(text_release) = {0};
    bool varies = false;
    for (const char *at = template; *at;) {
        size_t length = placeholder_length(arena, template, at);
        text_printf(&pattern, length ? "*" : "\\%c", *at);
        varies = varies || length;
        at += length ? length : 1u + (*at == '{' || *at == '}');
    }
    bool is_vague = varies && !has_ending(template);
    return is_relative(template) && !is_vague &&
           folder_glob(arena, ".", text_string(&pattern)).count;
}

/* How a case reaches the files of the folder in which the command was typed. */
typedef struct {
    const char *folder; /* as a template */
    Strings copies;     /* the names that "files" is to put in its working folder */
} LocalFiles;

/* A word such as `fast` or `0.5` may be a value that only happens to be a file's name. Left as it
 * is beside a copy of the file, it means what it did at the shell in either case. */
static const char *reach_file(Arena *arena, const char *name, LocalFiles *local) {
    if (strpbrk(name, "/{}") || has_ending(name))
        return path_join(arena, local->folder, name);
    strings_add_once(arena, &local->copies, name);
    return name;
}

/* Leads to a file that the word names, by itself or as in --input=FILE. */
static const char *with_folder(Arena *arena, const char *word, LocalFiles *local) {
    const char *equals = strchr(word, '=');
    if (names_local_file(arena, word))
        return reach_file(arena, word, local);
    if (!equals || !names_local_file(arena, equals + 1))
        return word;
    return arena_printf(arena, "%.*s=%s", (int)(equals - word), word,
                        reach_file(arena, equals + 1, local));
}

/* The same for a variable, which may be a list such as PYTHONPATH. All of PATH's parts are folders,
 * even one such as v{n}. */
static const char *value_with_folder(Arena *arena, const NamedText *variable, LocalFiles *local) {
    if (!string_matches(variable->name, "*PATH"))
        return with_folder(arena, variable->value, local);
    Text value = {0};
    for (char *rest = arena_string(arena, variable->value), *part; (part = strsep(&rest, ":"));) {
        bool is_folder = string_equal(variable->name, "PATH") || path_is_folder(part);
        text_printf(&value, "%s%s",
                    is_folder && is_relative(part) ? path_join(arena, local->folder, part)
                                                   : with_folder(arena, part, local),
                    rest ? ":" : "");
    }
    return text_finish(&value, arena);
}

/* Takes the NAME=VALUE words from the front of the command, as a shell does. */
static NamedTexts take_variables(Arena *arena, Strings *command) {
    NamedTexts variables = {0};
    list_push(arena, &variables, (NamedText){"OMP_NUM_THREADS", "{threads}"});
    for (; command->count > 1; command->items++, command->count--) {
        char *value = arena_string(arena, command->items[0]), *name = strsep(&value, "=");
        if (!value || !name_is_identifier(name))
            break;
        size_t at = 0;
        while (at < variables.count && !string_equal(variables.items[at].name, name))
            at++;
        if (at == variables.count)
            list_push(arena, &variables, (NamedText){.name = name});
        variables.items[at].value = value;
    }
    return variables;
}

/* The program on the PATH, if a shell would run that and a config would take a namesake for it. */
static const char *hidden_program(Arena *arena, const char *program, const NamedTexts *variables,
                                  const char *config_folder) {
    LIST_EACH (variable, *variables)
        if (string_equal(variable->name, "PATH"))
            return NULL;
    bool has_namesake =
        path_is_file(program) || path_is_executable(path_join(arena, config_folder, program));
    return has_namesake && !strpbrk(program, "/{") ? path_search(arena, program, NULL) : NULL;
}

static void add_input(Text *text, Arena *arena, const char *here, const char *folder) {
    const char *path = console_input_path(arena);
    if (!path)
        return;
    const char *name = path_within(here, path);
    text_add(text, "      \"stdin\": ");
    add_quoted(
        text, path_join(arena, folder, typed_as_template(arena, name ? name : path, (Strings){0})));
    text_add(text, ",\n");
}

static void add_copies(Text *text, Arena *arena, const LocalFiles *local) {
    if (!local->copies.count)
        return;
    text_add(
        text,
        "\n      // These words may name files, so each sample gets a copy. Take this out if you\n"
        "      // set \"cwd\", or name them as {config_dir}/FILE to spare the copying.\n"
        "      \"files\": {");
    LIST_EACH (name, local->copies) {
        text_add(text, name == local->copies.items ? "" : ", ");
        add_quoted(text, *name);
        text_add(text, ": {\"copy\": ");
        add_quoted(text, path_join(arena, local->folder, *name));
        text_add(text, "}");
    }
    text_add(text, "},\n");
}

static void add_starter_around(Text *text, Arena *arena, const Strings *typed, const char *path) {
    Strings names = {0}, command = {0};
    LIST_EACH (word, *typed)
        list_push(arena, &command, as_template(arena, *word, &names));
    NamedTexts variables = take_variables(arena, &command);
    const char *program = typed->items[typed->count - command.count];
    const char *hidden = hidden_program(arena, program, &variables, path_parent(arena, path));
    const char *here = path_absolute(arena, ".");
    bool config_is_here = string_equal(path_absolute(arena, path_parent(arena, path)), here);
    const char *folder =
        config_is_here ? "{config_dir}" : typed_as_template(arena, here, (Strings){0});
    LocalFiles local = {.folder = folder};
    text_add(
        text,
        "// `sweepbench try` shows what is read from the program; `sweepbench run` measures.\n{\n");
    add_axes(text, &names, axis_of_ranks(arena, &command));
    text_add(text, "  \"variants\": [\n    {\n      \"name\": ");
    add_quoted(text, strchr(program, '{') ? "mine" : path_last(program));
    text_add(
        text,
        ",\n      // No shell: each word is one argument. It runs in an empty folder of its own,\n"
        "      // so name input files as {config_dir}/FILE.\n      \"command\": [");
    LIST_EACH (word, command) {
        bool is_program = word == command.items;
        if (is_program && hidden)
            *word = typed_as_template(arena, hidden, (Strings){0});
        if (is_program && !config_is_here && names_local_file(arena, *word))
            *word = path_join(arena, folder, *word);
        text_add(text, is_program ? "" : ", ");
        add_quoted(text, is_program ? *word : with_folder(arena, *word, &local));
    }
    text_add(text, "],\n      \"env\": {");
    LIST_EACH (variable, variables) {
        text_printf(text, "%s\"%s\": ", variable == variables.items ? "" : ", ", variable->name);
        add_quoted(text, value_with_folder(arena, variable, &local));
    }
    text_add(text, "},\n");
    add_input(text, arena, here, folder);
    add_copies(text, arena, &local);
    text_add(text,
             "\n"
             "      // Or run in your folder, where each sample finds what earlier ones left.\n"
             "      // \"cwd\": ");
    add_quoted(text, folder);
    text_add(
        text,
        ",\n\n"
        "      // If it prints its own time, say where, and get kernel-only speedups too.\n"
        "      // \"metrics\": {\"kernel\": {\"regex\": \"time: ([^ ]+)\", \"unit\": \"s\"}},\n\n"
        "      // If it can be wrong and still exit 0, say how to tell.\n"
        "      // \"expect\": [\"PASSED\"], \"reject\": [\"FAILED\"],\n"
        "    },\n  ],\n\n"
        "  // It takes samples until every speedup is this precise, up to max_repeats a case.\n"
        "  \"precision\": \"5%\", \"max_repeats\": 30,\n  \"timeout\": \"10m\"\n}\n");
}

static bool check_input(Arena *arena, Error *error) {
    return console_input_path(arena) || !console_has_input() ||
           error_usage(error, "every sample needs the standard input again, so save it to a file "
                              "and add <FILE; add </dev/null if it is not for the command");
}

static int init(const Options *options) {
    Arena arena SCOPED(arena_release) = {0};
    Text text SCOPED(text_release) = {0};
    Sweep sweep SCOPED(sweep_release) = {0};
    Error error;
    ConfigOrigin origin = {.path = options->operands.count ? options->operands.items[0]
                                                           : DEFAULT_CONFIG,
                           .kernels_dir = kernels_folder(&arena)};
    if (options->command.count)
        add_starter_around(&text, &arena, &options->command, origin.path);
    else
        text_add(&text, starter);
    bool ok = (access(origin.path, F_OK) != 0 ||
               error_usage(&error, "%s exists already and is left alone; name another file",
                           origin.path)) &&
              (!options->command.count || check_input(&arena, &error)) &&
              (config_parse(&sweep, &origin, text.bytes, text.length, &error) ||
               error_usage(&error, "nothing was written, since it would not be valid: %s",
                           error.message)) &&
              file_replace(origin.path, &text, &error);
    text_truncate(&text, 0);
    if (options->operands.count) {
        text_add_char(&text, ' ');
        text_add_shell_word(&text, origin.path);
    }
    if (ok)
        console_notice("wrote %s; next: sweepbench %s%s", origin.path,
                       options->command.count ? "try" : "run", text_string(&text));
    return ok ? 0 : console_fail(&error);
}

const Command command_init = {
    .name = "init",
    .operands = "[CONFIG] [-- PROGRAM ARGUMENTS...]",
    .max_operands = 1,
    .takes_command = true,
    .summary = "Write a commented starter config",
    .details = "Alone, it writes a small sweep of the built-in kernels. With a command after --,\n"
               "as in `init -- ./prog {n}`, it writes one around that command, with an axis for\n"
               "each placeholder. CONFIG defaults to sweep.json, and is never overwritten.\n",
    .run = init,
};
