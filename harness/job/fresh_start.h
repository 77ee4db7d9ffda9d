/* Carries out --fresh, for the record and for the cached builds. */
#ifndef JOB_FRESH_START_H
#define JOB_FRESH_START_H

#include "record/record.h"
#include "schedule/plan.h"

/* Supersedes all that the chosen variants have measured on this class of machine, if the choices
 * ask for that. Either way it tells the context which builds are from before the last such start.
 * Call it on an open record, before its samples are loaded. */
void fresh_start(Record *record, const PlanChoices *choices, CaseContext *context);

#endif
