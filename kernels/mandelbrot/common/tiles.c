#include "mandelbrot/common/tiles.h"

#include "common/memory.h"
#include "common/team.h"
#include "mandelbrot/common/workload.h"

#include <omp.h>

/* With fewer tiles than this a thread, the last ones leave the rest of the team idle. */
#define TILES_PER_THREAD 64

static int smaller(int a, int b) {
    return a < b ? a : b;
}

static size_t tiles_along(int pixels, int tile_side) {
    return ((size_t)pixels + (size_t)tile_side - 1) / (size_t)tile_side;
}

/* Tall tiles keep the vector lanes full; short ones keep the threads busy. */
static int choose_tile_height(const struct image *image, int threads) {
    size_t across = tiles_along(image->width, TILE_WIDTH);
    size_t wanted = (size_t)threads * TILES_PER_THREAD;
    int height = TILE_HEIGHT;
    while (height > 1 && across * tiles_along(image->height, height) < wanted)
        height /= 2;
    return height;
}

static void fill_image(const struct image *image, fill_tile_fn *fill_tile, bool prune, int threads,
                       char *scratch) {
    int height = choose_tile_height(image, threads);
    size_t across = tiles_along(image->width, TILE_WIDTH);
    size_t tiles = across * tiles_along(image->height, height);

#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (size_t tile = 0; tile < tiles; tile++) {
        /* Column by column: threads on neighbouring tiles of a row would share cache lines. */
        size_t down = tiles / across;
        int column = (int)(tile / down) * TILE_WIDTH;
        int row = (int)(tile % down) * height;
        struct window window = {column, row, smaller(TILE_WIDTH, image->width - column),
                                smaller(height, image->height - row)};
        void *own = scratch + (size_t)omp_get_thread_num() * TILE_SCRATCH_BYTES;
        fill_tile(image, window, prune, own);
    }
}

void tiles_run(fill_tile_fn *fill_tile, bool prune, struct kernel_result *result) {
    double mark = kernel_clock();
    result->threads = team_start();
    struct image image = mandelbrot_allocate();
    size_t scratch_bytes = (size_t)result->threads * TILE_SCRATCH_BYTES;
    char *scratch = memory_map(scratch_bytes, "the threads' tiles");
    team_touch(image.counts, image_bytes(&image));
    team_touch(scratch, scratch_bytes);
    result->setup_s = kernel_lap(&mark);

    fill_image(&image, fill_tile, prune, result->threads, scratch);
    result->kernel_s = kernel_lap(&mark);

    memory_unmap(scratch, scratch_bytes);
    mandelbrot_finish(&image, prune ? STEP_FLOPS_NONE : STEP_FLOPS_FOUR_INSTRUCTIONS, result);
}
