/* Reads the number that a pattern has caught. A pattern only points at a number: it may have left
 * out the sign, the exponent, leading digits or the minutes, so the line around it is read too. */
#ifndef OUTPUT_PRINTED_NUMBER_H
#define OUTPUT_PRINTED_NUMBER_H

#include "base/pattern.h"
#include "model/metric.h"
#include "model/unit.h"

typedef struct {
    const char *line; /* ends in a NUL */
    Span caught;
    const char *pattern; /* the text of the pattern, or "" */
    bool is_time;        /* it may be printed as a clock or with a unit of time */
    bool may_be_negative;
    const char *unit; /* of a number that is no time, such as "MB/s"; or "" */
} NumberSite;

typedef struct {
    double value;
    double step;          /* what one in its last digit is worth */
    const TimeUnit *unit; /* printed with it, or NULL */
    bool ambiguous;       /* the line can be read in another way too */
} PrintedNumber;

/* The error says what is wrong with the number, as in "is not a finite number". */
bool printed_number_read(const NumberSite *site, PrintedNumber *number, Error *error);

#endif
