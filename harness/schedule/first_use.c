#include "schedule/first_use.h"

#include <math.h>

enum { NEEDLESS_TO_STOP = 2 };
/* A warm-up was needed if it differed from the try by this factor, or took so much longer that a
 * try might have been cut short for it. */
static const double TELLING_FACTOR = 1.2, TELLING_DELAY_S = 0.5;
/* A warm-up may pass the try's time limit by a multiple of the longest delay so far, and by this
 * much while none is known. Then it gets at most this share of the budget that is left: it stores
 * nothing, so one that hung until the deadline would do so again in every call. */
static const double DELAY_MARGIN = 4, UNKNOWN_DELAY_S = 30, MOST_FOR_UNKNOWN_DELAY = 0.5;

bool first_use_warm_up(FirstUses *uses, Schedule *schedule, const PlannedCase *planned,
                       MetricId metric, Error *error) {
    const Case *sweep_case = planned->sweep_case;
    if (!sweep_case->variant->warmups || uses->needless_in_a_row >= NEEDLESS_TO_STOP ||
        !plan_remaining(planned))
        return true;
    double limit_s = planned->quota.order.time_limit_s;
    double left_s = fmax(0, schedule->deadline_s - schedule_now(schedule));
    double delay_s = uses->longest_delay_s > TELLING_DELAY_S
                         ? DELAY_MARGIN * uses->longest_delay_s
                         : fmin(UNKNOWN_DELAY_S, MOST_FOR_UNKNOWN_DELAY * left_s);
    Attempt attempt = {.sweep_case = sweep_case,
                       .role = ROLE_WARM_UP,
                       .deadline_s = schedule->deadline_s,
                       .time_limit_s = limit_s > 0 ? limit_s + delay_s : 0};
    bool ok = schedule_attempt(schedule, &attempt, error);
    const Sample *sample = &attempt.entry.sample;
    if (ok && sample->status == STATUS_OK) {
        uses->warmed = sweep_case;
        uses->wall_s = sample->values[METRIC_WALL];
        uses->value = sample->values[metric];
    }
    arena_release(&attempt.arena);
    return ok;
}

void first_use_judge(FirstUses *uses, const Case *sweep_case, const Sample *sample,
                     MetricId metric) {
    if (uses->warmed != sweep_case || !sample_counts(sample))
        return;
    double delay_s = uses->wall_s - sample->values[METRIC_WALL];
    double factor = uses->value / sample->values[metric];
    bool was_needed = delay_s > TELLING_DELAY_S || fmax(factor, 1 / factor) > TELLING_FACTOR;
    uses->needless_in_a_row = was_needed ? 0 : uses->needless_in_a_row + 1;
    uses->longest_delay_s = fmax(uses->longest_delay_s, delay_s);
    uses->warmed = NULL;
}
