/* What is said of a history outside the report's page. */
#pragma once

#include "analysis/comparison.h"
#include "analysis/steps.h"
#include "report/section.h"

/* changes.csv: a row for each confirmed step. */
void history_write_csv(Text *out, const Analysis *analysis);
/* Sentences on the largest confirmed steps, on changed answers and on what was passed over. */
void history_add_findings(Arena *arena, Strings *findings, const Analysis *analysis);
/* Only those on changed answers. */
void history_add_warnings(Arena *arena, Strings *warnings, const Analysis *analysis);
/* The flags of a figure that rests on two revisions, and whether their answers differ. */
const char *history_flags(Arena *arena, unsigned flags, bool answers_differ);
/* Writes what `bisect` has found among these variants, or among all if there are none. It returns
 * the gravest state of their cases, and another answer counts as BISECT_WORSE. */
BisectState bisection_write(Text *out, const Analysis *analysis, const Strings *only,
                            double threshold, bool *was_compared);

/* The history's own files share these. */
uint32_t axes_beside_revision(const Sweep *sweep);
const AxisValue *result_revision(const Sweep *sweep, const CaseResult *result);
/* "between v1 and v2", or NULL if the later revision can be blamed. */
const char *history_span(Arena *arena, const Sweep *sweep, const CaseResult *before,
                         const CaseResult *after);
/* "takes 1.08× [1.06, 1.09] as long start to exit as at v1" */
const char *step_change_phrase(Arena *arena, const RevisionStep *step);
/* "has 5.00 in spills, against 0.00 at v1", for a change that has figures. */
const char *change_of_medians_phrase(Arena *arena, const Change *change);
/* Sentences to follow a step's ratio: on another answer, and as of step_doubt. */
const char *step_caveats(Arena *arena, const RevisionStep *step);
/* Any revision that does not work between a step's two sides may be its true cause. */
const char *step_doubt(Arena *arena, const RevisionStep *step);
void history_add_passed_over(Arena *arena, Strings *findings, const Lineages *lineages);
/* Whether commits that the sweep leaves out lie between the two, so that none can be blamed. */
bool history_skips_commits(const Sweep *sweep, const CaseResult *before, const CaseResult *after);
/* How many listed revisions lie between its sides, as they do not work. */
size_t step_passed_over(const RevisionStep *step);
/* Whether its later side alone can be the cause, as no commit between was skipped or broken. */
bool step_has_one_suspect(const RevisionStep *step);
/* Tells of the case that changed most from the first revision to the last, a loss before a gain.
 * It is NULL if none has a ratio. */
const char *history_ends_sentence(Arena *arena, const Analysis *analysis, bool only_if_changed);
/* Whether the chart moves some figure by as much as a step. */
bool history_has_drift(const Analysis *analysis, const Lineages *lineages);
/* The steps go from the largest. */
void history_add_charts(Section *section, const Analysis *analysis, const Lineages *lineages,
                        const RevisionSteps *steps);
