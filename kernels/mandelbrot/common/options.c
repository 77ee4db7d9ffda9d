#include "mandelbrot/common/options.h"

#include "common/parse.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

/* This is far beyond any useful view, and small enough that pixel coordinates cannot overflow. */
#define MAX_COORDINATE 1e100

struct image_request image_request;

struct region parse_region(const char *option, const char *text) {
    double bounds[4];
    const char *cursor = text;
    for (int i = 0; i < 4; i++) {
        char *end = NULL;
        bounds[i] = strtod(cursor, &end);
        if (end == cursor || *end != (i < 3 ? ',' : '\0'))
            parse_reject(option, text, "four numbers, xmin,xmax,ymin,ymax");
        if (!(fabs(bounds[i]) <= MAX_COORDINATE))
            parse_reject(option, text, "numbers between -1e100 and 1e100");
        cursor = end + 1;
    }
    if (bounds[0] >= bounds[1] || bounds[2] >= bounds[3])
        parse_reject(option, text, "xmin below xmax and ymin below ymax");
    return (struct region){bounds[0], bounds[1], bounds[2], bounds[3]};
}

const char *parse_png_path(const char *option, const char *text) {
    if (!has_suffix(text, ".png"))
        parse_reject(option, text, "a file name that ends in .png");
    return text;
}

static void set_resolution(const char *name, const char *text) {
    struct extent pixels = parse_extent(name, text);
    image_request.width = pixels.x;
    image_request.height = pixels.y > 0 ? pixels.y : pixels.x;
}

static void set_both_sides(const char *name, const char *text) {
    image_request.width = image_request.height = (int)parse_count(name, text, INT_MAX);
}

static void set_region(const char *name, const char *text) {
    image_request.region = parse_region(name, text);
}

static void set_output(const char *name, const char *text) {
    if (!has_suffix(text, ".bin") && !has_suffix(text, ".png"))
        parse_reject(name, text, "a file name that ends in .bin or .png");
    image_request.output = text;
}

static void set_preview(const char *name, const char *text) {
    image_request.preview = parse_png_path(name, text);
}

const struct kernel_option IMAGE_OPTIONS[] = {
    {.name = "--resolution",
     .parse = set_resolution,
     .placeholder = "WxH",
     .fallback = "1000",
     .help = "pixels; N means NxN"},
    {.name = "--iterations",
     .count = &image_request.iterations,
     .fallback = "1000",
     .help = "most steps for a pixel"},
    {.name = "--region",
     .parse = set_region,
     .placeholder = "BOUNDS",
     .fallback = DEFAULT_REGION,
     .help = "xmin,xmax,ymin,ymax"},
    {.name = "--output",
     .parse = set_output,
     .placeholder = "FILE",
     .help = "write a .bin or a .png"},
    {.name = "--preview",
     .parse = set_preview,
     .placeholder = "FILE",
     .help = "write a small .png"},
    {.name = "WIDTH", .parse = set_both_sides},
    {.name = "HEIGHT", .count = &image_request.height},
    {.name = "ITERATIONS", .count = &image_request.iterations},
    {0},
};
