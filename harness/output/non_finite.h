/* Finds a nan or inf that stands where one of a pattern's first `groups` groups wants digits. */
#pragma once

#include "base/pattern.h"

/* Looks at the words of one `line` of the text that the pattern is matched against. */
bool non_finite_find(Matcher *matcher, size_t groups, const char *text, size_t length, Span line,
                     Span *word);
/* The same for the whole lines in a part of the text, each with those around it. */
bool non_finite_find_across_lines(Matcher *matcher, size_t groups, const char *text, Span part,
                                  Span *word);
