/* The memory limit that a container, systemd or Slurm has put on this process. */
#ifndef KERNELS_COMMON_CGROUP_H
#define KERNELS_COMMON_CGROUP_H

#include <stddef.h>

/* The tightest limit on the process's control group and the groups above it, or SIZE_MAX.
 * `membership` is /proc/self/cgroup and `mount` is /sys/fs/cgroup, except in tests. */
size_t cgroup_memory_limit(const char *membership, const char *mount);

#endif
