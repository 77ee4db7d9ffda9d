/* The functions of text.h that need utf8proc. They have a file of their own so that the launcher,
 * which uses the rest, does not link that library. */
#include "base/text.h"

#include <ctype.h>
#include <string.h>
#include <utf8proc.h>

size_t utf8_length(const char *bytes, size_t available) {
    utf8proc_int32_t code;
    utf8proc_ssize_t length =
        utf8proc_iterate((const utf8proc_uint8_t *)bytes, (utf8proc_ssize_t)available, &code);
    return length < 0 ? 0 : (size_t)length;
}

void text_add_code_point(Text *text, uint32_t code_point) {
    utf8proc_uint8_t bytes[4];
    utf8proc_ssize_t length = utf8proc_encode_char((utf8proc_int32_t)code_point, bytes);
    text_add_bytes(text, (const char *)bytes, (size_t)length);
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

const char *arena_one_line(Arena *arena, const char *string, size_t most) {
    Text line = {0};
    text_add_one_line(&line, arena_copy(arena, string, strnlen(string, most)));
    return text_finish(&line, arena);
}
