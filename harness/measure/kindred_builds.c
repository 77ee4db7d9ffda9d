#include "measure/kindred_builds.h"

#include "base/files.h"
#include "cases/build_tools.h"
#include "cases/input_rules.h"

#include <string.h>

/* The length of "-DNAME" in a word such as "-DNAME=16", or 0 if it is another kind of word. */
static size_t numeric_flag_length(const char *word) {
    size_t length = strcspn(word, "=");
    if (!string_starts_with(word, "-D") || !word[length] || !word[length + 1])
        return 0;
    const char *value = word + length + 1;
    return value[strspn(value, "0123456789.-")] ? 0 : length;
}

/* A copied source is in no list, so there would be no telling what it includes. */
Hash build_kin(const Variant *variant, const Recipe *recipe) {
    const Step *build = &recipe->build;
    if (!build->argv.count || !program_is_compiler(build->argv.items[0]) || build->files.count ||
        recipe->source_dir)
        return 0;
    Hash kin = hash_word(0, variant->position);
    bool has_numbers = false;
    LIST_EACH (word, build->argv) {
        size_t length = numeric_flag_length(*word);
        kin = length ? hash_bytes(hash_word(kin, length), *word, length) : hash_string(kin, *word);
        has_numbers = has_numbers || length;
    }
    LIST_EACH (variable, build->env)
        kin = hash_string(kin, *variable);
    return has_numbers ? kin : 0;
}

static bool mentions_a_number(const Recipe *recipe, const char *line, Arena *arena) {
    static const char between_names[] = " \t\r\\()[]!&|^~<>=+-*/%?:,";
    char *rest = arena_string(arena, line);
    for (const char *name; (name = strsep(&rest, between_names));)
        LIST_EACH (word, recipe->build.argv)
            if (numeric_flag_length(*word) == strlen(name) + 2 &&
                string_starts_with(*word + 2, name))
                return true;
    return false;
}

/* A number can choose a file only through a condition, or an #include of a macro. Every installed
 * header has conditions, so there they count only if they name one of the flags. */
static bool line_may_choose_file(const Recipe *recipe, const char *line, bool is_installed,
                                 Arena *arena) {
    const char *mark = strchr(line, '#');
    const char *directive = mark ? mark + 1 + strspn(mark + 1, " \t") : "";
    if (is_installed)
        return string_matches(directive, "if*|elif*|include*") &&
               mentions_a_number(recipe, directive, arena);
    if (string_starts_with(directive, "include")) {
        const char *name = directive + strlen("include");
        name += strspn(name, " \t");
        return *name != '<' && *name != '"';
    }
    return strstr(line, "incbin") || (string_matches(directive, "if*|elif*|embed*") &&
                                      !string_matches(directive, "ifdef*|ifndef*"));
}

static bool source_may_choose_file(const Recipe *recipe, const char *path, bool is_installed) {
    Arena arena SCOPED(arena_release) = {0};
    const char *text = file_text(&arena, path);
    char *rest = arena_string(&arena, text);
    for (char *joint = rest; joint && (joint = strstr(joint, "\\\n"));)
        joint[0] = joint[1] = ' ';
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (line_may_choose_file(recipe, line, is_installed, &arena))
            return true;
    return !text;
}

/* Any other file of the user's, such as a script around the compiler, might do anything. */
bool build_kin_reads_alike(const Recipe *recipe, const InputList *list, const char *home) {
    LIST_EACH (input, list->inputs) {
        const char *path = input->path;
        if (input->kind == INPUT_WRITTEN)
            return false;
        if (input->kind == INPUT_VARIABLES || input->content == CONTENT_ABSENT ||
            input->kind == INPUT_C_LIBRARY || input_is_shared_library(path))
            continue;
        bool is_installed = input_is_of_system(path) && !path_within(home, path) &&
                            !strings_contain(&recipe->build.argv, path);
        if (input_is_source(path) ? source_may_choose_file(recipe, path, is_installed)
                                  : !input_is_of_system(path) || path_within(home, path))
            return false;
    }
    return !list->unknown;
}
