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

static __global__ void mandelbrot_coordinates(struct image image, struct coordinates tables) {
    unsigned pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel < image.width)
        tables.x[pixel] = column_x(&image, pixel);
    if (pixel < image.height)
        tables.y[pixel] = row_y(&image, pixel);
}

static inline struct coordinates coordinates_allocate(const struct image *image) {
    size_t count = (size_t)image->width + image->height;
    real *values = (real *)gpu_allocate(count * sizeof(real), "the coordinates");
    return {values, values + image->width};
}

/* Queues the kernel that fills the tables. It is part of the timed work. */
static inline void coordinates_fill(struct image image, struct coordinates tables) {
    if (!tables.x)
        return;
    const unsigned threads = 128;
    unsigned blocks = (unsigned)divide_up(max(image.width, image.height), threads);
    mandelbrot_coordinates<<<blocks, threads>>>(image, tables);
}

#endif
