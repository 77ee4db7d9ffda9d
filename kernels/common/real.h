/* One source, two precisions. `real` is double, or float in a file that defines SINGLE_PRECISION
 * before its first #include. */
#ifndef KERNELS_COMMON_REAL_H
#define KERNELS_COMMON_REAL_H

#include <math.h>

#ifdef SINGLE_PRECISION
typedef float real;
#define real_fma fmaf
#else
typedef double real;
#define real_fma fma
#endif

#endif
