/* Whether single precision can draw the requested image. */
#ifndef KERNELS_MANDELBROT_PRECISION_H
#define KERNELS_MANDELBROT_PRECISION_H

#ifdef __cplusplus
extern "C" {
#endif

/* Exits with KERNEL_EXIT_CANNOT_RUN if neighbouring pixels could be the same point in floats. The
 * program would then solve another problem than the one that was asked for. */
void require_floats_to_resolve(void);

#ifdef __cplusplus
}
#endif

#endif
