/* The cores that a sweep may use on one machine, as plain values. */
#pragma once

#include "base/memory.h"

typedef LIST(unsigned) CpuIds; /* the operating system's numbers, ascending */

typedef struct {
    CpuIds cpus; /* its usable hardware threads; there is at least one */
    int socket, numa_node;
    bool slow; /* it is an efficiency core of a CPU that also has faster ones */
} Core;

typedef struct {
    /* Neighbours in the hardware are neighbours here, whatever their CPUs' numbers. */
    LIST(Core) cores;
    bool narrowed; /* only the affinity mask keeps the process off the other cores */
    /* In a Slurm job, the number of nodes that it has, each with cores like these. It is 0 if they
     * differ or this machine is not one of them, and 1 outside a job. */
    int nodes;
    int tasks_per_node; /* what the job asked for; 0 outside a job */
} Topology;
