/* The plain loop over one row of the image. */
#ifndef KERNELS_MANDELBROT_ROWS_H
#define KERNELS_MANDELBROT_ROWS_H

#include "common/isa.h"
#include "mandelbrot/common/image.h"

/* Scalar in every copy. It is compiled for each instruction set so that fma() is one instruction
 * wherever the CPU has it: a library call would slow the baseline and flatter every speedup. */
typedef void fill_row_fn(const struct image *image, int row);
ISA_DECLARE(fill_row_fn, fill_row);

#endif
