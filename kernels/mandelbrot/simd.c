/* Threads and vectors, taking every step. The kernel is common/tile.isa.c. */
#include "mandelbrot/common/tiles.h"

static void run(const struct kernel_options *options, struct kernel_result *result) {
    tiles_run(options, false, result);
}

const struct kernel_program kernel_program = {
    .summary = "The Mandelbrot set on threads and vectors, taking every step.",
    .uses = USES_IMAGE | USES_THREADS | USES_ISA,
    .run = run,
};
