/* What reports say of a variant that is less precise than the baseline. */
#ifndef REPORT_WORDS_ANSWER_ERROR_H
#define REPORT_WORDS_ANSWER_ERROR_H

#include "analysis/summary.h"

/* "off by 0.0012%". It is NULL if the case is of full precision, or its error is not known. */
const char *answer_error_phrase(Arena *arena, const Summary *summary);

#endif
