/* The ways in which programs print a number. */
#pragma once

#include <ctype.h>
#include <stdbool.h>

/* The joint of "2 s and 150 ms", which may be one time or a list of two. */
enum { JOINT_AND = '&' };

typedef struct {
    const char *start, *end;
    double value;    /* NAN if it is recognised, but cannot be read safely */
    double step;     /* what one in its last digit is worth */
    bool in_seconds; /* the form itself is a time, and both are in seconds */
    /* The character that joins its parts, where that could also separate two numbers; else 0. */
    char joint;
} Numeral;

/* Reads one way of printing a number, from a first digit or point, without regard to signs. */
typedef bool ScanNumeral(const char *at, Numeral *numeral);

/* Reads 12.5, .5, 1e-3, and Fortran's 0.1D+02 and 0.12345-104. */
ScanNumeral scan_plain;
/* Reads 1 234.5 with plain blanks, which more often part two columns. It is not among these: */
ScanNumeral scan_with_blanks;
/* The forms that can hold a plain numeral, in the order to try them. The list ends with NULL. */
extern ScanNumeral *const longer_forms[];

const char *skip_spaces(const char *at);

static inline bool is_digit(char character) {
    return isdigit((unsigned char)character);
}
