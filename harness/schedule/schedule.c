#include "schedule/schedule.h"

#include "base/random.h"
#include "measure/ending.h"
#include "model/naming.h"
#include "results/tuned.h"
#include "schedule/quiet.h"
#include "schedule/review.h"

#include <math.h>

/* Warm-ups store nothing, so with a greater share they could use up every run's budget. */
static const double WARM_UP_SHARE = 0.1;

/* A first sample that has had this share of a budget without ending has had its chance. */
static const double FAIR_CHANCE = 0.5;

/* A program that stops itself every time must not keep a run going for ever. */
enum { MOST_TRIES_AFTER_A_PAUSE = 2 };

void schedule_begin(Schedule *schedule, Plan *plan, Executor executor, double deadline_s) {
    *schedule =
        (Schedule){.plan = plan, .executor = executor, .deadline_s = deadline_s, .round = 1};
    schedule->began_s = schedule_now(schedule);
    while (schedule->cases.count < plan->cases.count)
        list_push(NULL, &schedule->cases, (CaseTurns){0});
    forecast_begin(&schedule->forecast, plan);
    controls_begin(&schedule->controls, plan);
}

void schedule_release(Schedule *schedule) {
    free(schedule->cases.items);
    free(schedule->overruns.items);
    hash_index_release(&schedule->checked_variants);
    hash_index_release(&schedule->warm_variants);
    controls_release(&schedule->controls);
    forecast_release(&schedule->forecast);
    *schedule = (Schedule){0};
}

void schedule_add_case(Schedule *schedule, const Case *sweep_case) {
    Plan *plan = schedule->plan;
    CaseVersion *version = schedule->executor.version_of(schedule->executor.context, sweep_case);
    list_push(&plan->arena, &plan->cases,
              (PlannedCase){.sweep_case = sweep_case,
                            .version = version,
                            .binding = {.identity = sweep_case->identity, .key = version->key},
                            .state = PLAN_NEW});
    list_push(NULL, &schedule->cases, (CaseTurns){0});
    forecast_add_case(&schedule->forecast, schedule_case(schedule, sweep_case));
}

static CaseTurns *turns_of(const Schedule *schedule, const PlannedCase *planned) {
    return &schedule->cases.items[planned->sweep_case->position];
}

void schedule_order(Schedule *schedule, PlannedCase *planned, SampleOrder order) {
    quota_order(&planned->quota, schedule->plan->sweep, planned->sweep_case, order);
    planned->selected = planned->selected || order.samples > 0;
    turns_of(schedule, planned)->turns = 0;
}

static double own_put_off_s(const Schedule *schedule, const PlannedCase *planned) {
    double put_off_s = planned->quota.taken[ROLE_TIMED] ? 0 : planned->version->put_off_s;
    return put_off_s > FAIR_CHANCE * schedule_budget_s(schedule) ? put_off_s : 0;
}

double schedule_put_off_s(const Schedule *schedule, const PlannedCase *planned) {
    double put_off_s = own_put_off_s(schedule, planned);
    Partners partners = plan_partners(schedule->plan, planned);
    for (size_t i = 0; i < partners.count; i++)
        put_off_s += own_put_off_s(schedule, partners.items[i]);
    return put_off_s;
}

int schedule_turns_left(const Schedule *schedule, const PlannedCase *planned) {
    int wanted = plan_may_run(planned) ? quota_turns_left(&planned->quota) : 0;
    return MAX(0, wanted - turns_of(schedule, planned)->withheld);
}

/* Whether a sample of the case may still end before `deadline_s`. */
static bool has_time(const Schedule *schedule, const Case *sweep_case, double deadline_s) {
    double least_s = sweep_case->unlisted ? 0 : forecast_at_least(&schedule->forecast, sweep_case);
    return schedule_now(schedule) + least_s < deadline_s;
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
    Arena arena SCOPED(arena_release) = {0};
    schedule->events.finished(schedule->events.context, planned->sweep_case, sample,
                              plan_wrong_answer(schedule->plan, planned, sample, &arena));
}

/* A round lasts until some case comes up again, so its samples are neighbours. Those that only
 * accompany others, as controls and discarded samples do, join the round that is under way. */
static int join_round(Schedule *schedule, const PlannedCase *planned, const Sample *sample) {
    const RoleTraits *role = &role_traits[sample->role];
    if (!role->extra && !role->for_observer && !sample_is_discarded(sample)) {
        CaseTurns *turns = turns_of(schedule, planned);
        schedule->round += turns->round == schedule->round;
        turns->round = schedule->round;
    }
    return schedule->round;
}

/* A sample that is not good is stored as a timed one, whatever it was taken for, so that the report
 * shows the failure. But one that ran and failed under an observer is not the case's failure. */
