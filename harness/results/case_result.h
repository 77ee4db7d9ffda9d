/* Works out which samples give a case its figures, and its status and flags. */
#pragma once

#include "results/answers.h"
#include "results/dataset.h"

/* With a NULL version the case is pending. If any answer is wrong, the result gets a copy of its
 * samples in which those are marked. */
CaseResult case_result(const Sweep *sweep, const Case *sweep_case, const CaseVersion *version,
                       bool stale, const AnswerVerdict *verdict, Arena *arena);
/* The answer that stands for a case when it is compared with another. */
Answer result_answer(const CaseResult *result);
