/* Cases of two configs can have the same names and values, and still not mean the same. */
#pragma once

#include "config/template.h"

/* A linked or derived value of a problem. One that is another number makes another problem, but
 * other text may only be another path. */
typedef struct {
    const char *name;
    Scalar mine, theirs;
} ValueDifference;

typedef LIST(ValueDifference) ValueDifferences;

/* Each scope has a sweep and a case. A number that differs ends the list. */
ValueDifferences problem_differences(Arena *arena, const Scope *mine, const Scope *theirs);
bool is_other_problem(const ValueDifferences *differences);

typedef enum {
    READ_ALIKE,
    READ_ELSEWHERE, /* by another pattern or unit, as befits a program that prints otherwise */
    READ_OTHERWISE  /* by another formula, scale, match or observer, so another quantity */
} ReadingDifference;

/* How the two cases come by the metric of this name. */
ReadingDifference reading_difference(const Scope *mine, const Scope *theirs, const char *metric);
