/* Users' text, a character at a time. */
#ifndef REPORT_CHARACTERS_H
#define REPORT_CHARACTERS_H

#include "base/text.h"

/* Returns the next character and steps past it. A broken byte is U+FFFD. */
uint32_t utf8_take(const char **text);
/* Likewise; control characters become spaces, and what XML forbids becomes U+FFFD. */
uint32_t utf8_take_printable(const char **text);
/* How many terminal columns the text takes. */
size_t text_columns(const char *text);
/* Cuts the middle out of a longer text, since names often differ only at one end. */
const char *text_shortened(Arena *arena, const char *text, size_t columns);

#endif
