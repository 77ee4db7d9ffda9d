#include "schedule/schedule.h"

#include "measure/ending.h"
#include "model/naming.h"

#include <math.h>

/* Warm-ups store nothing, so with a greater share they could use up every run's budget. */
static const double WARM_UP_SHARE = 0.1;

double warm_up_cut_off(double began_s, double deadline_s) {
    return began_s + WARM_UP_SHARE * (deadline_s - began_s);
}

void schedule_begin(Schedule *schedule, Plan *plan, Executor executor, double deadline_s) {
    *schedule = (Schedule){.plan = plan, .executor = executor, .deadline_s = deadline_s};
    schedule->began_s = schedule_now(schedule);
    forecast_begin(&schedule->forecast, plan);
    controls_begin(&schedule->controls, plan);
}

void schedule_release(Schedule *schedule) {
    hash_index_release(&schedule->checked_variants);
    controls_release(&schedule->controls);
    forecast_release(&schedule->forecast);
}

double schedule_now(const Schedule *schedule) {
    return schedule->executor.now(schedule->executor.context);
}

bool schedule_has_time(const Schedule *schedule, const Case *sweep_case, double deadline_s) {
    return schedule_now(schedule) + forecast_at_least(&schedule->forecast, sweep_case) < deadline_s;
}

void schedule_leave_for_lack_of_time(Schedule *schedule, PlannedCase *planned) {
    planned->set_aside = planned->out_of_time = schedule->budget_spent = true;
}

