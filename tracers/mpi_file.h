/* The file that each rank leaves for the `mpi` observer. It holds only durations, since the clocks
 * of two nodes cannot be compared. */
#pragma once

#include "tracer_file.h"

enum { MPI_MOST_FUNCTIONS = 1000, MPI_NAME_SIZE = 48 };

typedef struct {
    int64_t calls, ns;
    char name[MPI_NAME_SIZE];
} MpiFunctionTotal;

/* The main thread is the one that called MPI_Init. */
typedef struct {
    TracerHeader header;
    int64_t span_ns;          /* from the end of MPI_Init to the start of MPI_Finalize */
    int64_t other_threads_ns; /* what all threads but the main one spent in MPI */
    MpiFunctionTotal functions[MPI_MOST_FUNCTIONS]; /* the main thread's; some have no calls */
} MpiFile;
