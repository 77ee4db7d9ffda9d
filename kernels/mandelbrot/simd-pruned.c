/* Threads and vectors, with the exact shortcuts. The kernel is common/tile_kernel.h. */
#include "common/team.h"
#include "mandelbrot/common/tiles.h"

static void run(struct kernel_result *result) {
    tiles_run(ISA_SELECT(isa_chosen(), fill_tile), true, result);
}

const struct kernel_program kernel_program = {
    .summary = "The Mandelbrot set on threads and vectors, skipping steps that cannot matter.",
    .options = {IMAGE_OPTIONS, THREAD_OPTIONS, ISA_OPTIONS},
    .run = run,
};
