/* The machine that this process runs on. */
#ifndef MEASURE_HOST_H
#define MEASURE_HOST_H

#include "measure/gpu.h"
#include "model/sample.h"

typedef struct {
    Arena arena;
    Machine machine;
    LIST(unsigned) cpu_ids; /* the affinity mask, ascending */
    double quota;           /* the CPUs' worth of time that the cgroup allows; INFINITY for any */
    int sockets;
    Gpu gpu;
} Host;

bool host_probe(Host *host, Error *error);
void host_add_fact(Host *host, const char *name, const char *value);
/* Returns NULL if the fact is not known. */
const char *host_fact(const Host *host, const char *name);
void host_release(Host *host);

/* Returns the tightest CPU limit on the way up from this process's cgroup (version 1 or 2). `root`
 * is put before /proc and /sys. */
double cgroup_cpu_quota(const char *root);

#endif
