/* The OpenMP team. Only programs that call these link the OpenMP runtime. */
#ifndef KERNELS_COMMON_TEAM_H
#define KERNELS_COMMON_TEAM_H

#include "kernel.h"

/* --threads. */
extern const struct kernel_option THREAD_OPTIONS[];

/* --schedule, as in "dynamic" or "dynamic,4". It governs the loops marked schedule(runtime). */
extern const struct kernel_option SCHEDULE_OPTIONS[];

/* Applies --threads and --schedule and starts the threads, so that no timed region pays for
 * that. Returns the size of the team as counted inside it, which limits in the environment can
 * make smaller than what was asked for. */
int team_start(void);

/* The calling thread's part of `count` items, from `first` up to `end`. The same thread gets the
 * same part every time, and parts begin at multiples of 64 items, so none share a cache line. */
struct share {
    size_t first, end;
};
struct share team_share(size_t count);

/* memory_touch(), spread over the team. */
void team_touch(void *memory, size_t bytes);

#endif
