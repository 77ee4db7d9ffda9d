/* The vector kernel in floats. */
#define SINGLE_PRECISION
#include "mandelbrot/common/tile_kernel.h"

void ISA_NAME(fill_float_tile)(const struct image *image, struct window window, bool prune,
                               struct tile_scratch *scratch) {
    compute_tile(image, window, prune, scratch);
}