static void leave_changed_variant(Schedule *schedule, const Variant *variant, const char *path) {
    LIST_EACH (planned, schedule->plan->cases)
        if (planned->sweep_case->variant == variant)
            planned->set_aside = true;
    schedule->files_changed = true;
    if (schedule->events.file_changed)
        schedule->events.file_changed(schedule->events.context, variant, path);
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
 * shows the failure. But one that ran and failed under an observer is not the case's failure. */
static bool store(Schedule *schedule, PlannedCase *planned, SampleRole role, SampleEntry *entry,
                  Error *error) {
    const Executor *executor = &schedule->executor;
    Sample *sample = &entry->sample;
    bool keeps_role =
        sample->status == STATUS_OK || (role_serves_observers(role) && !sample->provisional);
    sample->role = keeps_role ? role : ROLE_TIMED;
    sample->round = planned->quota.taken[sample->role] + 1;
    entry->is_retake = planned->retakes > 0 && sample_counts(sample);
    planned->retakes -= entry->is_retake;
    if (executor->store && !repeats_last_outcome(planned->version, sample) &&
        !executor->store(executor->context, planned->version, entry, error))
        return false;
    plan_note_sample(schedule->plan, planned, sample);
    forecast_note_sample(&schedule->forecast, planned->sweep_case, sample);
    planned->set_aside = planned->set_aside || sample->provisional;
    return true;
}

static SampleEntry skipped_entry(Arena *arena, const Schedule *schedule, const char *reason) {
    return (SampleEntry){
        .sample = sample_not_started(arena, schedule->plan->sweep, STATUS_SKIPPED, reason),
        .timeout_s = NAN};
}

static bool skip_after_timeout(Schedule *schedule, PlannedCase *planned, const Case *smaller,
                               Error *error) {
    Text reason = {0};
    text_add(&reason, "a smaller problem timed out: ");
    case_describe(&reason, schedule->plan->sweep, smaller);
    Arena arena = {0};
    SampleEntry entry = skipped_entry(&arena, schedule, text_finish(&reason, &arena));
    bool ok = store(schedule, planned, ROLE_TIMED, &entry, error);
    if (ok)
        announce_result(schedule, planned, &entry.sample);
    arena_release(&arena);
    return ok;
}

static bool skip_variant(Schedule *schedule, const Variant *variant, const char *reason,
                         Error *error) {
    reason = arena_string(&schedule->plan->arena, reason);
    Arena arena = {0};
    SampleEntry entry = skipped_entry(&arena, schedule, reason);
    size_t cases = 0;
    bool ok = true;
    LIST_EACH (planned, schedule->plan->cases) {
        if (!ok || planned->sweep_case->variant != variant)
            continue;
        if (plan_remaining(planned)) {
            cases++;
            planned->state = PLAN_SKIPPED;
            planned->why = reason;
            ok = store(schedule, planned, ROLE_TIMED, &entry, error);
        }
        planned->set_aside = true;
    }
    arena_release(&arena);
    if (ok && schedule->events.variant_skipped)
        schedule->events.variant_skipped(schedule->events.context, variant, cases, reason);
    return ok;
}

/* One skipped case does not prove that the others would be skipped: a program may refuse only some
 * block sizes. So the variant is asked, once, through its check. */
static bool skip_variant_if_unable(Schedule *schedule, const Variant *variant, const char *reason,
                                   Error *error) {
    const Executor *executor = &schedule->executor;
    Hash id = hash_word(0, variant->position);
    if (!executor->find_obstacle || !hash_index_add(&schedule->checked_variants, id))
        return true;
    const char *obstacle;
    return executor->find_obstacle(executor->context, variant, &obstacle, error) &&
           (!obstacle || skip_variant(schedule, variant, reason, error));
}

bool schedule_attempt(Schedule *schedule, Attempt *attempt, Error *error) {
    if (schedule->events.starting)
        schedule->events.starting(schedule->events.context, attempt->sweep_case, attempt->role);
    double started_s = schedule_now(schedule) - schedule->began_s;
    if (!schedule->executor.take(schedule->executor.context, attempt, error))
        return false;
    Sample *sample = &attempt->entry.sample;
    sample->started_s = round(started_s * 1e3) / 1e3;
    controls_note(&schedule->controls, attempt->sweep_case, attempt->role, sample_cost_s(sample),
                  sample->status == STATUS_OK);
    return sample->status != STATUS_SKIPPED ||
           skip_variant_if_unable(schedule, attempt->sweep_case->variant, sample->reason, error);
}

static bool hold_back(Schedule *schedule, const Case *sweep_case, Error *error) {
    double until_s;
    if (!quiet_limit(&schedule->quiet, &schedule->executor, &schedule->forecast, sweep_case,
                     schedule->deadline_s, &until_s, error))
        return false;
    if (until_s == 0)
        return true;
    if (schedule->events.waiting)
        schedule->events.waiting(schedule->events.context, sweep_case, until_s);
    return quiet_wait(&schedule->quiet, &schedule->executor, sweep_case, until_s, error);
}

/* Takes one sample and stores it, if it says anything about the case. A control that is not good
 * says nothing: a timeout at a busy hour must not cost a stored case its result. On return
 * `*discarded` tells whether the sample was paused, and was discarded as `may_discard` allowed. */
static bool measure_once(Schedule *schedule, PlannedCase *planned, SampleRole role,
                         bool may_discard, bool *discarded, Error *error) {
    Attempt attempt = {
        .sweep_case = planned->sweep_case, .role = role, .deadline_s = schedule->deadline_s};
    Sample *sample = &attempt.entry.sample;
    bool ok = hold_back(schedule, planned->sweep_case, error) &&
              schedule_attempt(schedule, &attempt, error);
    *discarded = false;
    if (ok && attempt.changed_file) {
        leave_changed_variant(schedule, planned->sweep_case->variant, attempt.changed_file);
    } else if (ok && attempt.out_of_time && role != ROLE_CONTROL) {
        schedule_leave_for_lack_of_time(schedule, planned);
    } else if (ok && !planned->set_aside && !attempt.out_of_time &&
               (role != ROLE_CONTROL || sample->status == STATUS_OK)) {
        *discarded = may_discard && sample_was_paused(sample) && !sample->provisional;
        sample->flags |= (unsigned)*discarded << FLAG_DISCARDED;
        ok = store(schedule, planned, role, &attempt.entry, error);
        if (ok)
            announce_result(schedule, planned, sample);
    }
    arena_release(&attempt.arena);
    return ok;
}

static bool take_due_controls(Schedule *schedule, Error *error) {
    for (;;) {
        double left_s = fmax(0, schedule->deadline_s - schedule_now(schedule));
        PlannedCase *control = controls_next(&schedule->controls, &schedule->forecast, left_s);
        if (!control || !schedule_has_time(schedule, control->sweep_case, schedule->deadline_s))
            return true;
        bool discarded;
        if (!measure_once(schedule, control, ROLE_CONTROL, true, &discarded, error))
            return false;
    }
}

static bool take_next_sample(Schedule *schedule, PlannedCase *planned, Error *error) {
    bool discarded = true;
    for (int tries = 0; discarded && plan_remaining(planned); tries++) {
        if (!schedule_has_time(schedule, planned->sweep_case, schedule->deadline_s))
            schedule_leave_for_lack_of_time(schedule, planned);
        else if (!measure_once(schedule, planned, quota_next_role(&planned->quota),
                               tries < MOST_TRIES_AFTER_A_PAUSE, &discarded, error))
            return false;
    }
    return true;
}

bool schedule_give_turn(Schedule *schedule, PlannedCase *planned, Error *error) {
    const Case *smaller = forecast_smaller_timeout(&schedule->forecast, planned);
    if (smaller)
        return skip_after_timeout(schedule, planned, smaller, error);
    bool is_observed = role_serves_observers(quota_next_role(&planned->quota));
    if (!take_next_sample(schedule, planned, error))
        return false;
    /* An observed sample that is due shares the turn, so that the case keeps up with the others. */
    if (!is_observed && role_serves_observers(quota_next_role(&planned->quota)) &&
        !take_next_sample(schedule, planned, error))
        return false;
    return take_due_controls(schedule, error);
}
