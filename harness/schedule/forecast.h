/* Forecasts how long a case's sample will take, from its own samples or those of related cases. */
#ifndef SCHEDULE_FORECAST_H
#define SCHEDULE_FORECAST_H

#include "schedule/plan.h"

typedef struct {
    const Plan *plan;
    struct CaseTimes *cases;    /* by case position */
    struct CaseGroup *variants; /* by variant position */
    Arena arena;
} Forecast;

/* Learns from the samples that the plan's cases have so far. */
void forecast_begin(Forecast *forecast, const Plan *plan);
void forecast_note_sample(Forecast *forecast, const Case *sweep_case, const Sample *sample);
void forecast_release(Forecast *forecast);

/* The seconds that one sample is sure to need, or 0 if nothing is known. It errs low. */
double forecast_at_least(const Forecast *forecast, const Case *sweep_case);
/* If the case has no samples, and one with the same tuning timed out on a strictly smaller problem,
 * this returns that one. Otherwise it returns NULL. */
const Case *forecast_smaller_timeout(const Forecast *forecast, const PlannedCase *planned);

typedef struct {
    size_t done, remaining; /* samples */
    double seconds;         /* a best guess for the remaining samples that have one */
    size_t unknown;         /* the remaining samples that have none */
} Outlook;

/* Sums over the selected cases. */
Outlook forecast_outlook(const Forecast *forecast);

#endif
