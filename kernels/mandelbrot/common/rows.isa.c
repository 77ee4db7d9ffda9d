#include "mandelbrot/common/rows.h"

#include "mandelbrot/common/orbit.h"

void ISA_NAME(fill_row)(const struct image *image, int row) {
    double y = row_y(image, row);
    for (int column = 0; column < image->width; column++)
        image_set(image, column, row, escape_count(column_x(image, column), y, image->iterations));
}
