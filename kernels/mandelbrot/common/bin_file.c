/* The .bin format: width, height and iterations as int32, then the counts, all little-endian. */
#include "mandelbrot/common/image.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "counts are written as they lie in memory");

struct header {
    int32_t width, height, iterations;
};

void image_write_bin(const struct image *image, const char *path) {
    struct header header = {image->width, image->height, image->iterations};
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(&header, sizeof header, 1, file) != 1 ||
        fwrite(image->counts, image_bytes(image), 1, file) != 1 || fclose(file) != 0)
        kernel_fail(KERNEL_EXIT_FAILED, "cannot write %s: %s", path, strerror(errno));
}

bool mapped_bin_create(struct mapped_bin *bin, const char *path, const struct image *shape) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return false;
    int file = open(path, O_RDWR | O_CREAT | O_TRUNC, 0666);
    if (file < 0)
        return false;
    /* Without the reservation, a full disk would come as SIGBUS. */
    size_t bytes = sizeof(struct header) + image_bytes(shape);
    struct header *header = fallocate(file, 0, 0, (off_t)bytes) == 0
                                ? mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                                : MAP_FAILED;
    if (header == MAP_FAILED) {
        close(file);
        return false;
    }
    *bin = (struct mapped_bin){path, file, *shape};
    bin->image.counts = header + 1;
    return true;
}

void mapped_bin_finish(struct mapped_bin *bin) {
    const struct image *image = &bin->image;
    struct header *header = (struct header *)image->counts - 1;
    *header = (struct header){image->width, image->height, image->iterations};
    if (munmap(header, sizeof *header + image_bytes(image)) != 0 || close(bin->file) != 0)
        kernel_fail(KERNEL_EXIT_FAILED, "cannot write %s: %s", bin->path, strerror(errno));
}

static struct header *map_file(const char *path, size_t *bytes) {
    struct stat status;
    int file = open(path, O_RDONLY);
    if (file < 0 || fstat(file, &status) != 0)
        kernel_fail(KERNEL_EXIT_FAILED, "cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        kernel_fail(KERNEL_EXIT_FAILED, "cannot read %s: not a regular file", path);
    *bytes = (size_t)status.st_size;
    if (*bytes < sizeof(struct header))
        kernel_fail(KERNEL_EXIT_FAILED,
                    "%s is truncated: it has %zu bytes, and the header needs %zu", path, *bytes,
                    sizeof(struct header));

    void *contents = mmap(NULL, *bytes, PROT_READ, MAP_PRIVATE, file, 0);
    if (contents == MAP_FAILED)
        kernel_fail(KERNEL_EXIT_FAILED, "cannot read %s: %s", path, strerror(errno));
    close(file);
    return contents;
}

struct image image_read_bin(const char *path) {
    size_t bytes = 0;
    struct header *header = map_file(path, &bytes);
    if (header->width < 1 || header->height < 1 || header->iterations < 1)
        kernel_fail(KERNEL_EXIT_FAILED,
                    "%s is not a Mandelbrot .bin: its header says %dx%d pixels and %d iterations",
                    path, header->width, header->height, header->iterations);

    struct image image = {.width = header->width,
                          .height = header->height,
                          .iterations = header->iterations,
                          .wide = header->iterations > UINT16_MAX,
                          .counts = header + 1};
    /* Textbook programs keep 16 bits a count whatever the iterations. */
    if (image.wide && bytes == sizeof *header + image_bytes(&image) / 2) {
        kernel_note("%s has 16-bit counts for %d iterations, so high counts have wrapped around",
                    path, image.iterations);
        image.wide = false;
    }
    size_t expected = sizeof *header + image_bytes(&image);
    if (bytes != expected)
        kernel_fail(KERNEL_EXIT_FAILED, "%s is %s: it has %zu bytes, and %dx%d pixels need %zu",
                    path, bytes < expected ? "truncated" : "too long", bytes, image.width,
                    image.height, expected);
    return image;
}
