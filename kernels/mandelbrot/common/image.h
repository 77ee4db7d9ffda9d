/* An image of escape counts, and its files. */
#ifndef KERNELS_MANDELBROT_IMAGE_H
#define KERNELS_MANDELBROT_IMAGE_H

#include "kernel.h"

#ifdef __CUDACC__
#define HOST_AND_DEVICE static __host__ __device__ __forceinline__
#else
#define HOST_AND_DEVICE static inline
#endif

#ifdef __cplusplus
extern "C" {
#endif

struct region {
    double xmin, xmax, ymin, ymax;
};

struct image {
    int width, height, iterations;
    struct region region;
    bool wide;    /* counts are uint32_t, not uint16_t */
    void *counts; /* row by row, from ymin */
};

HOST_AND_DEVICE size_t image_pixels(const struct image *image) {
    return (size_t)image->width * (size_t)image->height;
}

HOST_AND_DEVICE size_t image_bytes(const struct image *image) {
    return image_pixels(image) * (image->wide ? sizeof(uint32_t) : sizeof(uint16_t));
}

HOST_AND_DEVICE size_t image_index(const struct image *image, int column, int row) {
    return (size_t)row * (size_t)image->width + (size_t)column;
}

HOST_AND_DEVICE uint32_t image_get(const struct image *image, int column, int row) {
    size_t index = image_index(image, column, row);
    return image->wide ? ((const uint32_t *)image->counts)[index]
                       : ((const uint16_t *)image->counts)[index];
}

HOST_AND_DEVICE void image_set(const struct image *image, int column, int row, int count) {
    size_t index = image_index(image, column, row);
    if (image->wide)
        ((uint32_t *)image->counts)[index] = (uint32_t)count;
    else
        ((uint16_t *)image->counts)[index] = (uint16_t)count;
}

/* Writes the .bin format. Exits on failure. */
void image_write_bin(const struct image *image, const char *path);

/* A .bin whose pages are an image's counts, so that filling the image writes the file. */
struct mapped_bin {
    const char *path;
    int file;
    struct image image;
};

/* Creates the file for an image like `shape`. False, which is no error, where the file cannot be
 * mapped or its room cannot be reserved: image_write_bin() then does the work or says why not. */
bool mapped_bin_create(struct mapped_bin *bin, const char *path, const struct image *shape);

/* Adds the header, without which a half-filled file would pass for an image. Exits on failure. */
void mapped_bin_finish(struct mapped_bin *bin);

/* Maps a .bin read-only for the rest of the process. The format holds no region, so that is left
 * zero. Exits if the file is not a whole .bin. */
struct image image_read_bin(const char *path);

/* A rectangle of pixels. */
struct window {
    int column, row, width, height;
};

/* Draws `window` as a PNG with ymax at the top, scaled to `long_side` pixels on its longer side.
 * Exits on failure. */
void image_write_png(const struct image *image, struct window window, int long_side,
                     const char *path);

#ifdef __cplusplus
}
#endif

#endif
