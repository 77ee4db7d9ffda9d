/* A function that can fail returns false and fills an Error that says where and why. */
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* The values are the exit statuses. */
typedef enum { ERROR_USAGE = 2, ERROR_MACHINE = 3 } ErrorKind;

typedef struct {
    ErrorKind kind;
    char message[1024];
} Error;

void error_format(Error *error, ErrorKind kind, const char *format, ...) PRINTF_LIKE(3);
void error_format_errno(Error *error, const char *format, ...) PRINTF_LIKE(2);

/* Each is false, for `return error_usage(...)`. They are macros so that analysers can see that. */
#define error_usage(error, ...) (error_format(error, ERROR_USAGE, __VA_ARGS__), false)
#define error_machine(error, ...) (error_format(error, ERROR_MACHINE, __VA_ARGS__), false)
/* A machine error with ": " and the text of errno appended. */
#define error_errno(error, ...) (error_format_errno(error, __VA_ARGS__), false)
