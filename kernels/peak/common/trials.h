/* A limit is the best of many short trials: any disturbance can only lower a trial's rate. */
#ifndef KERNELS_PEAK_TRIALS_H
#define KERNELS_PEAK_TRIALS_H

#include "kernel.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Flops or bytes, and the time that they took. */
struct trial {
    uint64_t work;
    double seconds;
};

/* Calls `run` with each pattern from 0 to `patterns` - 1 in turn, for about a quarter of a second
 * and at least twice each. Returns the trial with the highest rate. */
typedef struct trial trial_fn(int pattern, const void *context);
struct trial best_trial(trial_fn *run, int patterns, const void *context);

/* Memory systems differ in the mix of reads and writes that suits them best. */
enum traffic {
    TRAFFIC_READ,   /* read x and y */
    TRAFFIC_UPDATE, /* read x and y, write y */
    TRAFFIC_SCALE,  /* read and write both */
    TRAFFIC_COUNT,
};

/* The bytes that a pattern moves over two arrays of `array_bytes` each. */
uint64_t traffic_bytes(enum traffic traffic, size_t array_bytes);

#ifdef __cplusplus
}
#endif

#endif
