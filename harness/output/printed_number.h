/* Reads the number that a pattern has caught. A pattern only points at a number: it may have left
 * out the sign, the exponent, leading digits or the minutes, so the line around it is read too. */
#pragma once

#include "base/pattern.h"
#include "model/unit.h"
#include "output/numeral.h"

typedef struct {
    const char *line; /* ends in a NUL */
    Span caught;
    const char *pattern; /* the text of the pattern, or "" */
    const char *unit;    /* what the config says that it is printed in, or "" */
    bool is_time;        /* that is a unit of time, so it may be printed as a clock */
    bool may_be_negative;
    double scale;           /* what the caller multiplies it by, or 0 if it has no scale */
    bool scale_may_convert; /* that may be there to convert from the unit that is printed */
} NumberSite;

typedef struct {
    double value;
    double step;    /* what one in its last digit is worth */
    Factor factor;  /* turns both into the site's unit */
    bool ambiguous; /* the line can be read in another way too */
    char unit[64];  /* the one that it is printed in, if the site has none to convert it to */
} PrintedNumber;

/* The error says what is wrong with the number, as in "is not a finite number". */
bool printed_number_read(const NumberSite *site, PrintedNumber *number, Error *error);
/* Where the whole of the first number that was caught stands, with its sign and without a unit. */
Span printed_number_extent(const NumberSite *site);

/* Finds the unit after a numeral, or else in a heading before it on its line. Multiplies the
 * number's factor, and may mark it as ambiguous. `*end` is where the numeral and its unit end. It
 * fails for a unit that does not convert to the site's. */
bool printed_unit_read(const NumberSite *site, const Numeral *numeral, PrintedNumber *number,
                       const char **end, Error *error);
