/* Forecasts how long a case's sample will take, from its own samples or those of related cases. */
#pragma once

#include "schedule/plan.h"

/* The work that is left may take longer than the forecast says, the more so under load. */
static const double FORECAST_MARGIN = 1.25;

/* How far the logarithm of a case's measure moves from one sample to the next. */
typedef struct {
    double steps, weight, weighted_sum;
} Jitter;

typedef struct {
    const Plan *plan;
    LIST(struct CaseTimes) cases; /* by case position */
    HashIndex families, tunings;
    struct CaseGroup *variants; /* by variant position */
    Jitter jitter;              /* of all cases */
    bool probed;                /* `plan --probe` has taught it */
    bool errs_low;              /* it rests on a process that was ended before it had finished */
    Arena arena;
} Forecast;

/* Learns from the samples that the plan's cases have so far. */
void forecast_begin(Forecast *forecast, const Plan *plan);
/* Takes in the case that has just joined the plan. */
void forecast_add_case(Forecast *forecast, const PlannedCase *planned);
void forecast_note_sample(Forecast *forecast, const Case *sweep_case, const Sample *sample);
/* Learns from a sample that was like the case's, but on a problem of another size. */
void forecast_note_size(Forecast *forecast, const Case *like, double size, const Sample *sample);
void forecast_release(Forecast *forecast);

/* The seconds that one sample is sure to need, or 0 if nothing is known. It errs low. */
double forecast_at_least(const Forecast *forecast, const Case *sweep_case);
/* The best guess at the seconds of one sample, or NAN. */
double forecast_guess(const Forecast *forecast, const Case *sweep_case);
/* The best guess at the standard deviation of the logarithm of its measure, or 0. */
double forecast_noise(const Forecast *forecast, const Case *sweep_case);
bool forecast_expects_timeout(const Forecast *forecast, const Case *sweep_case);
/* The best guess for a sample that is like the case's, but on a problem of another size. */
double forecast_guess_size(const Forecast *forecast, const Case *like, double size);
/* If the case has no samples, and one with the same tuning timed out on a strictly smaller problem,
 * this returns that one. Otherwise it returns NULL. */
const Case *forecast_smaller_timeout(const Forecast *forecast, const PlannedCase *planned);
/* The samples that the case can be expected to take yet: none if it will be skipped again. */
int forecast_samples(const Forecast *forecast, const PlannedCase *planned);
/* The best guess at the seconds of those samples, or NAN. */
double forecast_cost(const Forecast *forecast, const PlannedCase *planned);

typedef struct {
    size_t done, remaining; /* samples */
    double seconds;         /* a best guess for the remaining samples that have one */
    size_t unknown;         /* the remaining samples that have none */
    bool errs_low;
} Outlook;

/* Sums over the selected cases. */
Outlook forecast_outlook(const Forecast *forecast);
