/* The clock and the messages of kernel.h, apart from the driver so that tools can link them. */
#include "kernel.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

double kernel_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double kernel_lap(double *mark) {
    double start = *mark;
    *mark = kernel_clock();
    return *mark - start;
}

const char *kernel_name(void) {
    return program_invocation_short_name;
}

__attribute__((format(printf, 1, 0))) static void print_message(const char *format,
                                                                va_list values) {
    fprintf(stderr, "%s: ", kernel_name());
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
}

void kernel_note(const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_message(format, values);
    va_end(values);
}

void kernel_fail(enum kernel_exit status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_message(format, values);
    va_end(values);
    exit((int)status);
}
