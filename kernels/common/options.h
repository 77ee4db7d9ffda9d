/* The command line that all kernel programs share. */
#ifndef KERNELS_COMMON_OPTIONS_H
#define KERNELS_COMMON_OPTIONS_H

#include "kernel.h"

#define DEFAULT_REGION "-2.5,1,-1.25,1.25"

/* Exits after --help and on bad usage. An option that `program` does not use is ignored with a
 * note, so that one script can drive every variant. */
struct kernel_options options_parse(int argc, char **argv, const struct kernel_program *program);

#endif
