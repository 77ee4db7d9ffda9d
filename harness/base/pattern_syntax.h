/* Rewrites a user's pattern for PCRE2. Patterns are written as in Perl or Python, but stored
 * configs hold POSIX ones, so the few POSIX and GNU forms that PCRE2 reads differently are
 * translated. */
#ifndef BASE_PATTERN_SYNTAX_H
#define BASE_PATTERN_SYNTAX_H

#include "base/text.h"

/* Whether it has none of Perl's additions: \d, back-references, (?...) and lazy repeats. */
bool pattern_is_plain_posix(const char *text);
bool pattern_mentions_line_break(const char *text);
/* The first {name} that is neither escaped nor within [ ], with its length; or NULL. */
const char *pattern_find_placeholder(const char *text, size_t *length);
/* Appends a pattern that matches exactly `literal`. */
void pattern_add_literal(Text *pattern, const char *literal);
/* With `as_posix`, a backslash within [ ] is itself, and so is a ) that closes nothing. */
const char *pattern_translate(Arena *arena, const char *text, bool as_posix);

#endif
