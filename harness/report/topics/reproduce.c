/* What it takes to run each variant again: its commands, and the tools and libraries that were seen
 * at work. */
#include "base/files.h"
#include "cases/input_rules.h"
#include "report/topics/topic.h"

#include <string.h>

enum { MOST_NAMES = 12 };

typedef struct {
    bool has_cases;
    Strings compilers, mpi, packages, main_libraries, libraries, unknown;
} Seen;

/* "numpy" for .../site-packages/numpy/fft/__init__.py, or NULL. */
static const char *python_package(Arena *arena, const char *path) {
    const char *folder = strstr(path, "-packages/");
    if (!folder || !string_ends_with(path, ".py"))
        return NULL;
    folder += strlen("-packages/");
    return *folder == '_' ? NULL : arena_copy(arena, folder, strcspn(folder, "/."));
}

/* The user's own, and those that do a parallel program's work. A launcher or an interpreter brings
 * dozens of others. */
static bool is_main_library(const InputList *list, const char *path) {
    return path_within(list->home, path) ||
           string_matches(
               path_last(path),
               "*blas*|*lapack*|libblis*|libmkl*|libfftw*|libmpi*|libgomp*|libomp*|"
               "libiomp*|libtbb*|libcu*|libnccl*|libhdf5*|libpetsc*|libkokkos*|libtorch*");
}

static void add_input(Arena *arena, Seen *seen, const InputList *list, const Input *input) {
    if (input->content == CONTENT_ABSENT || input->kind >= INPUT_FOLDER ||
        input->kind == INPUT_C_LIBRARY || input_is_by_hand(input))
        return;
    const char *package = input->of_build ? NULL : python_package(arena, input->path);
    if (package)
        strings_add_once(arena, &seen->packages, package);
    else if (input_is_shared_library(input->path) && !input->of_build)
        strings_add_once(
            arena, is_main_library(list, input->path) ? &seen->main_libraries : &seen->libraries,
            input->about ? input->about : path_last(input->path));
    else if (input->about && !input_is_shared_library(input->path))
        strings_add_once(arena, input->of_build ? &seen->compilers : &seen->mpi, input->about);
}

/* The result goes by the variants' positions. */
static Seen *gather(Arena *arena, const Analysis *analysis) {
    Seen *all = arena_array(arena, analysis->sweep->variants.count, sizeof *all);
    HashIndex taken SCOPED(hash_index_release) = {0};
    LIST_EACH (result, analysis->dataset->cases) {
        size_t position = result->sweep_case->variant->position;
        const InputList *list = result->version ? result->version->inputs : NULL;
        all[position].has_cases |= result->samples.count && result->status != STATUS_SKIPPED;
        if (!list || !hash_index_add(&taken, hash_word(position, (uintptr_t)list)))
            continue;
        if (list->unknown)
            strings_add_once(arena, &all[position].unknown, list->unknown);
        LIST_EACH (input, list->inputs)
            add_input(arena, &all[position], list, input);
    }
    return all;
}

static void add_row(Table *table, const Variant *variant, const char *what, const char *value) {
    if (!value || !*value)
        return;
    bool is_first = string_equal(what, "command");
    table_add_row(table, ROW_PLAIN, is_first);
    table_add_text(table, "variant", is_first ? variant->name : "");
    table_add_text(table, "what", what);
    table_add_text(table, "value", value);
}

/* A placeholder needs no quotes, since it is not the shell that will see it. */
static void add_word(Text *text, const char *word) {
    if (*word && !strpbrk(word, " \t\n\"'\\$`;&|<>()*?[]#~!"))
        text_add(text, word);
    else
        text_add_shell_word(text, word);
}

static const char *command_text(Arena *arena, const Strings *command) {
    Text text = {0};
    LIST_EACH (word, *command) {
        text_add(&text, text.length ? " " : "");
        add_word(&text, *word);
    }
    return text_finish(&text, arena);
}

static const char *variables_text(Arena *arena, const NamedTexts *variables) {
    Text text = {0};
    LIST_EACH (variable, *variables) {
        text_printf(&text, "%s%s=", text.length ? " " : "", variable->name);
        add_word(&text, variable->value);
    }
    return text_finish(&text, arena);
}

static const char *names_text(Arena *arena, Strings names, const char *separator) {
    size_t more = names.count - MIN(names.count, MOST_NAMES);
    names.count -= more;
    const char *first = strings_joined(arena, &names, separator);
    return more ? arena_printf(arena, "%s and %zu more", first, more) : first;
}

static Table recipe_table(Arena *arena, const Analysis *analysis) {
    Table table = {arena, .title = "How each variant was run"};
    const Seen *all = gather(arena, analysis);
    LIST_EACH (each, analysis->sweep->variants) {
        const Variant *variant = *each;
        const VariantProcess *process = &variant->process;
        const Seen *seen = &all[variant->position];
        if (!seen->has_cases)
            continue;
        add_row(&table, variant, "command", command_text(arena, &process->command));
        add_row(&table, variant, "in folder", process->cwd);
        add_row(&table, variant, "standard input", process->stdin_path);
        add_row(&table, variant, "variables", variables_text(arena, &process->env));
        add_row(&table, variant, "before each sample", command_text(arena, &process->prepare));
        add_row(&table, variant, "build", command_text(arena, &process->build));
        add_row(&table, variant, "compilers", names_text(arena, seen->compilers, "; "));
        add_row(&table, variant, "MPI", names_text(arena, seen->mpi, "; "));
        add_row(&table, variant, "Python packages", names_text(arena, seen->packages, ", "));
        add_row(&table, variant, "main libraries", names_text(arena, seen->main_libraries, ", "));
        add_row(&table, variant, "other libraries", names_text(arena, seen->libraries, ", "));
        add_row(&table, variant, "files unknown", names_text(arena, seen->unknown, "; "));
    }
    return table;
}

static void fill_section(Section *section, const Analysis *analysis) {
    (void)analysis;
    section->introduction =
        "Commands are as the config gives them. Compilers, MPI and libraries are those that were "
        "seen to run. The export format \"config\" gives the whole config.";
    section_add_table(section, recipe_table, OPEN_UNLESS_HUGE);
}

const Topic topic_reproduce = {"reproduce", "Reproducing", NULL, fill_section};
