/* Numbers written for people, with no more digits than their intervals justify: four at most, and
 * three without an interval. */
#pragma once

#include "analysis/estimate.h"
#include "base/number.h"

/* A rounded estimate. Both parts are empty if there is none. */
typedef struct {
    char value[64];    /* "15.08", "35.9 ms" */
    char interval[96]; /* "[14.97, 15.20]", rounded outwards; empty if it has none */
} Rounded;

typedef struct {
    const char *name;
    double factor; /* from the unit in which values are kept */
} Unit;

/* The largest of s, ms, µs and ns in which the time is at least 1. */
Unit unit_for_seconds(double seconds);

/* A ratio below 1 never reads as 1. One whose whole interval is above 1 gets up to four digits to
 * show that. */
Rounded rounded_ratio(Estimate ratio);
Rounded rounded_seconds(Estimate seconds);
Rounded rounded_number(Estimate number);
/* A time in the unit that suits it, and anything else in `unit`, which may be empty. */
Rounded rounded_quantity(Estimate quantity, const char *unit);

/* "1.02" */
ShortText exponent_text(double exponent);
/* "4.2%", "87%"; empty for NAN. */
ShortText percent_text(double fraction);
