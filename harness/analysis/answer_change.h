/* Where a case began to give another answer than at the first revision. No revision is wrong for
 * that, since each is held only against its own baseline. */
#pragma once

#include "analysis/steps.h"

/* All are NULL if the first and the last revision that work agree. */
typedef struct {
    /* `before` is the last that is known to agree with the first, and `after` the next known one.
     */
    const CaseResult *before, *after;
    const CaseResult *untried; /* halfway between them, or NULL if none is left */
} AnswerChange;

/* Whether both have been measured, on one class of machine, and disagree. So they do if the later
 * one has stopped printing its answer, since it may have left early and done no work. */
bool answer_changes(const CaseResult *before, const CaseResult *after);
/* Whether the case works, and gives another answer than it does at the first revision. */
bool answer_differs_from_first(const CaseResult *result);
AnswerChange lineage_answer_change(const Lineage *lineage);
