/* The NVIDIA card that CUDA programs will use, seen through NVML if that is installed. */
#pragma once

#include "measure/machine/cuda_driver.h"

#include <stdint.h>

typedef struct {
    void *library, *device; /* no device means no usable card */
    char name[96], driver[80];
    char fault[128]; /* NVML's words, if it is installed but does not work; else empty */
} Gpu;

typedef struct {
    bool throttled, shared;
    uint64_t throttled_ns; /* a running total */
} GpuState;

/* Loads NVML, and chooses no card yet. */
void gpu_open(Gpu *gpu);
/* The card that is CUDA's device 0. It shares the library of `opened`, so do not close it. */
Gpu gpu_choose(const Gpu *opened, GpuChoice choice);
bool gpu_has_processes(const Gpu *gpu);
/* Call this while no child runs, so that any process on the card is someone else's. */
GpuState gpu_state(const Gpu *gpu);
/* Whether the driver stays loaded between processes. It is also true where NVML cannot tell. */
bool gpu_is_persistent(const Gpu *gpu);
/* A running total of the energy that the card has used, or NAN. */
double gpu_joules(const Gpu *gpu);
void gpu_close(Gpu *gpu);