static bool store(Schedule *schedule, PlannedCase *planned, SampleRole role, SampleEntry *entry,
                  Error *error) {
    const Executor *executor = &schedule->executor;
    Sample *sample = &entry->sample;
    bool keeps_role =
        sample->status == STATUS_OK || (role_traits[role].for_observer && !sample->provisional);
    sample->role = keeps_role ? role : ROLE_TIMED;
    sample->round = join_round(schedule, planned, sample);
    sample->paired = schedule->in_pair > 0;
    sample->opens_batch = planned->quota.order.opens_batch && role_traits[sample->role].fresh;
    entry->is_retake = planned->retakes > 0 && sample_counts(sample);
    planned->retakes -= entry->is_retake;
    if (executor->store && !repeats_last_outcome(planned->version, sample) &&
        !executor->store(executor->context, planned->version, entry, error))
        return false;
    /* A control's case is none of the plan's. */
    if (role == ROLE_CONTROL)
        return true;
    plan_note_sample(schedule->plan, planned, sample);
    forecast_note_sample(&schedule->forecast, planned->sweep_case, sample);
    planned->set_aside =
        planned->set_aside || (sample->provisional && !sample_was_cut_short(sample));
    if (schedule->heed)
        schedule->heed(schedule->heed_context, planned, sample);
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
    Arena arena SCOPED(arena_release) = {0};
    SampleEntry entry = skipped_entry(&arena, schedule, text_finish(&reason, &arena));
    entry.timeout_s = smaller->variant->process.timeout_s;
    bool ok = store(schedule, planned, ROLE_TIMED, &entry, error);
    if (ok)
        announce_result(schedule, planned, &entry.sample);
    return ok;
}

