#include "config/regexes.h"

/* Appends the placeholders to one text, and to the other the pattern with a letter for each. */
static void separate(const char *text, Text *placeholders, Text *pattern) {
    size_t length;
    for (const char *at; (at = pattern_find_placeholder(text, &length)); text = at + length) {
        text_add_bytes(placeholders, at, length);
        text_printf(pattern, "%.*sx", (int)(at - text), text);
    }
    text_add(pattern, text);
}

const char *regex_placeholders(Arena *arena, const char *text) {
    Text placeholders = {0}, pattern = {0};
    separate(text, &placeholders, &pattern);
    text_release(&pattern);
    return text_finish(&placeholders, arena);
}

static bool read_and_compile(Reader *reader, cJSON *item, Regex *regex, size_t least_groups) {
    Arena *arena = &reader->sweep->arena;
    if (!read_text(reader, item, &regex->text))
        return false;
    Text placeholders = {0}, text = {0};
    separate(regex->text, &placeholders, &text);
    Pattern *pattern = arena_new(arena, Pattern);
    regex->compiled = placeholders.length ? NULL : pattern;
    text_release(&placeholders);
    if (!pattern_compile(pattern, arena, text_finish(&text, arena), reader->error)) {
        /* A record must open even if an earlier release read its patterns in another way. */
        regex->compiled = NULL;
        return !reader->config_dir ||
               reader_fail(reader, item, "not a usable regular expression: %s",
                           reader->error->message);
    }
    return pattern->groups >= least_groups ||
           reader_fail(reader, item, "expected a group in ( ) around the number");
}

bool read_regex_with_group(Reader *reader, cJSON *item, void *field) {
    return read_and_compile(reader, item, field, 1);
}

bool read_regexes(Reader *reader, cJSON *item, void *field) {
    EACH_OF_ONE_OR_MANY (member, item) {
        Regex regex;
        if (!read_and_compile(reader, member, &regex, 0))
            return false;
        list_push(&reader->sweep->arena, (Regexes *)field, regex);
    }
    return true;
}
