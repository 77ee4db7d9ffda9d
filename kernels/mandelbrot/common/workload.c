#include "mandelbrot/common/workload.h"

#include "common/checksum.h"
#include "common/memory.h"
#include "common/parse.h"

#define PREVIEW_SIDE 160

struct image mandelbrot_allocate(void) {
    struct image image = {.width = image_request.width,
                          .height = image_request.height,
                          .iterations = image_request.iterations,
                          .region = image_request.region,
                          .wide = image_request.iterations > UINT16_MAX};
    image.counts = memory_map(image_bytes(&image), "the image");
    return image;
}

static void draw_whole(const struct image *image, int long_side, const char *path) {
    image_write_png(image, (struct window){0, 0, image->width, image->height}, long_side, path);
}

static void write_output(const struct image *image, const char *path) {
    if (has_suffix(path, ".png"))
        draw_whole(image, image->width > image->height ? image->width : image->height, path);
    else
        image_write_bin(image, path);
}

void mandelbrot_describe(const struct image *image, enum step_flops step_flops,
                         struct kernel_result *result) {
    double mark = kernel_clock();
    checksum_array(image->counts, image_pixels(image),
                   image->wide ? ELEMENT_UINT32 : ELEMENT_UINT16, result);
    if (image_request.preview)
        draw_whole(image, PREVIEW_SIDE, image_request.preview);
    result->excluded_s = kernel_lap(&mark);

    result->flops = (uint64_t)step_flops * (uint64_t)result->value;
    result->bytes = image_bytes(image);
}

void mandelbrot_finish(struct image *image, enum step_flops step_flops,
                       struct kernel_result *result) {
    double mark = kernel_clock();
    if (image_request.output) {
        write_output(image, image_request.output);
        result->write_s = kernel_lap(&mark);
    }
    mandelbrot_describe(image, step_flops, result);
    memory_unmap(image->counts, image_bytes(image));
    image->counts = NULL;
}
