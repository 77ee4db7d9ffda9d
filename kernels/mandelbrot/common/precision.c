#include "mandelbrot/common/precision.h"

#include "mandelbrot/common/options.h"

#include <float.h>
#include <math.h>

static void require_axis(const char *name, double min, double max, int pixels) {
    double farthest = fmax(fabs(min), fabs(max));
    if (farthest >= FLT_MAX)
        kernel_fail(
            KERNEL_EXIT_CANNOT_RUN,
            "floats cannot resolve this region: %s reaches %.2g, which is beyond their range", name,
            farthest);
    double between_floats = (double)nextafterf((float)farthest, INFINITY) - (double)(float)farthest;
    double between_pixels = pixels > 1 ? (max - min) / (pixels - 1) : (double)INFINITY;
    if (between_pixels < between_floats)
        kernel_fail(KERNEL_EXIT_CANNOT_RUN,
                    "floats cannot resolve this region: its pixels are %.2g apart in %s, and "
                    "floats there are %.2g apart",
                    between_pixels, name, between_floats);
}

void require_floats_to_resolve(void) {
    struct region region = image_request.region;
    require_axis("x", region.xmin, region.xmax, image_request.width);
    require_axis("y", region.ymin, region.ymax, image_request.height);
}
