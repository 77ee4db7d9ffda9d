#include "report/characters.h"

#include <string.h>

uint32_t utf8_take(const char **text) {
    const unsigned char *bytes = (const unsigned char *)*text;
    size_t length = utf8_length(*text, strnlen(*text, 4));
    *text += length ? length : 1;
    if (length < 2)
        return length ? bytes[0] : 0xFFFD;
    uint32_t code = bytes[0] & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++)
        code = code << 6 | (bytes[i] & 0x3Fu);
    return code;
}

uint32_t utf8_take_printable(const char **text) {
    uint32_t code = utf8_take(text);
    if (code < ' ' || (code >= 0x7F && code < 0xA0))
        return ' ';
    return code == 0xFFFE || code == 0xFFFF ? 0xFFFD : code;
}

/* wcwidth would need a locale, so the common wide and combining ranges are named here. */
static size_t code_point_columns(uint32_t code) {
    static const uint32_t wide[][2] = {{0x1100, 0x115F},  {0x2E80, 0xA4CF}, {0xAC00, 0xD7A3},
                                       {0xF900, 0xFAFF},  {0xFF00, 0xFF60}, {0x1F300, 0x1FAFF},
                                       {0x20000, 0x3FFFD}};
    for (size_t i = 0; i < COUNT_OF(wide); i++)
        if (code >= wide[i][0] && code <= wide[i][1])
            return 2;
    return code < 0x300 || code > 0x36F;
}

size_t text_columns(const char *text) {
    size_t columns = 0;
    while (*text) {
        if ((unsigned char)*text < 0x80) {
            columns++, text++;
            continue;
        }
        columns += code_point_columns(utf8_take(&text));
    }
    return columns;
}

const char *text_shortened(Arena *arena, const char *text, size_t columns) {
    size_t whole = text_columns(text), seen = 0;
    if (whole <= columns)
        return text;
    Text out = {0};
    bool cut = false;
    while (*text) {
        uint32_t code = utf8_take(&text);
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
