#include "gpu/timeline.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PENDING = 1 << 20 };

static int by_start(const void *left, const void *right) {
    const Interval *a = left, *b = right;
    return (a->start_ns > b->start_ns) - (a->start_ns < b->start_ns);
}

static void settle_earliest(Timeline *timeline, size_t count) {
    qsort(timeline->pending, timeline->count, sizeof(Interval), by_start);
    for (size_t i = 0; i < count; i++) {
        Interval interval = timeline->pending[i];
        if (interval.start_ns < timeline->settled_until_ns)
            interval.start_ns = timeline->settled_until_ns;
        if (interval.end_ns > interval.start_ns) {
            timeline->settled_ns += interval.end_ns - interval.start_ns;
            timeline->settled_until_ns = interval.end_ns;
        }
    }
    timeline->count -= count;
    memmove(timeline->pending, timeline->pending + count, timeline->count * sizeof(Interval));
}

bool timeline_add(Timeline *timeline, Interval interval) {
    if (!timeline->pending)
        timeline->pending = malloc(MOST_PENDING * sizeof(Interval));
    if (!timeline->pending)
        return false;
    if (timeline->count == MOST_PENDING)
        settle_earliest(timeline, MOST_PENDING / 2);
    timeline->pending[timeline->count++] = interval;
    return true;
}

int64_t timeline_covered_ns(Timeline *timeline) {
    if (timeline->count)
        settle_earliest(timeline, timeline->count);
    return timeline->settled_ns;
}
