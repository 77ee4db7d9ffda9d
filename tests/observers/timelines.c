/* Holds the gpu tracer's timeline, made small, against a count of the nanoseconds that are covered.
 * It exits with the number of the first check that fails. */
#include "gpu/timeline.h"

#include <stdlib.h>

enum { INTERVALS = 3 * MOST_STRETCHES, APART_NS = 200000, STEP_NS = 50000, ROOM = 64 };

static Activity activity;
static bool covered[(INTERVALS + 8) * (APART_NS / STEP_NS) + 8];

int main(void) {
    Timeline timeline = {.covered = &activity, .room = ROOM};
    unsigned seed = 1;
    int64_t true_ns = 0, counted_ns = 0;
    for (int i = 0; i < INTERVALS; i++) {
        int64_t start = (i + rand_r(&seed) % 8) * (APART_NS / STEP_NS);
        int64_t end = start + 1 + (rand_r(&seed) % 8 ? 0 : 5);
        for (int64_t step = start; step < end; step++) {
            true_ns += covered[step] ? 0 : STEP_NS;
            covered[step] = true;
        }
        if (!timeline_add(&timeline, (Interval){start * STEP_NS, end * STEP_NS}))
            return 1;
    }
    if (timeline_add(&timeline, (Interval){0, 1})) /* This one is too late to be placed. */
        return 2;
    timeline_settle(&timeline);
    for (int64_t i = 0; i < activity.count; i++)
        counted_ns += activity.stretches[i].ns;
    return counted_ns != true_ns ? 3 : activity.coarseness == 0 ? 4 : 0;
}
