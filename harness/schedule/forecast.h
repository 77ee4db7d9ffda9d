/* What a case's samples, and those of related cases, say about how long it will take. */
#ifndef SCHEDULE_FORECAST_H
#define SCHEDULE_FORECAST_H

#include "schedule/plan.h"

void forecast_begin(Plan *plan);
void forecast_note_sample(Plan *plan, PlannedCase *planned, const Sample *sample);

/* The seconds that one sample can be told to need; 0 if nothing is known. It errs low. */
double forecast_at_least(const Plan *plan, const PlannedCase *planned);
/* For a case without samples, one at the same tuning that timed out on a strictly smaller problem;
 * or NULL.
 */
const PlannedCase *forecast_smaller_timeout(const Plan *plan, const PlannedCase *planned);

typedef struct {
    size_t done, remaining; /* samples */
    double seconds;         /* a best guess for the remaining samples that have one */
    size_t unknown;         /* those that have none */
} Outlook;

/* Over the selected cases. */
Outlook forecast_outlook(const Plan *plan);

#endif
