/* Counts as a picture: black inside the set, and a gradient over the logarithm of the count. */
#include "common/memory.h"
#include "mandelbrot/common/image.h"

#include <errno.h>
#include <math.h>
#include <png.h>
#include <stdio.h>
#include <string.h>

enum { INSIDE = 0, COLOURS = 128, CHANNELS = 3, STOPS = 6 };

static const uint8_t GRADIENT[STOPS][CHANNELS] = {
    {10, 16, 58}, {28, 92, 178}, {150, 220, 240}, {255, 238, 170}, {240, 140, 30}, {130, 30, 50},
};

static void fill_palette(uint8_t palette[COLOURS][CHANNELS]) {
    memset(palette[INSIDE], 0, CHANNELS);
    for (int colour = 1; colour < COLOURS; colour++) {
        double position = (double)(colour - 1) / (COLOURS - 1) * (STOPS - 1);
        int stop = (int)position;
        for (int channel = 0; channel < CHANNELS; channel++) {
            int from = GRADIENT[stop][channel];
            int to = GRADIENT[stop + 1][channel];
            palette[colour][channel] = (uint8_t)(from + (to - from) * (position - stop));
        }
    }
}

static uint8_t colour_of(const struct image *image, uint32_t count) {
    uint32_t limit = image->wide ? (uint32_t)image->iterations : (uint16_t)image->iterations;
    if (count == limit || count >= (uint32_t)image->iterations)
        return INSIDE;
    if (count <= 1)
        return 1;
    return (uint8_t)(1 + (COLOURS - 2) * log(count) / log(image->iterations));
}

/* The source pixel under the centre of pixel `index` of `scaled`. */
static int nearest(uint32_t index, uint32_t scaled, int source) {
    return (int)((2 * (uint64_t)index + 1) * (uint64_t)source / (2 * (uint64_t)scaled));
}

static void paint(const struct image *image, struct window window, const png_image *png,
                  uint8_t *pixels) {
    for (uint32_t y = 0; y < png->height; y++) {
        int row = window.row + window.height - 1 - nearest(y, png->height, window.height);
        for (uint32_t x = 0; x < png->width; x++) {
            int column = window.column + nearest(x, png->width, window.width);
            *pixels++ = colour_of(image, image_get(image, column, row));
        }
    }
}

static uint32_t scale_side(int side, struct window window, int long_side) {
    int longest = window.width > window.height ? window.width : window.height;
    return (uint32_t)fmax(1, round((double)side * long_side / longest));
}

void image_write_png(const struct image *image, struct window window, int long_side,
                     const char *path) {
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = scale_side(window.width, window, long_side),
                     .height = scale_side(window.height, window, long_side),
                     .format = PNG_FORMAT_RGB_COLORMAP,
                     .colormap_entries = COLOURS};
    size_t bytes = (size_t)png.width * png.height;
    uint8_t *pixels = memory_map(bytes, "the picture");
    uint8_t palette[COLOURS][CHANNELS];
    fill_palette(palette);
    paint(image, window, &png, pixels);

    FILE *file = fopen(path, "wb");
    if (file && !png_image_write_to_stdio(&png, file, 0, pixels, 0, palette))
        kernel_fail(KERNEL_EXIT_FAILED, "cannot write %s: %s", path,
                    ferror(file) ? strerror(errno) : png.message);
    if (!file || fclose(file) != 0)
        kernel_fail(KERNEL_EXIT_FAILED, "cannot write %s: %s", path, strerror(errno));
    memory_unmap(pixels, bytes);
}
