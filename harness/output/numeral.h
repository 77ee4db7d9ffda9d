/* The ways in which programs print a number. Each scanner reads one way, from a first digit or
 * point, and knows nothing of patterns or signs. */
#ifndef OUTPUT_NUMERAL_H
#define OUTPUT_NUMERAL_H

#include <stdbool.h>

typedef struct {
    const char *start, *end;
    double value;    /* NAN if it is recognised, but cannot be read safely */
    double step;     /* what one in its last digit is worth */
    bool in_seconds; /* the form itself is a time, and both are in seconds */
    /* The character that joins its parts, where that could also separate two numbers; else 0. */
    char joint;
} Numeral;

typedef bool ScanNumeral(const char *at, Numeral *numeral);

ScanNumeral scan_plain;         /* 12.5, .5, 1e-3, and Fortran's 0.1D+02 and 0.12345-104 */
ScanNumeral scan_grouped;       /* 1,234,567.8, also with _ or ' */
ScanNumeral scan_decimal_comma; /* 1,9 and 1.234,5 */
ScanNumeral scan_hexadecimal;   /* 0x1.8p+3 */
ScanNumeral scan_clock;         /* 0:01.50 and 1:02:03 */
ScanNumeral scan_duration;      /* 1m2.3s and 2 min 30 s */

#endif
