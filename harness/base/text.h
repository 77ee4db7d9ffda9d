/* A growing string, and helpers for text that users wrote. */
#pragma once

#include "base/memory.h"

#include <stdint.h>

/* Zeroed, it is empty. `bytes` is NULL or ends in a NUL that `length` does not count. */
typedef struct {
    char *bytes;
    size_t length, capacity;
} Text;

void text_add_bytes(Text *text, const char *bytes, size_t length);
void text_add(Text *text, const char *string);
void text_add_char(Text *text, char character);
/* Appends an item to a list, after the separator unless the text is empty so far. */
void text_add_item(Text *text, const char *separator, const char *item);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2);
const char *text_string(const Text *text) NEVER_NULL;
/* Shortens the text to `length` bytes and keeps its storage. */
void text_truncate(Text *text, size_t length);
void text_release(Text *text);
/* Moves the string into the arena and releases the text. */
char *text_finish(Text *text, Arena *arena) NEVER_NULL;

/* Length of the valid UTF-8 character at `bytes`, or 0 if there is none. */
size_t utf8_length(const char *bytes, size_t available);
void text_add_code_point(Text *text, uint32_t code_point);
/* Appends any bytes as valid UTF-8: NULs and broken sequences become U+FFFD. */
void text_add_valid_utf8(Text *text, const char *bytes, size_t length);
/* Likewise, and control characters become spaces, so the result is one harmless line. */
void text_add_one_line(Text *text, const char *string);
/* The same line in an arena, from at most `most` bytes of a string that need not end within them.
 */
const char *arena_one_line(Arena *arena, const char *string, size_t most) NEVER_NULL;
/* Appends `word` so that a POSIX shell reads it back as one literal word. */
void text_add_shell_word(Text *text, const char *word);
void text_add_base64(Text *text, const char *bytes, size_t length);

bool string_equal(const char *a, const char *b); /* NULL equals only NULL */
bool string_is_base64(const char *string);
bool string_starts_with(const char *string, const char *prefix);
bool string_ends_with(const char *string, const char *suffix);
/* Whether the string is one of the choices in "sh|python*|*FLAGS". A star at either end of a choice
 * stands for any text. */
bool string_matches(const char *string, const char *choices);
bool strings_match(const Strings *words, const char *choices); /* whether any of them is */
/* The item of a list of NAME=VALUE that sets this variable, or NULL. */
const char **variable_in(const Strings *variables, const char *name);

/* The "s" of a noun that follows this count. */
const char *plural(size_t count);
void strings_printf(Arena *arena, Strings *strings, const char *format, ...) PRINTF_LIKE(3);
const char *strings_joined(Arena *arena, const Strings *strings, const char *separator) NEVER_NULL;
/* "first, second", or just one of them if the other is empty. */
const char *comma_joined(Arena *arena, const char *first, const char *second) NEVER_NULL;
/* The help for a wrong `word`: the nearest of `names` if one is close, else all of them. */
const char *suggestion_for(Arena *arena, const char *word, const Strings *names) NEVER_NULL;
