#include "common/memory.h"
#include "mandelbrot/common/device.cuh"

#include <pthread.h>

#define TALLEST_GRID 65535
#define MIN_WAVES 16

dim3 device_grid(const struct image *image, dim3 block, int span) {
    size_t across = divide_up(image->width, (size_t)block.x * span);
    size_t down = divide_up(image->height, block.y);
    size_t layers = divide_up(down, TALLEST_GRID);
    return dim3((unsigned)across, (unsigned)divide_up(down, layers), (unsigned)layers);
}

int device_span(const struct image *image, int longest) {
    size_t resident = (size_t)gpu_attribute(cudaDevAttrMultiProcessorCount) *
                      gpu_attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
    size_t span = image_pixels(image) / (resident * MIN_WAVES);
    return span < 1 ? 1 : span < (size_t)longest ? (int)span : longest;
}

static void *touch_image(void *argument) {
    const struct image *image = (const struct image *)argument;
    memory_touch(image->counts, image_bytes(image));
    return NULL;
}

/* Creating the context mostly waits for the driver, so the host's pages are faulted in meanwhile.
 */
static void start_gpu_and_touch(struct image *host) {
    pthread_t toucher;
    bool touching = pthread_create(&toucher, NULL, touch_image, host) == 0;
    gpu_start();
    if (touching)
        pthread_join(toucher, NULL);
}

/* The first launch of a kernel loads its code, which is no part of the computation. */
static void load_kernel(const struct device_variant *variant, struct image device, dim3 block,
                        const struct kernel_options *options) {
    device.width = device.height = device.iterations = 1;
    variant->launch(device, block, options);
    gpu_check_launch();
    CUDA_CHECK(cudaDeviceSynchronize());
}

void device_run(const struct device_variant *variant, const struct kernel_options *options,
                struct kernel_result *result) {
    double mark = kernel_clock();
    struct image host = mandelbrot_allocate(options);
    start_gpu_and_touch(&host);
    dim3 block = gpu_block(options, variant->default_block);
    struct image device = host;
    device.counts = gpu_allocate(image_bytes(&host), "the image");
    load_kernel(variant, device, block, options);
    result->setup_s = kernel_lap(&mark);

    struct gpu_timer timer = gpu_timer_start();
    variant->launch(device, block, options);
    gpu_check_launch();
    result->kernel_s = gpu_timer_stop(timer);

    mark = kernel_clock();
    CUDA_CHECK(cudaMemcpy(host.counts, device.counts, image_bytes(&host), cudaMemcpyDeviceToHost));
    result->d2h_s = kernel_lap(&mark);
    CUDA_CHECK(cudaFree(device.counts));
    mandelbrot_finish(&host, options, variant->step_flops, result);
}
