#include "base/pattern_syntax.h"

#include <ctype.h>
#include <string.h>

/* The length of the escape, the set in [ ] or the one byte at `at`. */
static size_t item_length(const char *at, bool as_posix) {
    if (*at == '\\')
        return at[1] ? 2 : 1;
    if (*at != '[')
        return 1;
    const char *end = at + 1 + (at[1] == '^');
    end += *end == ']';
    while (*end && *end != ']') {
        const char *class_end = string_starts_with(end, "[:") ? strstr(end, ":]") : NULL;
        if (class_end)
            end = class_end + 2;
        else
            end += *end == '\\' && end[1] && !as_posix ? 2 : 1;
    }
    return (size_t)(end - at) + (*end == ']');
}

bool pattern_is_plain_posix(const char *text) {
    for (const char *at = text; *at; at += item_length(at, false)) {
        bool perl_escape = *at == '\\' && at[1] && strchr("dDK123456789", at[1]);
        bool modified_repeat = strchr("(*+?}", *at) && (at[1] == '?' || at[1] == '+');
        if (perl_escape || modified_repeat)
            return false;
    }
    return true;
}

bool pattern_mentions_line_break(const char *text) {
    static const char *const mentions[] = {"\n", "\\n", "\\R", "\\s", "[:space:]", "(?s"};
    for (size_t i = 0; i < COUNT_OF(mentions); i++)
        if (strstr(text, mentions[i]))
            return true;
    return false;
}

const char *pattern_find_placeholder(const char *text, size_t *length) {
    for (const char *at = text; *at; at += item_length(at, false)) {
        if (*at == '\\' && at[1] && strchr("pPxkgNo", at[1]) && at[2] == '{') {
            at += 2; /* These braces belong to the escape, as in \p{L}. */
        } else if (*at == '{' && (isalpha((unsigned char)at[1]) || at[1] == '_') &&
                   strchr(at, '}')) {
            *length = strcspn(at, "}") + 1;
            return at;
        }
    }
    return NULL;
}

void pattern_add_literal(Text *pattern, const char *literal) {
    for (; *literal; literal++) {
        if (strchr("\\^$.|?*+()[]{}", *literal))
            text_add_char(pattern, '\\');
        text_add_char(pattern, *literal);
    }
}

/* Whether a match may begin with something other than the pattern's first item. */
static bool has_other_beginnings(const char *text) {
    for (const char *at = text; *at; at += item_length(at, false))
        if (*at == '|' || (*at == ')' && at[1] && strchr("?*{", at[1])) ||
            (*at == '\\' && at[1] && strchr("123456789gk", at[1])))
            return true;
    return false;
}

/* A search for "[0-9.]+ ms" starts again at every one of a million progress dots. If it fails at
 * the first of a run it fails at them all, so a look-behind lets it start only there. */
static void add_start_guard(Text *out, const char *text) {
    const char *item = text + strspn(text, "(");
    bool is_set = *item == '[' || (*item == '\\' && item[1] && strchr("dDsSwW", item[1]));
    size_t length = item_length(item, false);
    if (is_set && (item[length] == '+' || item[length] == '*') && !has_other_beginnings(text))
        text_printf(out, "(?<!%.*s)", (int)length, item);
}

static void add_set_with_literal_backslashes(Text *out, const char *set, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (set[i] == '\\')
            text_add_char(out, '\\');
        text_add_char(out, set[i]);
    }
}

const char *pattern_translate(Arena *arena, const char *text, bool as_posix) {
    Text out = {0};
    if (!as_posix)
        add_start_guard(&out, text);
    size_t open_groups = 0;
    for (size_t length; *text; text += length) {
        length = item_length(text, as_posix);
        open_groups += *text == '(';
        if (string_starts_with(text, "\\<"))
            text_add(&out, "\\b(?=\\w)");
        else if (string_starts_with(text, "\\>"))
            text_add(&out, "\\b(?<=\\w)");
        else if (string_starts_with(text, "{,") && isdigit((unsigned char)text[2]))
            text_add(&out, "{0");
        else if (*text == ')' && !open_groups && as_posix)
            text_add(&out, "\\)");
        else if (*text == '[' && as_posix)
            add_set_with_literal_backslashes(&out, text, length);
        else
            text_add_bytes(&out, text, length);
        open_groups -= *text == ')' && open_groups;
    }
    return text_finish(&out, arena);
}
