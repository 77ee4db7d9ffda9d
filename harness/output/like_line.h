/* Tells whether two lines come from one print statement: they have the same words, and differ only
 * in their numbers and in the scale of their units, as "step 1: 950ms" and "step 2: 1.2s" do. */
#pragma once

#include "base/pattern.h"

/* `caught` is a part of a number in `model`. If the lines are alike, `*in_model` and `*in_line` are
 * where that number and its counterpart stand, each with its sign and any unit that differs. With
 * `any_words` the words may differ too, as names of phases or hosts do. A number without a unit
 * needs more to go by: the same words, or other columns beside its name. Both lines end at a NUL or
 * a line break. */
bool like_line_find(const char *model, Span caught, const char *line, bool any_words,
                    Span *in_model, Span *in_line);
