/* Holds one sample's answer, which is its checksum or its value, against another's. */
#ifndef OUTPUT_VERIFY_H
#define OUTPUT_VERIFY_H

#include "model/sample.h"

typedef enum {
    VERIFIED_UNCHECKED,
    VERIFIED_BY_CHECKSUM,
    VERIFIED_BY_VALUE,
    VERIFIED_WRONG
} Verified;

/* A sample, with the variant whose rules say how its answer is compared. */
typedef struct {
    const Variant *variant;
    const Sample *sample; /* may be NULL */
} Answer;

/* `reference` is the baseline's first good sample on the same problem, or NULL. For a wrong answer
 * `why` gains a line. */
Verified verify_sample(const Sweep *sweep, const Variant *variant, const Sample *sample,
                       const Sample *reference, Text *why);

/* Whether two answers to one problem differ, when neither is known to be the right one. */
bool answers_differ(Answer a, Answer b);

#endif
