/* The machine that this process runs on. */
#pragma once

#include "measure/machine/gpu.h"
#include "model/sample.h"
#include "model/topology.h"
#include "record/record.h"

typedef struct {
    Arena arena;
    Machine machine;
    CpuIds cpu_ids; /* the affinity mask */
    Topology topology;
    double quota; /* the CPUs' worth of time that the cgroup allows; INFINITY for any */
    int sockets;
    Gpu gpu; /* the card that a program gets unless its variant chooses another */
    HashIndex chosen_gpus;
    CudaDriver cuda; /* started while the cases in hand ask for a warm start */
} Host;

/* The names of the facts that code reads back. */
#define FACT_HOST "host"
#define FACT_GPU_FAULT "NVML fault"
#define FACT_DEFAULT_GPU "CUDA's default GPU" /* only where Machine.gpu is another */
#define NO_GPU "none"

bool host_inspect(Host *host, Error *error);
void host_add_fact(Host *host, const char *name, const char *value);
/* gpu_choose, asked once for each choice. */
const Gpu *host_card(Host *host, GpuChoice choice);
/* The card that a case's program uses, given its variant's "env". */
const Gpu *host_gpu_for(Host *host, const Sweep *sweep, const Case *sweep_case);
/* Starts or stops the CUDA driver, as the "gpu_start" of the case's variant says. Returns
 * whether it is started now. */
bool host_set_gpu_start(Host *host, const Sweep *sweep, const Case *sweep_case);
/* Makes Machine.gpu name the cards that the sweep's GPU variants use. The class stays as it is. */
void host_name_gpus(Host *host, const Sweep *sweep);
void host_release(Host *host);

/* Returns the tightest CPU limit on the way up from this process's cgroup (version 1 or 2). `root`
 * is put before /proc and /sys. */
double cgroup_cpu_quota(const char *root);

/* A class is first a hash of the models of the CPU and the GPU. But the same machine does not
 * always give the same names: NVML fails between a driver's upgrade and the reboot. A new class
 * would have everything measured again, so the host takes that of the newest run on a machine like
 * it. */
void host_recall_class(Host *host, const Record *record);
