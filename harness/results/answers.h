/* Decides whose answers are right. The plan and the join both ask here, so they cannot disagree.
 *
 * Every sample that ended well is checked, whatever its role and even if it was discarded.
 * 1. It is held against the baseline's first answer.
 * 2. If that cannot be done, it is held against its own case's first answer.
 * 3. A case that the baseline could not vouch for is then held against the other cases on its
 *    problem. If they disagree, nothing says which is right, so it is in dispute and counts as
 *    wrong. A majority settles nothing, since cases that share code share its faults. */
#pragma once

#include "output/verify.h"
#include "record/record.h"

/* What a case's samples are held against. Either may be NULL. */
typedef struct {
    const Sample *baseline, *own;
} References;

typedef struct {
    Verified verified;
    bool one_sided;      /* the case or its baseline reports an answer that the other lacks */
    bool disputed;       /* it is wrong only in that another case disagrees with it */
    const Sample *wrong; /* the first sample that is wrong or in dispute, or NULL */
    const char *why;     /* about that sample */
    References references;
} AnswerVerdict;

/* `versions` and the result go by case position. A case without samples may have a NULL version.
 * `stale`, which may be NULL, says whose version is not current; such a case disputes no current
 * one. */
AnswerVerdict *answers_judge(const Sweep *sweep, const CaseVersion *const *versions,
                             const bool *stale, Arena *arena);

/* `baseline` is the version of the case's baseline, or NULL. */
References answer_references(const CaseVersion *own, const CaseVersion *baseline);
/* Takes the first two steps for one sample. For a wrong answer `why` gains a line. */
Verified answer_check(const Sweep *sweep, const Case *sweep_case, const Sample *sample,
                      References references, Text *why);
