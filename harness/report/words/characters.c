#include "report/words/characters.h"

#include <string.h>
#include <utf8proc.h>

uint32_t utf8_take_printable(const char **text) {
    utf8proc_int32_t decoded;
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)*text, -1, &decoded);
    *text += length > 0 ? length : 1;
    uint32_t code = length > 0 ? (uint32_t)decoded : 0xFFFD;
    if (code < ' ' || (code >= 0x7F && code < 0xA0))
        return ' ';
    return code == 0xFFFE || code == 0xFFFF ? 0xFFFD : code;
}

static size_t code_point_columns(uint32_t code) {
    return (size_t)utf8proc_charwidth((utf8proc_int32_t)code);
}

size_t text_columns(const char *text) {
    size_t columns = 0;
    while (*text)
        columns += code_point_columns(utf8_take_printable(&text));
    return columns;
}

const char *text_shortened(Arena *arena, const char *text, size_t columns) {
    size_t whole = text_columns(text), seen = 0;
    if (whole <= columns)
        return text;
    Text out = {0};
    bool cut = false;
    while (*text) {
        uint32_t code = utf8_take_printable(&text);
        bool in_tail = seen + (columns - 1) / 2 >= whole;
        seen += code_point_columns(code);
        if (seen <= columns / 2 || in_tail) {
            text_add_code_point(&out, code);
        } else if (!cut) {
            text_add(&out, "\u2026");
            cut = true;
        }
    }
    return text_finish(&out, arena);
}

static size_t word_length(const char *text) {
    size_t length = strcspn(text, " ");
    if (!string_starts_with(text + length, " ["))
        return length;
    size_t end = length + 2 + strspn(text + length + 2, "0123456789.,- ");
    return text[end] == ']' ? end + strcspn(text + end, " ") : length;
}

void text_add_wrapped(Text *out, const char *text, size_t width, const char *first,
                      const char *indent) {
    Arena arena SCOPED(arena_release) = {0};
    size_t used = text_columns(first);
    text_add(out, first);
    for (const char *at = text; *at; at += strspn(at, " ")) {
        size_t length = word_length(at);
        const char *word = arena_copy(&arena, at, length);
        if (at > text && used + 1 + text_columns(word) > width) {
            text_printf(out, "\n%s", indent);
            used = text_columns(indent);
        } else if (at > text) {
            text_add_char(out, ' ');
            used++;
        }
        text_add_one_line(out, word);
        used += text_columns(word);
        at += length;
    }
    text_add_char(out, '\n');
}

size_t text_lines(const Text *text) {
    size_t lines = 0;
    for (size_t i = 0; i < text->length; i++)
        lines += text->bytes[i] == '\n';
    return lines;
}
