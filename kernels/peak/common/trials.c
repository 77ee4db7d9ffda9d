#include "peak/common/trials.h"

#define TRIALS_SECONDS 0.25
#define MIN_ROUNDS 2

static double rate(struct trial trial) {
    return trial.seconds > 0 ? (double)trial.work / trial.seconds : 0;
}

struct trial best_trial(trial_fn *run, int patterns, const void *context) {
    struct trial best = {0};
    double deadline = kernel_clock() + TRIALS_SECONDS;
    for (int round = 0; round < MIN_ROUNDS || kernel_clock() < deadline; round++) {
        for (int pattern = 0; pattern < patterns; pattern++) {
            struct trial trial = run(pattern, context);
            if (rate(trial) > rate(best))
                best = trial;
        }
    }
    return best;
}

uint64_t traffic_bytes(enum traffic traffic, size_t array_bytes) {
    static const uint64_t TRANSFERS[TRAFFIC_COUNT] = {
        [TRAFFIC_READ] = 2, [TRAFFIC_UPDATE] = 3, [TRAFFIC_SCALE] = 4};
    return TRANSFERS[traffic] * array_bytes;
}
