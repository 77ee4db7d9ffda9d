/* An MPI program that keeps its own account of its time. Its ranks sleep where others would work,
 * so that it needs no free CPU.
 *
 * Usage: ranks WORK_MS SKEW COMMUNICATION_MS [no-finalize|listener|poller]
 * Rank 0 works SKEW times as long as each other rank. The communication is a reduction whose
 * operation sleeps. Built with OpenMP, one thread of each team does the rank's work. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static double communication_ms;

static void pause_ms(double ms) {
    usleep((useconds_t)(1000 * ms));
}

/* NOLINTNEXTLINE(readability-non-const-parameter) */
static void slow_operation(void *in, void *out, int *count, MPI_Datatype *type) {
    (void)in, (void)out, (void)count, (void)type;
    pause_ms(communication_ms);
}

static void *listen_to_self(void *word) {
    MPI_Recv(word, 1, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    return NULL;
}

int main(int argc, char **argv) {
    const char *twist = argc > 4 ? argv[4] : "";
    int rank, ranks, level, word = 0, heard;
    int listens = strcmp(twist, "listener") == 0;
    MPI_Init_thread(&argc, &argv, listens ? MPI_THREAD_MULTIPLE : MPI_THREAD_FUNNELED, &level);
    double start = MPI_Wtime();
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    double skew = strtod(argv[2], NULL);
    double work_ms = strtod(argv[1], NULL) * (rank ? 1 : skew) / (skew + ranks - 1);
    communication_ms = strtod(argv[3], NULL);
    pthread_t listener;
    if (listens)
        pthread_create(&listener, NULL, listen_to_self, &heard);

#pragma omp parallel
#pragma omp master
    pause_ms(work_ms);
    double useful = MPI_Wtime() - start;

    if (strcmp(twist, "poller") == 0) {
        MPI_Request request;
        MPI_Ibarrier(MPI_COMM_WORLD, &request);
        for (int done = 0; !done; pause_ms(0.5))
            MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    }
    MPI_Op slow;
    MPI_Op_create(slow_operation, 1, &slow);
    MPI_Allreduce(MPI_IN_PLACE, &word, 1, MPI_INT, slow, MPI_COMM_WORLD);
    MPI_Op_free(&slow);
    if (listens) {
        MPI_Send(&word, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
        pthread_join(listener, NULL);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    double span = MPI_Wtime() - start;
    if (strcmp(twist, "no-finalize") != 0)
        MPI_Finalize();
    /* Printing wakes the launcher, which can cost a rank its CPU, so it comes last. */
    printf("account %f %f\n", useful, span);
    if (rank == 0)
        printf("sweepbench: kernel_s=%f\n", span);
    return 0;
}
