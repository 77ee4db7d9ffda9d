/* The CPU's memory limit, over arrays that outgrow the caches and lie near their threads. */
#include "common/memory.h"
#include "common/team.h"
#include "peak/common/loops.h"

struct setup {
    double *x, *y;
    size_t count;
};

static void fill(const struct setup *setup) {
#pragma omp parallel
    {
        struct share share = team_share(setup->count);
        for (size_t i = share.first; i < share.end; i++)
            setup->x[i] = setup->y[i] = (int)(i % 1024) * 0.1;
    }
}

/* The widest vectors do not always stream fastest, so each kind of traffic is tried on each. */
static struct trial time_traffic(int pattern, const void *context) {
    const struct setup *setup = context;
    enum traffic traffic = (enum traffic)(pattern % TRAFFIC_COUNT);
    run_traffic_fn *run_traffic = ISA_SELECT(pattern / TRAFFIC_COUNT, run_traffic);
    double mark = kernel_clock();
#pragma omp parallel
    {
        struct share share = team_share(setup->count);
        run_traffic(traffic, setup->x + share.first, setup->y + share.first,
                    share.end - share.first);
    }
    return (struct trial){traffic_bytes(traffic, setup->count * sizeof(double)), kernel_lap(&mark)};
}

static void run(struct kernel_result *result) {
    result->threads = team_start();
    size_t count = memory_beyond_caches() / (2 * sizeof(double)) / 64 * 64;
    size_t bytes = count * sizeof(double);
    struct setup setup = {memory_map(bytes, "x"), memory_map(bytes, "y"), count};
    fill(&setup);

    struct trial best = best_trial(time_traffic, TRAFFIC_COUNT * ((int)isa_chosen() + 1), &setup);
    result->bytes = best.work;
    result->kernel_s = best.seconds;
    memory_unmap(setup.x, bytes);
    memory_unmap(setup.y, bytes);
}

const struct kernel_program kernel_program = {
    .summary = "The CPU's highest memory bandwidth, counting bytes read and written.",
    .options = {THREAD_OPTIONS, ISA_OPTIONS},
    .run = run,
};
