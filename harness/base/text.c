#include "base/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void make_room(Text *text, size_t more) {
    if (text->bytes && text->length + more < text->capacity)
        return;
    text->capacity = 2 * (text->length + more) + 32;
    text->bytes = memory_resize(text->bytes, text->capacity, 1);
}

void text_add_bytes(Text *text, const char *bytes, size_t length) {
    make_room(text, length);
    if (length)
        memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_add(Text *text, const char *string) {
    text_add_bytes(text, string, strlen(string));
}

void text_add_char(Text *text, char character) {
    text_add_bytes(text, &character, 1);
}

void text_add_item(Text *text, const char *separator, const char *item) {
    if (text->length)
        text_add(text, separator);
    text_add(text, item);
}

__attribute__((format(printf, 2, 0))) static void text_vprintf(Text *text, const char *format,
                                                               va_list given) {
    for (size_t needed = 64;;) {
        make_room(text, needed);
        size_t room = text->capacity - text->length;
        va_list arguments;
        va_copy(arguments, given);
        needed = (size_t)vsnprintf(text->bytes + text->length, room, format, arguments);
        va_end(arguments);
        if (needed < room) {
            text->length += needed;
            return;
        }
    }
}

void text_printf(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

void strings_printf(Arena *arena, Strings *strings, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    list_push(arena, strings, text_finish(&text, arena));
}

const char *text_string(const Text *text) {
    return text->bytes ? text->bytes : "";
}

void text_truncate(Text *text, size_t length) {
    if (length < text->length) {
        text->length = length;
        text->bytes[length] = '\0';
    }
}

void text_release(Text *text) {
    free(text->bytes);
    *text = (Text){0};
}

char *text_finish(Text *text, Arena *arena) {
    char *string = arena_copy(arena, text_string(text), text->length);
    text_release(text);
    return string;
}

void text_add_shell_word(Text *text, const char *word) {
    bool plain = *word != '\0';
    for (const char *at = word; *at; at++)
        plain = plain && (isalnum((unsigned char)*at) || strchr("_-+=.,/:@%", *at));
    if (plain) {
        text_add(text, word);
        return;
    }
    text_add_char(text, '\'');
    for (const char *at = word; *at; at++) {
        if (*at == '\'')
            text_add(text, "'\\''");
        else
            text_add_char(text, *at);
    }
    text_add_char(text, '\'');
}

static const char base64_digits[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";

bool string_is_base64(const char *string) {
    return !string[strspn(string, base64_digits)];
}

void text_add_base64(Text *text, const char *bytes, size_t length) {
    for (size_t at = 0; at < length; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < length ? (unsigned char)bytes[at + i] : 0u);
        for (size_t i = 0; i < 4; i++)
            text_add_char(text, base64_digits[at + i <= length ? group >> (18 - 6 * i) & 63 : 64]);
    }
}

bool string_equal(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool string_starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool string_ends_with(const char *string, const char *suffix) {
    size_t length = strlen(string), wanted = strlen(suffix);
    return length >= wanted && strcmp(string + length - wanted, suffix) == 0;
}

bool string_matches(const char *string, const char *choices) {
    size_t size = strlen(string);
    for (const char *end; *choices; choices = end + (*end == '|')) {
        end = strchrnul(choices, '|');
        bool open_start = *choices == '*', open_end = end[-1] == '*';
        size_t length = (size_t)(end - choices) - open_start - open_end;
        if (length > size)
            continue;
        size_t first = open_end ? 0 : size - length, last = open_start ? size - length : 0;
        if (first <= last &&
            memmem(string + first, last - first + length, choices + open_start, length))
            return true;
    }
    return false;
}

bool strings_match(const Strings *words, const char *choices) {
    LIST_EACH (word, *words)
        if (string_matches(*word, choices))
            return true;
    return false;
}

const char **variable_in(const Strings *variables, const char *name) {
    LIST_EACH (variable, *variables)
        if (string_starts_with(*variable, name) && (*variable)[strlen(name)] == '=')
            return variable;
    return NULL;
}

enum { LONGEST_COMPARED = 64, MOST_NAMES_LISTED = 60 };

const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

const char *strings_joined(Arena *arena, const Strings *strings, const char *separator) {
    Text text = {0};
    LIST_EACH (string, *strings)
        text_add_item(&text, separator, *string);
    return text_finish(&text, arena);
}

const char *comma_joined(Arena *arena, const char *first, const char *second) {
    return arena_printf(arena, "%s%s%s", first, *first && *second ? ", " : "", second);
}

/* Levenshtein distance, ignoring case. */
static size_t edit_distance(const char *a, const char *b) {
    size_t row[LONGEST_COMPARED + 1];
    size_t a_length = strnlen(a, LONGEST_COMPARED), b_length = strnlen(b, LONGEST_COMPARED);
    for (size_t j = 0; j <= LONGEST_COMPARED; j++)
        row[j] = j;
    for (size_t i = 0; i < a_length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b_length; j++) {
            size_t replaced =
                diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]));
            size_t shifted = (row[j] < row[j + 1] ? row[j] : row[j + 1]) + 1;
            diagonal = row[j + 1];
            row[j + 1] = replaced < shifted ? replaced : shifted;
        }
    }
    return row[b_length];
}

const char *suggestion_for(Arena *arena, const char *word, const Strings *names) {
    const char *nearest = NULL;
    size_t length = strlen(word), best = length < 3 ? 2 : length / 3 + 2;
    LIST_EACH (name, *names) {
        size_t distance = edit_distance(word, *name);
        if (distance < best) {
            best = distance;
            nearest = *name;
        }
    }
    if (nearest)
        return arena_printf(arena, "; did you mean \"%s\"?", nearest);
    Text text = {0};
    for (size_t i = 0; i < names->count && i < MOST_NAMES_LISTED; i++)
        text_printf(&text, "%s%s", i ? ", " : "; expected one of ", names->items[i]);
    return text_finish(&text, arena);
}
