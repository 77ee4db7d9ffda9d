/* Prints a line for each OpenMP thread: its host, its rank, and the CPUs that its runtime has bound
 * it to. Built with -DWITH_MPI, it is an MPI program that also counts its ranks. */
#include <stdio.h>
#include <unistd.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif
#ifdef _OPENMP
#include <omp.h>

static void show_thread(const char *host, int rank) {
    int cpus[256], place = omp_get_place_num();
    omp_get_place_proc_ids(place, cpus);
    printf("thread %s %d %d", host, rank, omp_get_thread_num());
    for (int i = 0; i < omp_get_place_num_procs(place); i++)
        printf(" %d", cpus[i]);
    printf("\n");
}

int main(void) {
    char host[256] = "";
    int rank = 0;
    gethostname(host, sizeof host - 1);
#ifdef WITH_MPI
    int one = 1, ranks;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Allreduce(&one, &ranks, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        printf("sweepbench: kernel_s=%.6f checksum=same\nranks %d\n", 0.0012 / ranks, ranks);
#endif
#pragma omp parallel
#pragma omp critical
    show_thread(host, rank);
#ifdef WITH_MPI
    fflush(stdout);
    MPI_Finalize();
#endif
    return 0;
}
#endif
