#include "measure/observers/profile/timed_part.h"

#include "profile_file.h"

#include <math.h>

/* gettimeofday counts no finer. */
static const double CLOCK_STEP_S = 2e-6;
/* Parts that start within this fraction of their length are as good as one. */
static const double SAME_PART = 0.1;

typedef struct {
    int32_t process;
    ClockReading clock;
} Reading;

typedef LIST(Reading) Readings;

static int by_process_and_value(const void *a, const void *b) {
    const Reading *left = a, *right = b;
    int64_t lead = left->process != right->process ? (int64_t)left->process - right->process
                                                   : left->clock.value_ns - right->clock.value_ns;
    return (lead > 0) - (lead < 0);
}

/* There are none if any were missed, since the right pair could be among those. */
static Readings sorted_readings(Arena *arena, const TracerFiles *files) {
    Readings readings = {0};
    LIST_EACH (header, *files) {
        const ProfileFile *file = (const ProfileFile *)*header;
        if (file->readings_missed)
            return (Readings){0};
        for (size_t i = 0; i < MIN(file->reading_count, FILE_READINGS); i++)
            list_push(arena, &readings, (Reading){file->process, file->readings[i]});
    }
    if (readings.count)
        qsort(readings.items, readings.count, sizeof(Reading), by_process_and_value);
    return readings;
}

static bool find_within(Readings readings, double printed_s, double tolerance_s, Stretch *part) {
    double least_error_s = INFINITY;
    int64_t earliest_ns = INT64_MAX, latest_ns = 0;
    size_t next = 0;
    LIST_EACH (start, readings) {
        /* The ends that fit best are the two on either side of this one. */
        Reading wanted = {start->process, {0, start->clock.value_ns + (int64_t)(printed_s * 1e9)}};
        while (next < readings.count && by_process_and_value(&readings.items[next], &wanted) < 0)
            next++;
        for (size_t i = next ? next - 1 : 0; i <= next && i < readings.count; i++) {
            const Reading *end = &readings.items[i];
            double error_s = fabs((double)(end->clock.value_ns - wanted.clock.value_ns)) / 1e9;
            if (end->process != start->process || end->clock.at_ns <= start->clock.at_ns ||
                error_s > tolerance_s)
                continue;
            earliest_ns = MIN(earliest_ns, start->clock.at_ns);
            latest_ns = MAX(latest_ns, start->clock.at_ns);
            if (error_s < least_error_s)
                *part = (Stretch){start->clock.at_ns, end->clock.at_ns,
                                  end->clock.at_ns - start->clock.at_ns};
            least_error_s = fmin(least_error_s, error_s);
        }
    }
    return isfinite(least_error_s) &&
           (double)(latest_ns - earliest_ns) <= SAME_PART * (double)part->ns;
}

bool timed_part_find(const TracerFiles *files, double printed_s, double step_s, Stretch *part) {
    Arena arena SCOPED(arena_release) = {0};
    Readings readings = sorted_readings(&arena, files);
    if (step_s > 0)
        return find_within(readings, printed_s, CLOCK_STEP_S + step_s, part);
    /* It has five digits or more. Six is the commonest, and leaves less to chance. */
    return find_within(readings, printed_s, CLOCK_STEP_S + 1e-5 * printed_s, part) ||
           find_within(readings, printed_s, CLOCK_STEP_S + 1e-4 * printed_s, part);
}
