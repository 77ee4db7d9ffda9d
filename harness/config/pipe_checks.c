#include "config/pipe_checks.h"

#include <string.h>

/* _stages takes a pipe's status, whether that counts, and the statuses of its stages. It notes the
 * worst but for SIGPIPE's 141, and returns the pipe's. A pipe that was passed over has one stage.
 */
#define PROLOGUE                                                                                   \
    "_worst=0; _stages() { local s; for s in $(($# > 3 ? $1 * $2 : 0)) \"${@:3:$#-3}\"; "          \
    "do ((s % 141 && s > _worst)) && _worst=$s; done; return \"$1\"; }; "                          \
    "trap '(($? < _worst)) && exit $_worst' EXIT; "
#define CHECK "_stages \"$?\" %d \"${PIPESTATUS[@]}\""

typedef struct {
    const char *at;
    bool counts_last; /* the line itself does not test the last stage */
} PipeEnd;

/* The line, or a compound command within it. */
typedef struct {
    size_t ends_before; /* those that came before its present list of && and || */
    bool in_pipe;
    bool is_tested; /* it is a condition, or a group or function that may serve as one */
} Level;

typedef struct {
    Arena *arena;
    LIST(PipeEnd) ends;
    LIST(Level) levels;
    bool begins_command, has_document;
} Scan;

/* Passes one character, or all that it opens. */
static const char *skip_piece(const char *at, bool in_quotes) {
    if (*at == '\\')
        return at + 1 + (at[1] != '\0');
    bool expands = *at == '$' && at[1] && strchr(in_quotes ? "({" : "({'", at[1]);
    at += expands;
    if (!expands && !strchr(in_quotes ? "`" : "`'\"(", *at))
        return at + 1;
    const char *close = *at == '(' ? ")" : *at == '{' ? "}" : at;
    for (at++; *at && *at != *close;)
        at = strchr("'`", *close) ? at + 1 + (*at == '\\' && at[1] && (expands || *close == '`'))
                                  : skip_piece(at, *close == '"');
    return at + (*at != '\0');
}

static const char *skip_word(Scan *scan, const char *at) {
    while (*at && (!strchr(" \t\n;&|)", *at) || string_starts_with(at, "&>"))) {
        size_t arrows = strspn(at, "<");
        scan->has_document = scan->has_document || arrows == 2;
        if (strchr("<>", *at) && at[1] && strchr("&|", at[1]))
            at += 2;
        else
            at = arrows > 1 ? at + arrows : skip_piece(at, false);
    }
    return at;
}

static Level *level_now(const Scan *scan) {
    return &scan->levels.items[scan->levels.count - 1];
}

/* Returns the word's end, or NULL for a `case`, whose bars and brackets are not followed. */
static const char *take_word(Scan *scan, const char *at) {
    const char *end = skip_word(scan, at), *word = arena_copy(scan->arena, at, (size_t)(end - at));
    /* A function's body follows its name without an operator. */
    if (!scan->begins_command && !string_equal(word, "()"))
        return end;
    if (string_matches(word, "case|function|coproc"))
        return NULL;
    if (string_equal(word, "[["))
        end = strstr(at, " ]]");
    if (string_matches(word, "if|while|until|for|select|{|*(){"))
        list_push(scan->arena, &scan->levels, (Level){scan->ends.count, .is_tested = true});
    else if (scan->levels.count > 1 && string_matches(word, "fi|done|}"))
        scan->levels.count--;
    else if (scan->levels.count > 1 && string_matches(word, "then|do|elif"))
        level_now(scan)->is_tested = string_equal(word, "elif") || level_now(scan)[-1].is_tested;
    scan->begins_command =
        string_matches(word, "if|then|elif|else|while|until|do|{|!|time|*()|*(){");
    return end;
}

static void end_pipe(Scan *scan, const char *at, bool is_tested) {
    Level *level = level_now(scan);
    if (level->in_pipe)
        list_push(scan->arena, &scan->ends, (PipeEnd){at, !is_tested && !level->is_tested});
    level->in_pipe = false;
}

static bool excuses_failure(const char *rest) {
    rest += strspn(rest, " \t\n");
    size_t length = strcspn(rest, " \t\n;&|");
    return (length == 4 && string_starts_with(rest, "true")) || (length == 1 && *rest == ':');
}

static const char *take_operator(Scan *scan, const char *at) {
    Level *level = level_now(scan);
    bool goes_on = scan->begins_command;
    scan->begins_command = true;
    if (string_starts_with(at, "&&") || string_starts_with(at, "||")) {
        end_pipe(scan, at, true);
        if (*at == '|' && excuses_failure(at + 2))
            scan->ends.count = level->ends_before;
        return at + 2;
    }
    if (*at == '|') {
        level->in_pipe = true;
        return at + 1 + (at[1] == '&');
    }
    if (!goes_on) {
        /* Nothing waits for a pipe in the background. */
        level->in_pipe = level->in_pipe && *at != '&';
        end_pipe(scan, at, false);
        level->ends_before = scan->ends.count;
    }
    return at + (*at == '#' ? strcspn(at, "\n") : 1);
}

/* Returns the rest of the line that it could not follow, which is mostly empty. */
static const char *find_pipe_ends(Scan *scan, const char *at) {
    list_push(scan->arena, &scan->levels, (Level){0});
    while (*(at += strspn(at, " \t"))) {
        bool is_operator = strchr("\n;&|#", *at) && !string_starts_with(at, "&>");
        const char *next = string_starts_with(at, "\\\n") ? at + 2
                           : is_operator                  ? take_operator(scan, at)
                           : *at == ')'                   ? NULL
                                                          : take_word(scan, at);
        if (!next || (*at == '\n' && scan->has_document))
            return at;
        at = next;
    }
    end_pipe(scan, at, false);
    return at;
}

/* PIPE && CHECK || CHECK can stand wherever PIPE can, and costs nothing between pipes. */
const char *line_with_pipe_checks(Arena *arena, const char *line) {
    Scan scan = {arena, .begins_command = true};
    const char *rest = find_pipe_ends(&scan, line);
    bool may_end_in_pipe = strchr(rest, '|') && !strstr(rest, "||");
    /* A check would take those statuses from a line that looks at them itself. */
    if ((!scan.ends.count && !may_end_in_pipe) || strstr(line, "PIPESTATUS"))
        return line;
    Text checked = {0};
    text_add(&checked, PROLOGUE);
    LIST_EACH (end, scan.ends) {
        text_add_bytes(&checked, line, (size_t)(end->at - line));
        text_printf(&checked, " && " CHECK " || " CHECK " ", end->counts_last, end->counts_last);
        line = end->at;
    }
    text_add(&checked, line);
    if (may_end_in_pipe)
        text_printf(&checked, "\n" CHECK, false);
    return text_finish(&checked, arena);
}
