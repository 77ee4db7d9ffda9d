/* Tables of the pixels' coordinates on the GPU. A coordinate takes a division in doubles, which
 * costs more than all the steps of most pixels, so a table works each out only once. Filling the
 * tables takes a launch, which a short run does not earn back; it goes without them. */
#ifndef KERNELS_MANDELBROT_COORDINATES_CUH
#define KERNELS_MANDELBROT_COORDINATES_CUH

#include "common/gpu.cuh"
#include "mandelbrot/common/orbit.h"

/* Both are NULL if there are no tables. */
struct coordinates {
    real *x; /* of each column */
    real *y; /* of each row */
};

DEVICE real x_of(const struct image *image, struct coordinates tables, unsigned column) {
    return tables.x ? tables.x[column] : column_x(image, column);
}

DEVICE real y_of(const struct image *image, struct coordinates tables, unsigned row) {
    return tables.y ? tables.y[row] : row_y(image, row);
}

static __global__ void mandelbrot_coordinates(struct image image, struct coordinates tables,
                                              unsigned *counters, unsigned counter_count) {
    unsigned pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel < image.width)
        tables.x[pixel] = column_x(&image, pixel);
    if (pixel < image.height)
        tables.y[pixel] = row_y(&image, pixel);
    if (pixel < counter_count)
        counters[pixel] = 0;
}

static inline struct coordinates coordinates_allocate(const struct image *image) {
    size_t count = (size_t)image->width + image->height;
    real *values = (real *)gpu_allocate(count * sizeof(real), "the coordinates");
    return {values, values + image->width};
}

/* Queues the kernel that fills the tables. It is part of the timed work. It also zeroes any
 * counters that the next kernel needs, which saves a launch. */
static inline void coordinates_fill(struct image image, struct coordinates tables,
                                    unsigned *counters = NULL, unsigned counter_count = 0) {
    if (!tables.x)
        return;
    const unsigned threads = 128;
    unsigned entries = max((unsigned)max(image.width, image.height), counter_count);
    mandelbrot_coordinates<<<(unsigned)divide_up(entries, threads), threads>>>(
        image, tables, counters, counter_count);
}

#endif
