/* Threads and vectors, taking every step in floats. The kernel is common/tile_kernel.h. */
#include "common/team.h"
#include "mandelbrot/common/precision.h"
#include "mandelbrot/common/tiles.h"

static void run(struct kernel_result *result) {
    require_floats_to_resolve();
    tiles_run(ISA_SELECT(isa_chosen(), fill_float_tile), false, result);
}

const struct kernel_program kernel_program = {
    .summary = "The Mandelbrot set on threads and vectors in single precision, taking every step.",
    .options = {IMAGE_OPTIONS, THREAD_OPTIONS, ISA_OPTIONS},
    .run = run,
};
