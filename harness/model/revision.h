/* A revision of the user's repository is a value of the axis with AXIS_IS_REVISION. Its text is a
 * commit's full hash or WORKING_TREE, and its name and subject are linked to it. */
#pragma once

#include "model/sweep.h"

#define WORKING_TREE "."

/* The name and the subject may be NULL. */
AxisValue revision_value(Arena *arena, const char *commit, const char *name, const char *subject,
                         bool follows_gap);
/* As the user gave it, such as "main"; otherwise the start of its hash, or "working tree". */
const char *revision_name(Arena *arena, const AxisValue *revision) NEVER_NULL;
/* Empty for the working tree, and for a commit that the config does not list. */
const char *revision_subject(const AxisValue *revision) NEVER_NULL;
/* Whether its parent is another commit than the revision before it. */
bool revision_follows_gap(const AxisValue *revision);

/* The position of the axis, or -1. */
int sweep_revision_axis(const Sweep *sweep);
/* Those of the config, in its order, whether or not they have cases. */
GivenValues sweep_revisions(const Sweep *sweep);
/* Whether the case is of neither the first nor the last revision. If it is broken it stays so, and
 * is passed over: it must not be built again, nor fail the run, every night. */
bool case_is_within_history(const Sweep *sweep, const Case *sweep_case);
/* NULL if the case's variant does not depend on the revision. */
const AxisValue *case_revision(const Sweep *sweep, const Case *sweep_case);
