/* Reads a number from a line, and fails the test if another than the true one is read in silence.
 */
#pragma once

#include "output/printed_number.h"
#include "output/search.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

typedef enum { READ_RIGHT, READ_FLAGGED, READ_REFUSED, READ_KINDS } Outcome;

static inline Outcome read_line(const Pattern *pattern, const char *line, const char *unit,
                                double truth) {
    TextSearch search;
    Error error;
    PrintedNumber number;
    search_begin(&search, pattern, line);
    bool read =
        search_next(&search, true) &&
        printed_number_read(&(NumberSite){search.line.bytes, search.caught, pattern->text, unit,
                                          unit_is_time(unit), .may_be_negative = true},
                            &number, &error);
    assert_true(search_end(&search, &error));
    if (!read || number.ambiguous)
        return read ? READ_FLAGGED : READ_REFUSED;
    double value = factor_apply(number.factor, number.value);
    if (!(fabs(value - truth) <= 1e-12 * fabs(truth)))
        fail_msg("%s reads \"%s\" as %.15g %s, not %.15g", pattern->text, line, value, unit, truth);
    return READ_RIGHT;
}
