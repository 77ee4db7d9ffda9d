/* What cases and values are called, wherever people read of them. Strings belong to the arena or
 * outlive it. */
#pragma once

#include "model/sweep.h"

typedef enum {
    VOICE_TYPED,  /* for a terminal, as --set takes them: "simd size=80x80 mode=fast threads=4" */
    VOICE_LISTED, /* for a table: "simd (size=80x80, mode=fast, threads=4)" */
    VOICE_SHORT,  /* where room is scarce: "simd (80², fast, threads=4)" */
    VOICE_SPOKEN  /* within a sentence: "simd at 80² on 4 threads with mode fast" */
} Voice;

/* The set of the swept axes that have several values. */
uint32_t axes_that_vary(const Sweep *sweep);

/* The value's text, or a revision's name in place of its hash. */
const char *value_text(Arena *arena, const Axis *axis, const AxisValue *value);
/* The same, or "1000²" for a square. */
const char *value_name(Arena *arena, const Axis *axis, const AxisValue *value);
/* The values on the axes in the set, in the voice's form without the variant; may be empty. */
const char *values_name(Arena *arena, const Sweep *sweep, const AxisValue *const *values,
                        uint32_t axes, Voice voice);
/* The variant, and the case's values on the axes in the set. */
const char *case_name(Arena *arena, const Sweep *sweep, const Case *sweep_case, uint32_t axes,
                      Voice voice);
/* Appends the case's typed name on one line, with the axes that vary. */
void case_describe(Text *text, const Sweep *sweep, const Case *sweep_case);
/* " at 12000² on node7", with the problem's axes that vary; empty if none does. */
const char *at_problem(Arena *arena, const Sweep *sweep, const Problem *problem);
