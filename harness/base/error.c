#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_format(Error *error, ErrorKind kind, const char *format, ...) {
    /* Through a copy, so that a caller may wrap the message that the error already holds. */
    Error next = {.kind = kind};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(next.message, sizeof next.message, format, arguments);
    va_end(arguments);
    *error = next;
}

void error_format_errno(Error *error, const char *format, ...) {
    const char *cause = strerror(errno);
    char place[sizeof error->message - 128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    error_format(error, ERROR_MACHINE, "%s: %s", place, cause);
}
