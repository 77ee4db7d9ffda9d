/* The plain loop, with the rows shared among threads by the chosen schedule. */
#include "common/team.h"
#include "mandelbrot/common/rows.h"
#include "mandelbrot/common/workload.h"

static void run(struct kernel_result *result) {
    double mark = kernel_clock();
    fill_row_fn *fill_row = ISA_SELECT(isa_widest(), fill_row);
    result->threads = team_start();
    struct image image = mandelbrot_allocate();
    team_touch(image.counts, image_bytes(&image));
    result->setup_s = kernel_lap(&mark);

#pragma omp parallel for schedule(runtime)
    for (int row = 0; row < image.height; row++)
        fill_row(&image, row);
    result->kernel_s = kernel_lap(&mark);

    mandelbrot_finish(&image, STEP_FLOPS_FOUR_INSTRUCTIONS, result);
}

const struct kernel_program kernel_program = {
    .summary = "The Mandelbrot set by the plain loop, with rows over OpenMP threads.",
    .options = {IMAGE_OPTIONS, THREAD_OPTIONS, SCHEDULE_OPTIONS},
    .run = run,
};
