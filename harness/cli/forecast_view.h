/* A forecast in words, for `plan` and `status`. */
#ifndef CLI_FORECAST_VIEW_H
#define CLI_FORECAST_VIEW_H

#include "schedule/forecast/forecast.h"

/* Appends the samples done and to go, and the time that they may take. */
void forecast_add_outlook(Text *text, const Forecast *forecast);
/* Lists the few cases that will take longest. */
void forecast_add_costliest(Text *text, const Forecast *forecast);
/* Says what a run would and would not reach in `seconds`. `budget` names that time, as in "A budget
 * of 8h", and begins a sentence. */
void forecast_add_reach(Text *text, const Forecast *forecast, const char *budget, double seconds,
                        bool verbose);

#endif
