/* The time on one of the system's clocks. */
#pragma once

#include <stdint.h>
#include <sys/resource.h>
#include <time.h>

static inline int64_t clock_ns(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static inline double clock_seconds(clockid_t clock) {
    return (double)clock_ns(clock) / 1e9;
}

/* User and system time together. */
static inline int64_t usage_cpu_ns(const struct rusage *usage) {
    return (usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) * 1000000000 +
           (usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) * 1000;
}
