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

void text_printf(Text *text, const char *format, ...) {
    for (size_t needed = 64;;) {
        make_room(text, needed);
        size_t room = text->capacity - text->length;
        va_list arguments;
        va_start(arguments, format);
        needed = (size_t)vsnprintf(text->bytes + text->length, room, format, arguments);
        va_end(arguments);
        if (needed < room) {
            text->length += needed;
            return;
        }
    }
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

size_t utf8_length(const char *bytes, size_t available) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *in = (const unsigned char *)bytes;
    if (available == 0)
        return 0;
    if (in[0] < 0x80)
        return 1;
    size_t length = in[0] >= 0xF8   ? 0
                    : in[0] >= 0xF0 ? 4
                    : in[0] >= 0xE0 ? 3
                    : in[0] >= 0xC0 ? 2
                                    : 0;
    if (length == 0 || length > available)
        return 0;
    uint32_t code = in[0] & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((in[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (in[i] & 0x3Fu);
    }
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < smallest[length] || code > 0x10FFFF || surrogate ? 0 : length;
}

void text_add_code_point(Text *text, uint32_t code) {
    static const unsigned char lead[] = {0, 0xC0, 0xE0, 0xF0};
    int following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text_add_char(text, (char)(lead[following] | code >> 6 * following));
    while (following--)
        text_add_char(text, (char)(0x80 | (code >> 6 * following & 0x3F)));
}

void text_add_valid_utf8(Text *text, const char *bytes, size_t length) {
    size_t clean_from = 0;
    for (size_t at = 0; at < length;) {
        size_t step = bytes[at] ? utf8_length(bytes + at, length - at) : 0;
        if (step) {
            at += step;
            continue;
        }
        text_add_bytes(text, bytes + clean_from, at - clean_from);
        text_add_code_point(text, 0xFFFD);
        clean_from = ++at;
    }
    if (length)
        text_add_bytes(text, bytes + clean_from, length - clean_from);
}

void text_add_one_line(Text *text, const char *string) {
    size_t start = text->length;
    text_add_valid_utf8(text, string, strlen(string));
    for (size_t at = start; at < text->length; at++)
        if (iscntrl((unsigned char)text->bytes[at]))
            text->bytes[at] = ' ';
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

enum { LONGEST_COMPARED = 64, MOST_NAMES_LISTED = 40 };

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

void text_add_suggestion(Text *text, const char *word, const Strings *names) {
    const char *nearest = NULL;
    size_t length = strlen(word), best = length < 3 ? 2 : length / 3 + 2;
    LIST_EACH (name, *names) {
        size_t distance = edit_distance(word, *name);
        if (distance < best) {
            best = distance;
            nearest = *name;
        }
    }
    if (nearest) {
        text_printf(text, "; did you mean \"%s\"?", nearest);
        return;
    }
    for (size_t i = 0; i < names->count && i < MOST_NAMES_LISTED; i++)
        text_printf(text, "%s%s", i ? ", " : "; expected one of ", names->items[i]);
}
