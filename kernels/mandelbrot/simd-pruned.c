/* Threads and vectors, with the exact shortcuts. The kernel is common/tile.isa.c. */
#include "mandelbrot/common/tiles.h"

static void run(const struct kernel_options *options, struct kernel_result *result) {
    tiles_run(options, true, result);
}

const struct kernel_program kernel_program = {
    .summary = "The Mandelbrot set on threads and vectors, skipping steps that cannot matter.",
    .uses = USES_IMAGE | USES_THREADS | USES_ISA,
    .run = run,
};
