/* The options that say which image to compute, and where it goes. */
#ifndef KERNELS_MANDELBROT_OPTIONS_H
#define KERNELS_MANDELBROT_OPTIONS_H

#include "mandelbrot/common/image.h"

#ifdef __cplusplus
extern "C" {
#endif

#define DEFAULT_REGION "-2.5,1,-1.25,1.25"

struct image_request {
    int width, height, iterations;
    struct region region;
    const char *output;  /* NULL, or a path that ends in .bin or .png */
    const char *preview; /* NULL, or a path that ends in .png */
};

/* IMAGE_OPTIONS fill `image_request`. */
extern const struct kernel_option IMAGE_OPTIONS[];
extern struct image_request image_request;

/* "xmin,xmax,ymin,ymax", each minimum below its maximum. */
struct region parse_region(const char *option, const char *text);

/* A path that ends in ".png". */
const char *parse_png_path(const char *option, const char *text);

#ifdef __cplusplus
}
#endif

#endif
