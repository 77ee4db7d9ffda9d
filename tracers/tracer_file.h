/* The file that a tracer leaves for the harness.
 *
 * A tracer is a library that the harness has loaded into a measured program. Each process in which
 * a tracer sees something makes one file, in the folder that the environment names. The file is
 * mapped into the process and kept up to date there, so it outlasts _exit, exec and signals. The
 * tracers and the harness are built together and run on machines of one kind, so the file is a
 * plain struct.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A tracer is built with its names hidden, so that none can collide with one of the program's. */
#define EXPORTED __attribute__((visibility("default")))

#define TRACER_FOLDER_VARIABLE "SWEEPBENCH_TRACER_FOLDER"

/* The variable that has a variant's "gpu_range", a name on each line. */
#define GPU_RANGE_VARIABLE "SWEEPBENCH_GPU_RANGE"

/* Times are nanoseconds, on a clock that all processes of a node share. */
typedef struct {
    int64_t first_ns, last_ns;
    int64_t ns; /* how much of the time between them was active */
} Stretch;

enum { MOST_STRETCHES = 4096 };

/* When a process was active in some way. Its longest pauses divide it into stretches, so that the
 * harness can tell what other processes ran in them. Zeroed, it is empty. */
typedef struct {
    int64_t count;
    int64_t coarseness; /* how often the shortest pause that divides has been doubled */
    Stretch stretches[MOST_STRETCHES];
} Activity;

/* Adds an interval, which must not begin before the one before it ended. */
void activity_add(Activity *activity, int64_t start_ns, int64_t end_ns);

/* How every file begins. */
typedef struct {
    uint8_t unfinished;  /* the process ended, or is still running, with figures untold */
    uint8_t other_nodes; /* it is a rank of a job that also runs on other machines */
    int32_t rank, ranks; /* as its launcher tells them; both are 0 without one */
    char node[64];       /* its host's name, if there are other nodes */
} TracerHeader;

/* Only outermost regions count. A phase is the stretch of a region from one barrier to the next. */
typedef struct {
    TracerHeader header;
    int64_t regions;

    /* Summed over threads. */
    int64_t team_ns;      /* spent as a member of a team, whether busy or not */
    int64_t busy_ns;      /* on a CPU, in the program's own code */
    int64_t imbalance_ns; /* idle because another thread had more to do */
    int64_t single_ns;    /* the part of that in which the other was in a single or master block */
    int64_t lock_ns;      /* waiting for a lock, or for a critical or ordered section */

    /* Summed over phases. */
    int64_t mean_busy_ns, most_busy_ns;

    uint8_t threads_unseen; /* some threads were not followed, as in a nested team */
    uint8_t dismissed;      /* the runtime stopped reporting before the process ended */
    Activity parallel;      /* when some region was open */
} OpenmpFile;

typedef enum { GPU_KERNELS, GPU_COPIES_IN, GPU_COPIES_OUT, GPU_WORK_KINDS } GpuWork;

enum { GPU_TOP_KERNELS = 16, GPU_NAME_SIZE = 200 };

typedef struct {
    int64_t launches, ns;
    char name[GPU_NAME_SIZE];
} GpuKernelTotal;

typedef struct {
    TracerHeader header;
    struct {
        int64_t count, bytes;
        Activity under_way; /* when at least one was */
    } work[GPU_WORK_KINDS];
    uint8_t marked; /* the program marked its timed part, and the figures are of that alone */
    uint8_t device_graphs;       /* it made a graph that kernels can launch */
    uint8_t calls_unseen;        /* CUPTI would not tell of its calls, which those two depend on */
    int64_t untimed;             /* those that had not ended when the process did */
    int64_t lost;                /* not 0 if CUPTI dropped records or kept them back */
    char refusal[GPU_NAME_SIZE]; /* CUPTI's name for why it would not trace, or empty */
    GpuKernelTotal top[GPU_TOP_KERNELS]; /* by falling time; the unused have no launches */
} GpuFile;

/* For the tracers: makes this process's file, of `size` zero bytes but for its header, and maps it.
 * Gives NULL if that cannot be done. It leaves errno alone and no descriptor open. */
void *tracer_file_create(const char *observer, size_t size);
/* Whether the environment names a folder for the files. After this, a signal handler can make one.
 */
bool tracer_file_prepare(void);

/* Like mmap and munmap, but by the system calls alone. MPI's UCX rewrites those functions: it makes
 * them loop for a while, and then makes them take its locks. The first gives NULL if it fails. */
void *tracer_map(size_t size, int protection, int flags, int fd);
void tracer_unmap(void *bytes, size_t size);
