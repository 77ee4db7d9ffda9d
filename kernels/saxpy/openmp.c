/* Each thread fills the part that it later updates, which puts those pages in its own memory. */
#include "common/team.h"
#include "saxpy/common/workload.h"

static void fill(struct vectors vectors) {
#pragma omp parallel
    {
        struct share share = team_share(vectors.size);
        saxpy_fill(vectors, share.first, share.end);
    }
}

static void update(struct vectors vectors) {
#pragma omp parallel
    {
        struct share share = team_share(vectors.size);
        saxpy_update(vectors, share.first, share.end);
    }
}

static void run(struct kernel_result *result) {
    double mark = kernel_clock();
    result->threads = team_start();
    result->setup_s = kernel_lap(&mark);
    saxpy_run_on_host((struct host_variant){fill, update}, saxpy_size, result);
}

const struct kernel_program kernel_program = {
    .summary = "y = a x + y on floats, over OpenMP threads.",
    .options = {SAXPY_OPTIONS, THREAD_OPTIONS},
    .run = run,
};
