/* The CPU's FP64 limit: nothing but independent instructions, on the vectors that `simd` uses. */
#include "common/team.h"
#include "peak/common/loops.h"

/* Handed out in pieces, so that fast cores are not held up by slow ones. */
#define PIECES_PER_THREAD 128
#define STEPS_PER_PIECE 16384

struct setup {
    run_chains_fn *run_chains;
    int pieces;
};

static struct trial time_chains(int pattern, const void *context) {
    const struct setup *setup = context;
    uint64_t flops = 0;
    double mark = kernel_clock();
#pragma omp parallel for schedule(dynamic) reduction(+ : flops)
    for (int piece = 0; piece < setup->pieces; piece++)
        flops += setup->run_chains((enum mix)pattern, STEPS_PER_PIECE);
    return (struct trial){flops, kernel_lap(&mark)};
}

static void run(struct kernel_result *result) {
    result->threads = team_start();
    struct setup setup = {ISA_SELECT(isa_chosen(), run_chains),
                          result->threads * PIECES_PER_THREAD};
    struct trial best = best_trial(time_chains, MIX_COUNT, &setup);
    result->flops = best.work;
    result->kernel_s = best.seconds;
}

const struct kernel_program kernel_program = {
    .summary = "The CPU's highest FP64 rate, counting an instruction as two flops.",
    .options = {THREAD_OPTIONS, ISA_OPTIONS},
    .run = run,
};
