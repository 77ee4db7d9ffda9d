/* Takes the answer that a checksum's pattern points at. What a pattern leaves out would go
 * unchecked, so every group of every match on the line counts, and a number counts whole. */
#pragma once

#include "output/search.h"

/* Appends the answer on the line that the search has just found, with spaces between its parts. */
void printed_answer_add(Text *answer, TextSearch *search);
/* Whether there is only "nan" or "inf" in it, which programs print alike for any failure. */
bool printed_answer_is_void(const char *answer);
