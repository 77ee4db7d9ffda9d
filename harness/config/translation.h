/* Turns an expression into the source of a Lua function, whose parameters are the values that the
 * expression names.
 *
 * This is what makes expressions safe. Only names, literals, operators and calls of the arithmetic
 * functions get through, so there is no way to write a loop or a function, or to reach a global. It
 * also catches what Lua would take in silence: a misspelt name, and a number used as a truth. */
#pragma once

#include "config/template.h"

enum { MAX_EXPRESSION_BYTES = 1000 };

typedef enum {
    PASS_VALUE, /* as a number, a boolean or text, whichever it spells */
    PASS_TEXT,  /* as text, because it is compared with text */
    PASS_TRUTH  /* as a boolean, which it has to be */
} Passing;

typedef struct {
    const char *name;
    bool is_variant; /* it is the variant's name, and not a placeholder */
    MetricId metric; /* the one that it names in place of a placeholder, or NO_METRIC */
    Placeholder placeholder;
    Passing passing;
} Parameter;

typedef struct {
    /* A chunk that takes the arithmetic functions and returns the function. */
    const char *source;
    /* The expression's tokens. Token i is on line i + 1, so Lua's errors can be traced to it. */
    Strings tokens;
    LIST(Parameter) parameters;
    bool joins_text; /* it has the operator .. */
} Translation;

/* `functions` names the chunk's arguments. With `of_sample` it may name metrics too. The error has
 * the cause alone. */
bool translate(Arena *arena, const Sweep *sweep, const char *text, bool of_sample,
               const Strings *functions, Translation *translation, Error *error);
