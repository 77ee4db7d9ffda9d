/* Prints the nanoseconds that one cheap call of MPI takes, at best over several batches. */
#include <mpi.h>
#include <stdio.h>

enum { BATCHES = 20, CALLS = 100000 };

int main(void) {
    MPI_Init(NULL, NULL);
    double least = 1e9;
    for (int batch = 0; batch < BATCHES; batch++) {
        double start = MPI_Wtime();
        for (int i = 0; i < CALLS; i++)
            MPI_Barrier(MPI_COMM_SELF);
        double each = (MPI_Wtime() - start) / CALLS;
        least = each < least ? each : least;
    }
    printf("%.1f\n", 1e9 * least);
    MPI_Finalize();
    return 0;
}
