/* The vector kernel in doubles. */
#include "mandelbrot/common/tile_kernel.h"

void ISA_NAME(fill_tile)(const struct image *image, struct window window, bool prune,
                         struct tile_scratch *scratch) {
    compute_tile(image, window, prune, scratch);
}