static bool skip_variant(Schedule *schedule, const Variant *variant, const char *reason,
                         Error *error) {
    reason = arena_string(&schedule->plan->arena, reason);
    Arena arena SCOPED(arena_release) = {0};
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

/* A process that passes a limit of its own was not ended by the budget, and nor was a warm-up that
 * has used up its share. */
static void note_overrun(Schedule *schedule, const Attempt *attempt) {
    double seconds = attempt->entry.timeout_s;
    if (attempt->out_of_time) {
        if (seconds > 0 && seconds != attempt->time_limit_s &&
            (attempt->role != ROLE_WARM_UP || attempt->cut_off_s == 0))
            list_push(NULL, &schedule->overruns, (Overrun){attempt->sweep_case, seconds});
        return;
    }
    size_t kept = 0;
    LIST_EACH (overrun, schedule->overruns)
        if (overrun->sweep_case != attempt->sweep_case)
            schedule->overruns.items[kept++] = *overrun;
    schedule->overruns.count = kept;
}

bool schedule_attempt(Schedule *schedule, Attempt *attempt, Error *error) {
    if (schedule->events.starting)
        schedule->events.starting(schedule->events.context, attempt->sweep_case, attempt->role);
    double started_s = schedule_now(schedule) - schedule->began_s;
    if (!schedule->executor.take(schedule->executor.context, attempt, error))
        return false;
    Sample *sample = &attempt->entry.sample;
    sample->started_s = round(started_s * 1e3) / 1e3;
    note_overrun(schedule, attempt);
    controls_note(&schedule->controls, attempt->sweep_case, attempt->role, sample_cost_s(sample),
                  sample->status == STATUS_OK);
    return sample->status != STATUS_SKIPPED ||
           skip_variant_if_unable(schedule, attempt->sweep_case->variant, sample->reason, error);
}

bool schedule_warm_up(Schedule *schedule, const PlannedCase *planned, Error *error) {
    const Case *sweep_case = planned->sweep_case;
    double cut_off_s = schedule->began_s + WARM_UP_SHARE * schedule_budget_s(schedule);
    bool ok = true;
    bool useful = !planned->blocked && hash_index_add(&schedule->warm_variants,
                                                      hash_word(0, sweep_case->variant->position));
    for (int i = 0; i < sweep_case->variant->warmups && ok && useful &&
                    has_time(schedule, sweep_case, cut_off_s);
         i++) {
        Attempt attempt = {.sweep_case = sweep_case,
                           .role = ROLE_WARM_UP,
                           .deadline_s = schedule->deadline_s,
                           .cut_off_s = cut_off_s,
                           .time_limit_s = planned->quota.order.time_limit_s};
        ok = schedule_attempt(schedule, &attempt, error);
        useful = attempt_exited_well(&attempt);
        arena_release(&attempt.arena);
    }
    return ok;
}

/* A process that passed its order's limit counts as skipped, so `run` still measures it in full. */
static void note_cut_short(const Schedule *schedule, Attempt *attempt) {
    if (!attempt->out_of_time || attempt->time_limit_s == 0 ||
        schedule_now(schedule) >= schedule->deadline_s)
        return;
    double started_s = attempt->entry.sample.started_s;
    const char *reason =
        arena_printf(&attempt->arena, CUT_SHORT " after %s, as it ran far longer than the best",
                     duration_text(attempt->time_limit_s).string);
    attempt->entry = skipped_entry(&attempt->arena, schedule, reason);
    attempt->entry.sample.started_s = started_s;
    attempt->entry.sample.values[METRIC_WALL] = attempt->time_limit_s;
    attempt->out_of_time = false;
}

/* A case that hangs must not take the others' time, in this run and in every later one. A sample
 * that needs a third of what is left could not give an interval anyway. That share halves with each
 * overrun, since many may hang. */
static double patience_s(const Schedule *schedule, const Case *sweep_case) {
    static const double FIRST_SHARE = 1.0 / 3, LEAST_TIMES_THE_GUESS = 4;
    double guess_s = forecast_guess(&schedule->forecast, sweep_case);
    if (isnan(guess_s) && sweep_case->baseline)
        guess_s = forecast_guess(&schedule->forecast, sweep_case->baseline);
    double share_s = FIRST_SHARE * (schedule->deadline_s - schedule_now(schedule));
    return fmax(ldexp(share_s, -(int)schedule->overruns.count), LEAST_TIMES_THE_GUESS * guess_s);
}

/* A timeout that fits is waited for, since it is recorded and so costs no later run anything.
 * Returns when patience ends. */
static double limit_sample(const Schedule *schedule, const PlannedCase *planned, Attempt *attempt) {
    const Case *own = planned->sweep_case;
    const CaseTurns *turns = turns_of(schedule, planned);
    double now_s = schedule_now(schedule);
    double cut_off_s = planned->quota.taken[ROLE_TIMED] ? schedule->deadline_s : turns->cut_off_s;
    bool timeout_fits = now_s + own->variant->process.timeout_s < cut_off_s;
    double until_s =
        turns->may_be_put_off && !timeout_fits ? now_s + patience_s(schedule, own) : INFINITY;
    attempt->cut_off_s = fmin(until_s, cut_off_s);
    return until_s;
}

/* When a first sample that begins now has had its chance. Its partners' time is part of that. */
static double end_of_fair_chance(const Schedule *schedule, const PlannedCase *planned) {
    double end_s = schedule_now(schedule) + FAIR_CHANCE * schedule_budget_s(schedule);
    Partners partners = plan_partners(schedule->plan, planned);
    for (size_t i = 0; i < partners.count; i++)
        end_s -= forecast_at_least(&schedule->forecast, partners.items[i]->sweep_case);
    return end_s;
}

/* Takes one sample and stores it, if it says anything about the case. A control that is not good
 * says nothing: a timeout at a busy hour must not cost a stored case its result. On return
 * `*discarded` tells whether the sample was paused, and was discarded as `may_discard` allowed. */
static bool measure_once(Schedule *schedule, PlannedCase *planned, SampleRole role,
                         bool may_discard, bool *discarded, Error *error) {
    const Executor *executor = &schedule->executor;
    Attempt attempt = {.sweep_case = planned->sweep_case,
                       .role = role,
                       .deadline_s = schedule->deadline_s,
                       .time_limit_s = planned->quota.order.time_limit_s};
    Sample *sample = &attempt.entry.sample;
    bool ok = wait_for_quiet(schedule, planned->sweep_case, error);
    double patient_until_s =
        role == ROLE_TIMED ? limit_sample(schedule, planned, &attempt) : INFINITY;
    bool is_first = role == ROLE_TIMED && !planned->quota.taken[role];
    double put_off_from_s =
        is_first ? fmin(patient_until_s, end_of_fair_chance(schedule, planned)) : INFINITY;
    ok = ok && schedule_attempt(schedule, &attempt, error);
    note_cut_short(schedule, &attempt);
    if (ok && attempt.out_of_time && schedule_now(schedule) >= put_off_from_s && executor->put_off)
        ok = executor->put_off(executor->context, planned->version, schedule_budget_s(schedule),
                               error);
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
        double left_s = schedule->deadline_s - schedule_now(schedule) - schedule->reserved_s;
        PlannedCase *control =
            controls_next(&schedule->controls, &schedule->forecast, fmax(0, left_s));
        if (!control)
            return true;
        bool discarded;
        if (!schedule_warm_up(schedule, control, error) ||
            !measure_once(schedule, control, ROLE_CONTROL, true, &discarded, error))
            return false;
    }
}

bool schedule_link_runs(Schedule *schedule, Error *error) {
    controls_ask_for_missing(&schedule->controls);
    return take_due_controls(schedule, error);
}

