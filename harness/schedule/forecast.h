/* What a case's samples, and those of its kin, say about how long it will take. */
#ifndef SCHEDULE_FORECAST_H
#define SCHEDULE_FORECAST_H

#include "schedule/plan.h"

void estimate_begin(Plan *plan);
void estimate_note_sample(Plan *plan, PlannedCase *planned, const Sample *sample);

/* The seconds that one sample can be told to need; 0 if nothing is known. It errs low. */
double estimate_at_least(const Plan *plan, const PlannedCase *planned);
/* For a case without samples, one of its kin that timed out on a strictly smaller problem; or NULL.
 */
const PlannedCase *estimate_smaller_timeout(const Plan *plan, const PlannedCase *planned);

typedef struct {
    size_t done, remaining; /* samples */
    double seconds;         /* a best guess for the remaining samples that have one */
    size_t unknown;         /* those that have none */
} Outlook;

/* Over the selected cases. */
Outlook estimate_outlook(const Plan *plan);

#endif
