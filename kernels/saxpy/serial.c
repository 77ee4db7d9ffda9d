/* The baseline: the plain loop on one thread. */
#include "saxpy/common/workload.h"

static void fill(struct vectors vectors) {
    saxpy_fill(vectors, 0, vectors.size);
}

static void update(struct vectors vectors) {
    saxpy_update(vectors, 0, vectors.size);
}

static void run(struct kernel_result *result) {
    result->threads = 1;
    saxpy_run_on_host((struct host_variant){fill, update}, saxpy_size, result);
}

const struct kernel_program kernel_program = {
    .summary = "y = a x + y on floats, on one thread.",
    .options = {SAXPY_OPTIONS},
    .run = run,
};
