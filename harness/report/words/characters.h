/* Users' text, a character at a time. */
#pragma once

#include "base/text.h"

/* Returns the next character and steps past it. A control character becomes a space, and a broken
 * byte or what XML forbids becomes U+FFFD. */
uint32_t utf8_take_printable(const char **text);
/* How many terminal columns the text takes. */
size_t text_columns(const char *text);
/* Cuts the middle out of a longer text, since names often differ only at one end. */
const char *text_shortened(Arena *arena, const char *text, size_t columns);

/* Appends whole lines of at most `width` columns, broken between words. The first begins with
 * `first` and the others with `indent`. An interval stays with its figure. */
void text_add_wrapped(Text *out, const char *text, size_t width, const char *first,
                      const char *indent);
size_t text_lines(const Text *text);
