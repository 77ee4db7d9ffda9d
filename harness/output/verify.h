/* Holds one sample's answer, which is its checksum or its value, against another's. */
#pragma once

#include "model/sample.h"

typedef enum {
    VERIFIED_UNCHECKED,
    VERIFIED_BY_CHECKSUM,
    VERIFIED_BY_VALUE,
    VERIFIED_BY_PROGRAM, /* the program checks itself, and `expect` has seen that pass */
    VERIFIED_WRONG
} Verified;

/* One word, as summary.csv has it. */
const char *verified_name(Verified verified);

/* A sample, with the variant whose rules say how its answer is compared. */
typedef struct {
    const Variant *variant;
    const Sample *sample; /* may be NULL */
} Answer;

/* `reference` is the baseline's first good sample on the same problem, or NULL. For a wrong answer
 * `why` gains a line. */
Verified verify_sample(const Sweep *sweep, const Variant *variant, const Sample *sample,
                       const Sample *reference, Text *why);

/* Both samples must have a checksum. */
bool checksums_agree(const Sample *a, const Sample *b);
/* Whether an equal checksum shows that an answer is right. That of no bytes does not: two programs
 * that print nothing may both have done nothing. Nor does "nan". */
bool checksum_is_evidence(const Sample *sample);

/* Whether two answers to one problem differ, when neither is known to be the right one. */
bool answers_differ(Answer a, Answer b);
/* Whether `before` has an answer, and `after` has none to hold against it. */
bool answer_is_lost(Answer before, Answer after);
/* How they can be compared: by checksum, by value, or not at all. */
Verified answers_compared_by(Answer a, Answer b);
/* For two that differ, appends "checksum A differs from WHOSE B", or the like for values. */
void answers_describe(Text *why, Answer answer, const char *whose, Answer other);
/* The value that stands for an answer can be off by this much either way. */
double answer_margin(Answer answer);

/* Fails a good sample that lacks the answer by which its variant is to be verified. */
void verify_demand_answer(const Variant *variant, Sample *sample);
