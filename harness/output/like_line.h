/* Tells whether two lines come from one print statement: they have the same words, and differ only
 * in their numbers and in the scale of their units, as "step 1: 950ms" and "step 2: 1.2s" do. */
#pragma once

#include "base/pattern.h"

/* A line that a pattern matches. With `any_words` another's words may differ, as names of phases or
 * hosts do. A number without a unit then needs other columns beside its name to go by. */
typedef struct {
    const char *line; /* NULL is like no line */
    Match match;
    bool any_words;
} ModelLine;

/* Finds the counterpart of the model's number, if one of the first `groups` groups would catch it
 * when printed as that one is. Both lines end at a NUL or a line break. */
bool like_line_find(Matcher *matcher, size_t groups, const ModelLine *model, const char *line,
                    size_t length, Span *number);
