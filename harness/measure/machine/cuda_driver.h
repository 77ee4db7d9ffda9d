/* The CUDA driver, started in a process of its own, since it reads its variables once and cannot be
 * unloaded. While one process has it started, others start and end it in far less time. */
#pragma once

#include "base/hash.h"
#include "base/text.h"

#include <sys/types.h>

/* What decides a CUDA program's card: the values of two variables, or NULL for those not set. */
typedef struct {
    const char *visible_devices, *device_order;
} GpuChoice;

/* A zeroed one is stopped. */
typedef struct {
    pid_t pid;
    int socket;
    Hash choice;
    ShortText bus_id;   /* of CUDA's device 0; empty if the driver did not start */
    double ended_cpu_s; /* what its earlier processes used */
} CudaDriver;

Hash gpu_choice_hash(GpuChoice choice);

/* Does nothing if it is started with that choice already. Without a driver or a card it stays
 * stopped, and a CUDA program will say why. */
void cuda_driver_start(CudaDriver *driver, GpuChoice choice);
/* Returns once the driver has let go of the cards. */
void cuda_driver_stop(CudaDriver *driver);
/* The CPU time of all its processes so far. */
double cuda_driver_cpu_s(const CudaDriver *driver);
