/* mandelbrot-view: draws a .bin, or a part of it, as a PNG. It computes nothing. */
#include "common/parse.h"
#include "mandelbrot/common/options.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define DEFAULT_SIZE 1024
#define MAX_SIZE 65536

static const char HELP[] =
    "Usage: mandelbrot-view FILE.bin --output FILE.png [OPTION]...\n"
    "Draw a file of Mandelbrot counts, or a part of it.\n\n"
    "  --output FILE    the picture to write\n"
    "  --zoom   BOUNDS  the part to draw, as xmin,xmax,ymin,ymax (default: all)\n"
    "  --region BOUNDS  what the whole file covers (default: " DEFAULT_REGION ")\n"
    "  --size   N       pixels on the picture's longer side (default: 1024)\n"
    "  --help           show this text\n";

struct request {
    const char *input, *output;
    struct region region, zoom;
    bool zoomed;
    int size;
};

static void read_flags(struct request *request, int argc, char **argv) {
    static const struct option FLAGS[] = {
        {"output", required_argument, NULL, 'o'}, {"zoom", required_argument, NULL, 'z'},
        {"region", required_argument, NULL, 'r'}, {"size", required_argument, NULL, 's'},
        {"help", no_argument, NULL, 'h'},         {NULL, 0, NULL, 0},
    };
    for (int code; (code = getopt_long(argc, argv, ":h", FLAGS, NULL)) != -1;) {
        switch (code) {
        case 'o':
            request->output = parse_png_path("--output", optarg);
            break;
        case 'z':
            request->zoom = parse_region("--zoom", optarg);
            request->zoomed = true;
            break;
        case 'r':
            request->region = parse_region("--region", optarg);
            break;
        case 's':
            request->size = (int)parse_count("--size", optarg, MAX_SIZE);
            break;
        case 'h':
            fputs(HELP, stdout);
            exit(0);
        default:
            parse_reject_option(code, argv);
        }
    }
}

static struct request read_request(int argc, char **argv) {
    struct request request = {.region = parse_region("--region", DEFAULT_REGION),
                              .size = DEFAULT_SIZE};
    read_flags(&request, argc, argv);
    if (argc - optind != 1)
        kernel_fail(KERNEL_EXIT_USAGE, "expected one .bin file to draw; see --help");
    if (!request.output)
        kernel_fail(KERNEL_EXIT_USAGE, "--output FILE.png is required");
    request.input = argv[optind];
    return request;
}

static int nearest_pixel(double position, double min, double max, int pixels) {
    return (int)lround((position - min) / (max - min) * (pixels - 1));
}

static struct window zoom_window(const struct image *image, struct region all, struct region zoom) {
    if (zoom.xmin < all.xmin || zoom.xmax > all.xmax || zoom.ymin < all.ymin ||
        zoom.ymax > all.ymax)
        kernel_fail(KERNEL_EXIT_USAGE,
                    "--zoom reaches outside the file's region, %g,%g,%g,%g; "
                    "if the file covers another, give it with --region",
                    all.xmin, all.xmax, all.ymin, all.ymax);
    int left = nearest_pixel(zoom.xmin, all.xmin, all.xmax, image->width);
    int right = nearest_pixel(zoom.xmax, all.xmin, all.xmax, image->width);
    int bottom = nearest_pixel(zoom.ymin, all.ymin, all.ymax, image->height);
    int top = nearest_pixel(zoom.ymax, all.ymin, all.ymax, image->height);
    return (struct window){left, bottom, right - left + 1, top - bottom + 1};
}

int main(int argc, char **argv) {
    struct request request = read_request(argc, argv);
    struct image image = image_read_bin(request.input);
    struct region zoom = request.zoomed ? request.zoom : request.region;
    image_write_png(&image, zoom_window(&image, request.region, zoom), request.size,
                    request.output);
    return 0;
}
