/* Holds a sample's answer against the baseline's. */
#ifndef OUTPUT_VERIFY_H
#define OUTPUT_VERIFY_H

#include "results/dataset.h"

/* `reference` is the baseline's first good sample on the same problem, or NULL. For a wrong answer
 * `why` gains a line. */
Verified verify_sample(const Sweep *sweep, const Variant *variant, const Sample *sample,
                       const Sample *reference, Text *why);

/* Whether two good cases on one problem, perhaps of different sweeps, report different answers. */
bool answers_differ(const CaseResult *a, const CaseResult *b);

#endif
