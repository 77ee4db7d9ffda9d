/* The baseline: the plain loop on one thread. */
#include "common/memory.h"
#include "mandelbrot/common/rows.h"
#include "mandelbrot/common/workload.h"

static void run(struct kernel_result *result) {
    double mark = kernel_clock();
    fill_row_fn *fill_row = ISA_SELECT(isa_widest(), fill_row);
    struct image image = mandelbrot_allocate();
    memory_touch(image.counts, image_bytes(&image));
    result->threads = 1;
    result->setup_s = kernel_lap(&mark);

    for (int row = 0; row < image.height; row++)
        fill_row(&image, row);
    result->kernel_s = kernel_lap(&mark);

    mandelbrot_finish(&image, STEP_FLOPS_FOUR_INSTRUCTIONS, result);
}

const struct kernel_program kernel_program = {
    .summary = "The Mandelbrot set by the plain loop, on one thread.",
    .options = {IMAGE_OPTIONS},
    .run = run,
};
