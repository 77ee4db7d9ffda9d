#include "common/memory.h"
#include "common/parse.h"
#include "mandelbrot/common/device.cuh"

#include <pthread.h>

#define TALLEST_GRID 65535

dim3 device_grid(const struct image *image, dim3 block, int span) {
    size_t across = divide_up(image->width, (size_t)block.x * span);
    size_t down = divide_up(image->height, block.y);
    size_t layers = divide_up(down, TALLEST_GRID);
    return dim3((unsigned)across, (unsigned)divide_up(down, layers), (unsigned)layers);
}

int device_span(const struct image *image, int longest, int waves) {
    size_t span = image_pixels(image) / (gpu_resident_threads() * waves);
    return span < 1 ? 1 : span < (size_t)longest ? (int)span : longest;
}

/* Where the counts are copied to: straight into the .bin if that can be mapped. */
struct destination {
    struct image image;
    const char *output;
    struct mapped_bin bin;
    bool mapped;
};

static void *prepare_destination(void *argument) {
    struct destination *to = (struct destination *)argument;
    to->mapped = to->output && has_suffix(to->output, ".bin") &&
                 mapped_bin_create(&to->bin, to->output, &to->image);
    if (to->mapped) {
        memory_unmap(to->image.counts, image_bytes(&to->image));
        to->image = to->bin.image;
    }
    memory_touch(to->image.counts, image_bytes(&to->image));
    return NULL;
}

/* Creating the context mostly waits for the driver, so the pages are faulted in meanwhile. */
static void start_gpu_and_prepare(struct destination *to) {
    pthread_t helper;
    bool helped = pthread_create(&helper, NULL, prepare_destination, to) == 0;
    gpu_start();
    if (helped)
        pthread_join(helper, NULL);
}

static void finish(struct destination *to, enum step_flops step_flops,
                   struct kernel_result *result) {
    if (!to->mapped) {
        mandelbrot_finish(&to->image, step_flops, result);
        return;
    }
    mandelbrot_describe(&to->image, step_flops, result);
    double mark = kernel_clock();
    mapped_bin_finish(&to->bin);
    result->write_s = kernel_lap(&mark);
}

/* The first launch of a kernel loads its code, which is no part of the computation. */
static void load_kernel(const struct device_variant *variant, struct image device, dim3 block) {
    device.width = device.height = device.iterations = 1;
    variant->launch(device, block);
    gpu_check_launch();
    CUDA_CHECK(cudaDeviceSynchronize());
}

void device_run(const struct device_variant *variant, struct kernel_result *result) {
    double mark = kernel_clock();
    struct destination to = {mandelbrot_allocate(), image_request.output, {}, false};
    /* These refusals come before an earlier output file is emptied. */
    gpu_require();
    dim3 block = gpu_block(variant->default_block);
    start_gpu_and_prepare(&to);
    struct image device = to.image;
    device.counts = gpu_allocate(image_bytes(&device), "the image");
    if (variant->prepare)
        variant->prepare(&device, block);
    load_kernel(variant, device, block);
    result->setup_s = kernel_lap(&mark);

    struct gpu_timer timer = gpu_timer_start();
    variant->launch(device, block);
    gpu_check_launch();
    result->kernel_s = gpu_timer_stop(timer);

    mark = kernel_clock();
    CUDA_CHECK(
        cudaMemcpy(to.image.counts, device.counts, image_bytes(&device), cudaMemcpyDeviceToHost));
    result->d2h_s = kernel_lap(&mark);
    CUDA_CHECK(cudaFree(device.counts));
    finish(&to, variant->step_flops, result);
}
