#include "schedule/schedule.h"

#include "measure/ending.h"

#include <math.h>

/* A program that stops itself every time must not keep the sweep going for ever. */
enum { MOST_RETAKES = 2 };

void schedule_begin(Schedule *schedule, Plan *plan, Executor executor, double deadline_s) {
    *schedule = (Schedule){.plan = plan, .executor = executor, .deadline_s = deadline_s};
    schedule->began_s = schedule_now(schedule);
    forecast_begin(&schedule->forecast, plan);
}

void schedule_release(Schedule *schedule) {
    forecast_release(&schedule->forecast);
}

double schedule_now(const Schedule *schedule) {
    return schedule->executor.now(schedule->executor.context);
}

bool schedule_has_time(const Schedule *schedule, const Case *sweep_case, double deadline_s) {
    return schedule_now(schedule) + forecast_at_least(&schedule->forecast, sweep_case) < deadline_s;
}

bool schedule_attempt(Schedule *schedule, Attempt *attempt, Error *error) {
    if (schedule->events.starting)
        schedule->events.starting(schedule->events.context, attempt->sweep_case, attempt->role);
    return schedule->executor.take(schedule->executor.context, attempt, error);
}

static void leave_changed_variant(Schedule *schedule, const Variant *variant, const char *path) {
    LIST_EACH (planned, schedule->plan->cases)
        if (planned->sweep_case->variant == variant)
            planned->set_aside = true;
    schedule->files_changed = true;
    if (schedule->events.file_changed)
        schedule->events.file_changed(schedule->events.context, variant, path);
}

static void leave_for_lack_of_time(Schedule *schedule, PlannedCase *planned) {
    planned->set_aside = schedule->budget_spent = true;
}

/* A skip for the same reason as last time is no news, and would grow the record on every run. */
static bool repeats_last_outcome(const CaseVersion *version, const Sample *sample) {
    const Sample *last =
        version->samples.count ? &version->samples.items[version->samples.count - 1] : NULL;
    return sample->provisional && last && last->provisional && last->status == sample->status &&
           string_equal(last->reason, sample->reason);
}

static void announce_result(Schedule *schedule, const PlannedCase *planned, const Sample *sample) {
    if (!schedule->events.finished)
        return;
    Arena arena = {0};
    schedule->events.finished(schedule->events.context, planned->sweep_case, sample,
                              plan_wrong_answer(schedule->plan, planned, sample, &arena));
    arena_release(&arena);
}

/* A sample that is not good is stored as a timed one, whatever it was taken for, so that the report
 * shows the failure. */
static bool store(Schedule *schedule, PlannedCase *planned, SampleRole role, SampleEntry *entry,
                  Error *error) {
    Sample *sample = &entry->sample;
    role = sample->status == STATUS_OK ? role : ROLE_TIMED;
    sample->role = role;
    sample->round = planned->quota.taken[role] + 1;
    if (!repeats_last_outcome(planned->version, sample) &&
        !schedule->executor.store(schedule->executor.context, planned->version, entry, error))
        return false;
    plan_note_sample(schedule->plan, planned, sample);
    forecast_note_sample(&schedule->forecast, planned->sweep_case, sample);
    planned->set_aside = sample->provisional;
    announce_result(schedule, planned, sample);
    return true;
}

static bool skip_after_timeout(Schedule *schedule, PlannedCase *planned, const Case *smaller,
                               Error *error) {
    const Sweep *sweep = schedule->plan->sweep;
    Text reason = {0};
    text_add(&reason, "a smaller problem timed out: ");
    case_describe(&reason, sweep, smaller);
    Arena arena = {0};
    SampleEntry entry = {
        .sample = sample_not_started(&arena, sweep, STATUS_SKIPPED, text_finish(&reason, &arena)),
        .timeout_s = NAN};
    bool ok = store(schedule, planned, ROLE_TIMED, &entry, error);
    arena_release(&arena);
    return ok;
}

static bool was_paused(const Sample *sample) {
    return sample->flags & (1u << FLAG_STOPPED | 1u << FLAG_SUSPENDED) && !sample->provisional;
}

/* `*retake` says on entry whether a paused sample may be discarded, and on return whether it was.
 */
static bool measure_once(Schedule *schedule, PlannedCase *planned, bool *retake, Error *error) {
    Attempt attempt = {.sweep_case = planned->sweep_case,
                       .role = quota_next_role(&planned->quota),
                       .deadline_s = schedule->deadline_s};
    Sample *sample = &attempt.entry.sample;
    double started_s = schedule_now(schedule) - schedule->began_s;
    bool ok = schedule_attempt(schedule, &attempt, error);
    *retake = *retake && ok && !attempt.changed_file && !attempt.out_of_time && was_paused(sample);
    if (ok && attempt.changed_file) {
        leave_changed_variant(schedule, planned->sweep_case->variant, attempt.changed_file);
    } else if (ok && attempt.out_of_time) {
        leave_for_lack_of_time(schedule, planned);
    } else if (ok) {
        sample->flags |= (unsigned)*retake << FLAG_DISCARDED;
        sample->started_s = round(started_s * 1e3) / 1e3;
        ok = store(schedule, planned, attempt.role, &attempt.entry, error);
    }
    arena_release(&attempt.arena);
    return ok;
}

bool schedule_give_turn(Schedule *schedule, PlannedCase *planned, Error *error) {
    const Case *smaller = forecast_smaller_timeout(&schedule->forecast, planned);
    if (smaller)
        return skip_after_timeout(schedule, planned, smaller, error);
    bool retake = true;
    for (int retakes = 0; retake; retakes++) {
        if (!schedule_has_time(schedule, planned->sweep_case, schedule->deadline_s)) {
            leave_for_lack_of_time(schedule, planned);
            return true;
        }
        retake = retakes < MOST_RETAKES;
        if (!measure_once(schedule, planned, &retake, error))
            return false;
    }
    return true;
}
