#include "config/shell_line.h"

#include "base/files.h"
#include "config/pipe_checks.h"

#include <string.h>

#define SPECIAL "|&;<>()$`*?[#~\n"

/* Adds the text of the quotes that open at `at`, and returns where they close. It is NULL if they
 * never do, or hold something for the shell to expand. */
static const char *take_quoted(Text *word, const char *at) {
    char quote = *at++;
    for (; *at != quote; at++) {
        if (!*at || (quote == '"' && strchr("$`\\", *at)))
            return NULL;
        text_add_char(word, *at);
    }
    return at;
}

/* As in {1..5} or a.{c,h}. */
static bool opens_expansion(const char *at) {
    size_t length = strcspn(at, "} \t");
    return *at == '{' && at[length] == '}' &&
           (memchr(at, ',', length) || memmem(at, length, "..", 2));
}

/* Returns the end of the word that begins at `at`, or NULL if it needs a shell. */
static const char *take_word(Text *word, const char *at) {
    for (; *at && *at != ' ' && *at != '\t'; at++) {
        if (*at == '\'' || *at == '"')
            at = take_quoted(word, at);
        else if (*at == '\\' && at[1] && at[1] != '\n')
            text_add_char(word, *++at);
        else if (strchr(SPECIAL "\\", *at) || opens_expansion(at))
            at = NULL;
        else
            text_add_char(word, *at);
        if (!at)
            return NULL;
    }
    return at;
}

bool shell_line_split(Arena *arena, const char *line, Strings *words) {
    *words = (Strings){0};
    while (line && *(line += strspn(line, " \t"))) {
        Text word = {0};
        line = take_word(&word, line);
        list_push(arena, words, text_finish(&word, arena));
    }
    if (!line || !words->count || strchr(words->items[0], '='))
        return false;
    const char *program = words->items[0];
    if (strpbrk(program, "/{"))
        return !string_equal(program, "{");
    const char *on_path = path_search(arena, program, NULL);
    /* A config's program is looked for beside it first, which a shell would not do. */
    if (on_path && path_is_executable(program))
        words->items[0] = on_path;
    return on_path != NULL;
}

bool shell_alters(const char *text) {
    return !*text || strpbrk(text, SPECIAL " \t\\'\"");
}

const char *shell_for_lines(Arena *arena) {
    return path_search(arena, "bash", NULL) ? "bash" : "sh";
}

Strings shell_line_command(Arena *arena, const char *line) {
    const char *shell = shell_for_lines(arena);
    Strings words = {0};
    list_push(arena, &words, shell);
    list_push(arena, &words, "-c");
    list_push(arena, &words,
              string_equal(shell, "bash") ? line_with_pipe_checks(arena, line)
                                          : arena_string(arena, line));
    return words;
}
