/* Checks the answers of a dataset's cases. */
#ifndef RESULTS_ANSWERS_H
#define RESULTS_ANSWERS_H

#include "results/dataset.h"

/* Holds every sample of the case against `reference`, which may be NULL. If any is wrong, the
 * result gets a copy of its samples in which those are marked. */
void result_check_answers(Dataset *dataset, CaseResult *result, const Sample *reference);

/* The answer that stands for a case when it is compared with another. */
Answer result_answer(const CaseResult *result);

#endif
