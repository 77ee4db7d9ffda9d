/* Makes templates of text as it was typed at a shell, where most braces are the program's own, as
 * in awk '{print $1}'. */
#pragma once

#include "base/text.h"

/* The length of the placeholder at `at` if it is one of `names`, or a linked value of one; else 0.
 * ${name} is the shell's. */
size_t typed_placeholder_length(const char *text, const char *at, Strings names);
/* Doubles every brace but those of such placeholders. */
const char *typed_as_template(Arena *arena, const char *text, Strings names) NEVER_NULL;
/* The names that the text has in the form of a placeholder. */
Strings typed_names(Arena *arena, const char *text);
