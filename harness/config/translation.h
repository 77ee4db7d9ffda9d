/* Turns an expression into the source of a Lua function, whose parameters are the expression's
 * names and literals.
 *
 * This is what makes expressions safe. Only names, literals, operators and calls of the arithmetic
 * functions get through, so there is no way to write a loop or a function, or to reach a global. It
 * also catches what Lua would take in silence: a misspelt name, a chain of comparisons, and a
 * number used as a truth. */
#pragma once

#include "config/template.h"

enum { MAX_EXPRESSION_BYTES = 1000 };

typedef struct {
    enum { PARAMETER_AXIS, PARAMETER_VARIANT, PARAMETER_METRIC, PARAMETER_LITERAL } kind;
    const char *name; /* as the expression spells it */
    Placeholder placeholder;
    bool is_pair;
    MetricId metric;
    Scalar literal;
} Parameter;

typedef struct {
    /* A chunk that takes the check on truths and the arithmetic functions, and returns the
     * function. */
    const char *source;
    /* The expression's tokens. Token i is on line i + 1, so Lua's errors can be traced to it. */
    Strings tokens;
    LIST(Parameter) parameters;
} Translation;

/* `functions` names the arithmetic ones. With `of_sample` it may name metrics too. The error has
 * the cause alone. */
bool translate(Arena *arena, const Sweep *sweep, const char *text, bool of_sample,
               const Strings *functions, Translation *translation, Error *error);
