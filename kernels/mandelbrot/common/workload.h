/* What every Mandelbrot variant does before and after its kernel. */
#ifndef KERNELS_MANDELBROT_WORKLOAD_H
#define KERNELS_MANDELBROT_WORKLOAD_H

#include "mandelbrot/common/options.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Two flops for each FP64 instruction in a step, as the peak programs count an FMA, so that
 * flops over the limit is the share of the FP64 units' time spent on steps. */
enum step_flops {
    STEP_FLOPS_NONE = 0, /* the variant skips steps, so a rate would mislead */
    STEP_FLOPS_THREE_INSTRUCTIONS = 6,
    STEP_FLOPS_FOUR_INSTRUCTIONS = 8,
};

/* The image that the options ask for, with its pages untouched. */
struct image mandelbrot_allocate(void);

/* Writes --preview and completes the result. */
void mandelbrot_describe(const struct image *image, enum step_flops step_flops,
                         struct kernel_result *result);

/* Writes --output, does mandelbrot_describe() and frees the image. */
void mandelbrot_finish(struct image *image, enum step_flops step_flops,
                       struct kernel_result *result);

#ifdef __cplusplus
}
#endif

#endif
