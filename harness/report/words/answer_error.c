#include "report/words/answer_error.h"

#include "analysis/answer_error.h"

const char *answer_error_phrase(Arena *arena, const Summary *summary) {
    double percent = 100 * summary_answer_error(summary);
    if (!summary->sweep_case->variant->less_precise || !isfinite(percent))
        return NULL;
    /* Two significant digits, without an exponent. */
    int decimals = percent > 0 ? (int)fmax(0, 1 - floor(log10(percent))) : 0;
    return arena_printf(arena, "off by %.*f%%", decimals, percent);
}