static bool take_sample(Schedule *schedule, PlannedCase *planned, SampleRole role, Error *error) {
    const Case *smaller = forecast_smaller_timeout(&schedule->forecast, planned);
    if (smaller)
        return skip_after_timeout(schedule, planned, smaller, error);
    bool discarded = true;
    for (int tries = 0; discarded && plan_may_run(planned); tries++) {
        if (!has_time(schedule, planned->sweep_case, schedule->deadline_s))
            schedule_leave_for_lack_of_time(schedule, planned);
        else if (!measure_once(schedule, planned, role, tries < MOST_TRIES_AFTER_A_PAUSE,
                               &discarded, error))
            return false;
    }
    return true;
}

/* An observed sample that is due shares the turn, so that the case keeps up with the others. */
static bool take_due_observed(Schedule *schedule, PlannedCase *planned, Error *error) {
    SampleRole role = quota_next_role(&planned->quota);
    return !role_traits[role].for_observer || !plan_may_run(planned) ||
           take_sample(schedule, planned, role, error);
}

static bool take_alone(Schedule *schedule, PlannedCase *planned, Error *error) {
    SampleRole role = quota_next_role(&planned->quota);
    return take_sample(schedule, planned, role, error) &&
           (role_traits[role].for_observer || take_due_observed(schedule, planned, error));
}

static bool pair_fits(const Schedule *schedule, PlannedCase *const *row, size_t count) {
    double end_s = schedule_now(schedule);
    for (size_t i = 0; i < count; i++)
        end_s += row[i]->out_of_time ? INFINITY
                                     : forecast_at_least(&schedule->forecast, row[i]->sweep_case);
    return end_s < schedule->deadline_s;
}

/* Begins the round of a pair, and draws the lot for the end from which its row is taken. */
static bool pair_goes_backwards(Schedule *schedule) {
    Random random = {hash_word(schedule->plan->sweep->sampling.seed, (uint64_t)++schedule->round)};
    return random_below(&random, 2);
}

bool schedule_take_pair(Schedule *schedule, PlannedCase *first, PlannedCase *second, Error *error) {
    PlannedCase *row[] = {first, second};
    if (!pair_fits(schedule, row, COUNT_OF(row))) {
        schedule_leave_for_lack_of_time(schedule, second);
        return true;
    }
    bool backwards = pair_goes_backwards(schedule), ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(row) && plan_may_run(first) && plan_may_run(second);
         i++) {
        schedule->in_pair++;
        ok = take_sample(schedule, row[i != backwards], ROLE_PAIR, error);
    }
    schedule->in_pair = 0;
    return ok;
}

/* The case stands between its partners. */
static bool take_pair(Schedule *schedule, PlannedCase *planned, Partners partners, Error *error) {
    const Sweep *sweep = schedule->plan->sweep;
    PlannedCase *row[] = {partners.items[0], planned, partners.items[1]};
    size_t count = 1 + MIN(partners.count, COUNT_OF(partners.items));
    if (!pair_fits(schedule, row, count)) {
        schedule_leave_for_lack_of_time(schedule, planned);
        return true;
    }
    bool backwards = pair_goes_backwards(schedule), ok = true;
    for (size_t i = 0; ok && i < count && plan_may_run(planned); i++) {
        PlannedCase *next = row[backwards ? count - 1 - i : i];
        int taken = next->quota.taken[ROLE_TIMED];
        schedule->in_pair++;
        ok = take_sample(schedule, next, ROLE_TIMED, error);
        if (next == planned)
            next->quota.pairs += next->quota.taken[ROLE_TIMED] - taken;
        else
            next->quota.owed = MAX(0, next->quota.owed - 1);
        /* A partner that has paid its last debt must still want the observed half of the pair. */
        quota_insist(&next->quota, 0);
        quota_revise(&next->quota, sweep, next->sweep_case);
    }
    for (size_t i = 0; ok && i < count; i++)
        ok = take_due_observed(schedule, row[backwards ? count - 1 - i : i], error);
    schedule->in_pair = 0;
    return ok;
}

bool schedule_give_turn(Schedule *schedule, PlannedCase *planned, Error *error) {
    Partners partners = plan_partners(schedule->plan, planned);
    Quota *quota = &planned->quota;
    quota->has_partners = quota->has_partners && partners.count;
    bool in_pair = quota->has_partners && quota->taken[ROLE_TIMED] < quota->wanted[ROLE_TIMED] &&
                   !forecast_smaller_timeout(&schedule->forecast, planned);
    turns_of(schedule, planned)->turns++;
    return (in_pair ? take_pair(schedule, planned, partners, error)
                    : take_alone(schedule, planned, error)) &&
           take_due_controls(schedule, error);
}
