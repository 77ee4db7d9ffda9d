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
/* Call this while no child runs, so that any process on the card is someone else's. */
GpuState gpu_state(const Gpu *gpu);
/* Whether the driver stays loaded between processes. It is also true where NVML cannot tell. */
bool gpu_is_persistent(const Gpu *gpu);
/* A running total of the energy that the card has used, or NAN. */
double gpu_joules(const Gpu *gpu);
void gpu_close(Gpu *gpu);

#endif
