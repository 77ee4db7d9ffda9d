/* The CUDA device: starting it, checking calls and launch shapes, and timing by events. */
#ifndef KERNELS_COMMON_GPU_CUH
#define KERNELS_COMMON_GPU_CUH

#include "kernel.h"

#include <cuda_runtime.h>

#define DEVICE static __device__ __forceinline__

/* Exits with the call's text and CUDA's reason unless it succeeds. */
#define CUDA_CHECK(call) gpu_check_status((call), #call)
void gpu_check_status(cudaError_t status, const char *action);

/* Call after every launch: a refused launch is otherwise silent. */
void gpu_check_launch(void);

/* Exits with KERNEL_EXIT_CANNOT_RUN and the reason if there is no driver or no device
 * that this build can use. It creates no context, so it is the cheap test behind --check. */
void gpu_require(void);

/* gpu_require(), then creates the context. */
void gpu_start(void);

int gpu_attribute(cudaDeviceAttr attribute);

/* The most threads that the GPU holds at once. */
size_t gpu_resident_threads(void);

/* A working set this large streams from the GPU's memory and not from its cache. */
size_t gpu_beyond_cache(void);

/* Device memory for `what`; exits if there is not enough. */
void *gpu_allocate(size_t bytes, const char *what);

/* --block and --grid. */
extern const struct kernel_option BLOCK_OPTIONS[], GRID_OPTIONS[];

/* --block, or `fallback` if it was not given. Exits if the card cannot launch that block. */
dim3 gpu_block(dim3 fallback);

/* --grid. Exits if the card cannot launch it. */
dim3 gpu_grid(void);

/* Times the work queued on the default stream between the two calls. gpu_timer_stop() waits for
 * that work and returns seconds. */
struct gpu_timer {
    cudaEvent_t start, stop;
};
struct gpu_timer gpu_timer_start(void);
double gpu_timer_stop(struct gpu_timer timer);

static inline size_t divide_up(size_t count, size_t divisor) {
    return (count + divisor - 1) / divisor;
}

#endif
