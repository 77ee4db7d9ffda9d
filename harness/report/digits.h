/* Figures written for people, with no more digits than their intervals justify. */
#ifndef REPORT_DIGITS_H
#define REPORT_DIGITS_H

#include "analysis/estimate.h"
#include "base/number.h"

/* A rounded estimate. Both parts are empty if there is none. */
typedef struct {
    char value[48];    /* "15.08", "35.9 ms" */
    char interval[96]; /* "[14.97, 15.20]", rounded outwards; empty if it has none */
} Figure;

/* A ratio below 1 never reads as 1, nor does one whose whole interval is above 1. */
Figure figure_ratio(Estimate ratio);
Figure figure_seconds(Estimate seconds);
Figure figure_number(Estimate number);
/* A time in the unit that suits it, and anything else in `unit`, which may be empty. */
Figure figure_quantity(Estimate quantity, const char *unit);

/* "1.02" */
ShortText exponent_text(double exponent);
/* "4.2%", "87%"; empty for NAN. */
ShortText percent_text(double fraction);

#endif
