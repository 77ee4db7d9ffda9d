#include "config/shell_line.h"

#include "base/files.h"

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

static bool excuses_failure(const char *rest) {
    return string_matches(rest + strspn(rest, " \t"), "true|true *|true;*|:|: *|:;*");
}

/* A line such as `grep a f | wc -l || true` says for itself what a failure of its pipe means. */
static bool has_unguarded_pipe(const char *line) {
    bool has = false;
    for (const char *at = line; *at; at++) {
        if (string_starts_with(at, "||") && excuses_failure(at + 2))
            has = false;
        if (at[1] && (*at == '\\' || string_starts_with(at, "||")))
            at++;
        else if (*at == '|')
            has = true;
        else if (strchr("'\"", *at) && strchr(at + 1, *at))
            at = strchr(at + 1, *at);
    }
    return has;
}

/* The option pipefail would change what a line does, and fail a writer that `head` has ended with
 * SIGPIPE, which gives 141. */
#define CHECK_OF_STAGES                                                                            \
    "trap 'for s in $? ${PIPESTATUS[@]::${#PIPESTATUS[@]}-1}; "                                    \
    "do ((s % 141)) && exit $s; done' EXIT; "

Strings shell_line_command(Arena *arena, const char *line) {
    const char *shell = shell_for_lines(arena);
    Strings words = STRINGS(shell, "-c");
    bool checks = string_equal(shell, "bash") && has_unguarded_pipe(line);
    strings_printf(arena, &words, "%s%s", checks ? CHECK_OF_STAGES : "", line);
    return words;
}
