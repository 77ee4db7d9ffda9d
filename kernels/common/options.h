/* Reads a kernel program's command line into the variables that its tables of options name. */
#ifndef KERNELS_COMMON_OPTIONS_H
#define KERNELS_COMMON_OPTIONS_H

#include "kernel.h"

enum request { REQUEST_RUN, REQUEST_CHECK };

/* Exits after --help and on bad usage. */
enum request options_parse(int argc, char **argv, const struct kernel_program *program);

#endif
