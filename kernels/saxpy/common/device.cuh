/* The run around a CUDA SAXPY kernel. */
#ifndef KERNELS_SAXPY_DEVICE_CUH
#define KERNELS_SAXPY_DEVICE_CUH

#include "common/gpu.cuh"
#include "saxpy/common/workload.h"

/* Queues one pass over device vectors, which are aligned to 16 bytes, in blocks of `threads`. */
typedef void saxpy_launch_fn(struct vectors vectors, unsigned threads);

/* A whole run of a CUDA variant. The data has one dimension, so a block of XxY is X * Y threads. */
void saxpy_run_on_device(saxpy_launch_fn *launch, struct kernel_result *result);

/* The blocks that give each of `items` a thread. Exits if a grid cannot have that many. */
unsigned saxpy_blocks(size_t items, unsigned threads);

#endif
