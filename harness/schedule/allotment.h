/* How many samples "precision" asks of each case. docs/method.md has the method. */
#pragma once

#include "schedule/forecast/forecast.h"

/* Sets each quota's `allotted`. Once the cases have those samples and a further call asks for no
 * more, neither does one in a later run. */
void allot_samples(Plan *plan, const Forecast *forecast);
