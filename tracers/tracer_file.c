#include "tracer_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* No process starts and ends in less. */
enum { SHORTEST_PAUSE_NS = 100000 };

static void append(Activity *activity, Stretch next) {
    Stretch *last = activity->count ? &activity->stretches[activity->count - 1] : NULL;
    if (last && next.first_ns - last->last_ns < (int64_t)SHORTEST_PAUSE_NS << activity->coarseness)
        *last = (Stretch){last->first_ns, next.last_ns, last->ns + next.ns};
    else
        activity->stretches[activity->count++] = next;
}

void activity_add(Activity *activity, int64_t start_ns, int64_t end_ns) {
    while (activity->count == MOST_STRETCHES) {
        activity->coarseness++;
        activity->count = 0;
        for (int i = 0; i < MOST_STRETCHES; i++)
            append(activity, activity->stretches[i]);
    }
    append(activity, (Stretch){start_ns, end_ns, end_ns - start_ns});
}

static long variable_number(const char *name) {
    const char *value = getenv(name);
    return value ? strtol(value, NULL, 10) : 0;
}

static bool has_remote_ranks(const char *all_ranks, const char *local_ranks) {
    long local = variable_number(local_ranks);
    return local > 0 && variable_number(all_ranks) > local;
}

/* As Open MPI, MPICH's family and srun tell it. */
static bool job_has_other_nodes(void) {
    return has_remote_ranks("OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE") ||
           has_remote_ranks("PMI_SIZE", "MPI_LOCALNRANKS") ||
           variable_number("SLURM_STEP_NUM_NODES") > 1;
}

/* What the environment said. A program may change that, and bash has a getenv of its own. */
static char folder[PATH_MAX];
static TracerHeader own_header;

/* The first launcher that is found is the one that started the process, as mpirun may use srun. */
static void read_rank(void) {
    static const char *const names[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                           {"PMI_RANK", "PMI_SIZE"},
                                           {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};
    for (size_t i = 0; !own_header.ranks && i < sizeof names / sizeof *names; i++) {
        own_header.ranks = (int32_t)variable_number(names[i][1]);
        own_header.rank = own_header.ranks ? (int32_t)variable_number(names[i][0]) : 0;
    }
}

static void read_environment(void) {
    const char *named = getenv(TRACER_FOLDER_VARIABLE);
    snprintf(folder, sizeof folder, "%s", named ? named : "");
    read_rank();
    own_header.other_nodes = job_has_other_nodes();
    if (own_header.other_nodes)
        gethostname(own_header.node, sizeof own_header.node);
}

bool tracer_file_prepare(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_environment);
    return *folder != '\0';
}

void *tracer_map(size_t size, int protection, int flags, int fd) {
#ifdef SYS_mmap2
    long address = syscall(SYS_mmap2, NULL, size, protection, flags, fd, 0L);
#else
    long address = syscall(SYS_mmap, NULL, size, (long)protection, (long)flags, (long)fd, 0L);
#endif
    return address == -1 ? NULL : (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

void tracer_unmap(void *bytes, size_t size) {
    syscall(SYS_munmap, bytes, size);
}

static void *map_new_file(const char *observer, size_t size) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/XXXXXX.%s", folder, observer) >= (int)sizeof path)
        return NULL;
    int fd = mkostemps(path, (int)strlen(observer) + 1, O_CLOEXEC);
    if (fd < 0)
        return NULL;
    /* The blocks are reserved first, since a store into a hole on a full disk raises SIGBUS. */
    void *bytes = posix_fallocate(fd, 0, (off_t)size) == 0
                      ? tracer_map(size, PROT_READ | PROT_WRITE, MAP_SHARED, fd)
                      : NULL;
    close(fd);
    return bytes;
}

void *tracer_file_create(const char *observer, size_t size) {
    int programs_errno = errno;
    TracerHeader *header = tracer_file_prepare() ? map_new_file(observer, size) : NULL;
    if (header)
        *header = own_header;
    errno = programs_errno;
    return header;
}
