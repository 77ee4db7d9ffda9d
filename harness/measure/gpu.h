/* The NVIDIA card that CUDA programs will use, seen through NVML, which is loaded if it is there.
 */
#ifndef MEASURE_GPU_H
#define MEASURE_GPU_H

#include "base/memory.h"

#include <stdint.h>

typedef struct {
    void *library, *device; /* no device means no usable card */
    char name[96], driver[80];
} Gpu;

typedef struct {
    bool throttled, shared;
    uint64_t throttled_ns; /* a running total */
} GpuState;

void gpu_open(Gpu *gpu);
/* To be called while no child runs: any process on the card is then someone else's. */
GpuState gpu_state(const Gpu *gpu);
/* True too where it cannot be told. */
bool gpu_is_persistent(const Gpu *gpu);
void gpu_close(Gpu *gpu);

#endif
