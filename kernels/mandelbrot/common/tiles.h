/* The vector kernel behind the `simd` variants: threads take tiles of the image in turn. */
#ifndef KERNELS_MANDELBROT_TILES_H
#define KERNELS_MANDELBROT_TILES_H

#include "common/isa.h"
#include "mandelbrot/common/options.h"

/* The largest tile. Its unfinished orbits fit in a core's second-level cache. */
enum { TILE_WIDTH = 128, TILE_HEIGHT = 32, TILE_PIXELS = TILE_WIDTH * TILE_HEIGHT };

/* One thread's working memory: TILE_SCRATCH_BYTES, zeroed before its first use. */
struct tile_scratch;
#define TILE_SCRATCH_BYTES ((size_t)TILE_PIXELS * 128)

/* Computes the pixels of `window`. With `prune` it skips those known to be inside the set, and of
 * two rows that mirror each other it computes only the first and writes both. */
typedef void fill_tile_fn(const struct image *image, struct window window, bool prune,
                          struct tile_scratch *scratch);
ISA_DECLARE(fill_tile_fn, fill_tile);
ISA_DECLARE(fill_tile_fn, fill_float_tile);

/* A whole run of a tiled variant. */
void tiles_run(fill_tile_fn *fill_tile, bool prune, struct kernel_result *result);

#endif
