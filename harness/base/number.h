/* Strict reading, and exact or friendly writing, of numbers and durations. The harness never calls
 * setlocale, so the decimal separator is always a point. */
#pragma once

#include <stdbool.h>

/* Returned by value, for use within one expression: printf("%s", number_text(x).string). */
typedef struct {
    char string[40];
} ShortText;

/* All of `text`, blanks around it aside, must be one finite decimal number. Fortran's D exponent
 * is read; "1,5", "nan", "inf" and "0x10" are refused. */
bool number_parse(const char *text, double *number);
/* The shortest text that reads back as the same double; whole numbers have no exponent. */
ShortText number_text(double number);
/* "5%" or "0.05". A bare number of 1 or more is refused, since it could mean either. */
bool fraction_parse(const char *text, double *fraction);
/* A number, a power such as "2^20", or a number with K, M, G or T, which are powers of 1024 and may
 * be followed by B or iB. */
bool size_parse(const char *text, double *size);
/* Seconds above zero, a sum of parts with units ("90s", "1h30m", "2d", "500ms"), or a clock's form
 * as Slurm takes it: "00:10:00", "1-12:00:00". */
bool duration_parse(const char *text, double *seconds);
/* Rounded for reading: "35 ms", "4.2 s", "3m 20s", "7h 05m". */
ShortText duration_text(double seconds);
