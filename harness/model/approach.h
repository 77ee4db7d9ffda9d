/* A variant that does less than the baseline is no rival to those that do as much. Reports
 * therefore rank variants only against others of the same approach, and list them in this order. */
#ifndef MODEL_APPROACH_H
#define MODEL_APPROACH_H

#include "model/variant.h"

typedef enum { APPROACH_FULL, APPROACH_SKIPS_WORK, APPROACH_LESS_PRECISE, APPROACH_COUNT } Approach;

static inline Approach variant_approach(const Variant *variant) {
    if (variant->less_precise)
        return APPROACH_LESS_PRECISE;
    return variant->skips_work ? APPROACH_SKIPS_WORK : APPROACH_FULL;
}

/* The words that mark such a variant in tables and charts. They are NULL for APPROACH_FULL. */
static inline const char *approach_remark(Approach approach) {
    static const char *const remarks[APPROACH_COUNT] = {NULL, "skips work", "less precise"};
    return remarks[approach];
}

#endif
