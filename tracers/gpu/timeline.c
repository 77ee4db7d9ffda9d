#include "gpu/timeline.h"

#include <stdlib.h>
#include <string.h>

static int by_start(const void *left, const void *right) {
    const Interval *a = left, *b = right;
    return (a->start_ns > b->start_ns) - (a->start_ns < b->start_ns);
}

static void settle_earliest(Timeline *timeline, size_t count) {
    qsort(timeline->pending, timeline->count, sizeof(Interval), by_start);
    for (size_t i = 0; i < count; i++) {
        Interval interval = timeline->pending[i];
        timeline->settled_start_ns = interval.start_ns;
        if (interval.start_ns < timeline->settled_until_ns)
            interval.start_ns = timeline->settled_until_ns;
        if (interval.end_ns > interval.start_ns) {
            activity_add(timeline->covered, interval.start_ns, interval.end_ns);
            timeline->settled_until_ns = interval.end_ns;
        }
    }
    timeline->count -= count;
    memmove(timeline->pending, timeline->pending + count, timeline->count * sizeof(Interval));
}

bool timeline_add(Timeline *timeline, Interval interval) {
    if (!timeline->pending)
        timeline->pending = malloc(timeline->room * sizeof(Interval));
    if (!timeline->pending)
        return false;
    if (timeline->count == timeline->room)
        settle_earliest(timeline, timeline->room / 2);
    if (interval.start_ns < timeline->settled_start_ns)
        return false;
    timeline->pending[timeline->count++] = interval;
    return true;
}

void timeline_settle(Timeline *timeline) {
    if (timeline->count)
        settle_earliest(timeline, timeline->count);
}
