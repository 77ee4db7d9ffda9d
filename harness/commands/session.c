#include "commands/session.h"

#include "base/clock.h"
#include "measure/ending.h"
#include "model/observed.h"
#include "results/tuned.h"
#include "schedule/schedule.h"

#include <math.h>

/* A trial is cut short when it has run this many times as long as the best one, and this many
 * seconds longer too, so that a hiccup does not end a trial of milliseconds. */
static const double CUT_FACTOR = 4, CUT_MARGIN_S = 1;

const CaseVersion *session_version(const TuneSession *session, const Case *sweep_case) {
    return sweep_case ? session->cases.items[sweep_case->position].version : NULL;
}

Target *session_target_of(const TuneSession *session, const Case *sweep_case) {
    LIST_EACH (target, session->targets)
        if (target_has(*target, sweep_case))
            return *target;
    return NULL;
}

static StoredTuning stored_tuning(const TuneSession *session, const Case *sweep_case,
                                  const size_t *tuning) {
    return (StoredTuning){tuning, session_version(session, sweep_case),
                          session_version(session, sweep_case->answer_baseline), NULL};
}

void session_replay(TuneSession *session, Target *target) {
    StoredTunings tunings = {0};
    LIST_EACH (planned, session->cases) {
        const Case *sweep_case = planned->sweep_case;
        const size_t *tuning = target_has(target, sweep_case) && !planned->set_aside
                                   ? target_tuning(target, sweep_case)
                                   : NULL;
        if (tuning)
            list_push(NULL, &tunings, stored_tuning(session, sweep_case, tuning));
    }
    tuner_replay(&target->tuner, &target->costing, &tunings);
    free(tunings.items);
}

static const Sample *good_sample(const TuneSession *session, const Case *sweep_case) {
    const CaseVersion *version = session_version(session, sweep_case);
    const Sample *sample = version ? samples_reference(&version->extras) : NULL;
    return sample || !version ? sample : samples_reference(&version->samples);
}

double session_cost_s(const TuneSession *session, const Case *sweep_case) {
    const Sample *sample = good_sample(session, sweep_case);
    return sample ? sample_cost_s(sample) : 0;
}

const Case *target_favourite(Target *target) {
    const Trial *trial = tuner_favourite(&target->tuner);
    Case *sweep_case = NULL;
    Error ignored; /* The tuning has been tried, so its case is known. */
    if (trial)
        target_case(target, trial->tuning, &sweep_case, &ignored);
    return sweep_case;
}

/* Cases that run exactly the same thing get different keys, as case_keys gives them. */
static void add_new_case(TuneSession *session, Case *sweep_case) {
    Job *job = &session->job;
    Arena arena = {0};
    Recipe recipe;
    recipe_for_case(&job->runner.context, sweep_case, &arena, &recipe);
    CaseVersion *version;
    while ((version = record_version(&job->record, &recipe.key))->sweep_case)
        recipe.key.whole = key_of_twin(recipe.key.whole);
    version->sweep_case = sweep_case;
    list_push(NULL, &session->cases,
              (PlannedCase){.sweep_case = sweep_case,
                            .version = version,
                            .binding = {.identity = sweep_case->identity, .key = recipe.key}});
    arena_release(&arena);
}

/* A long run says that a tuning is bad only if the measure is a time or a rate. It says nothing of
 * a file's size, say. */
static bool slow_is_bad(const Costing *costing) {
    const Metric *metric = &costing->sweep->metrics.items[costing->measure];
    return metric->higher_is_better ? string_ends_with(metric->unit, "/s") : metric_is_time(metric);
}

/* Gives 0 for no limit. A baseline is never cut short, since its answer is needed to check the
 * others. */
static double time_limit(const TuneSession *session, Target *target, const Case *sweep_case) {
    const Sample *best = good_sample(session, target_favourite(target));
    if (!best || sweep_case == sweep_case->answer_baseline || !slow_is_bad(&target->costing))
        return 0;
    double best_s = best->values[METRIC_WALL];
    return fmax(CUT_FACTOR * best_s, best_s + CUT_MARGIN_S);
}

/* A trial that was cut short is stored as skipped, so that `run` still measures it in full. */
static void note_cut_short(const TuneSession *session, Attempt *attempt) {
    const char *reason =
        arena_printf(&attempt->arena, CUT_SHORT " after %s, as far slower than the best",
                     duration_text(attempt->time_limit_s).string);
    attempt->entry = (SampleEntry){
        .sample = sample_not_started(&attempt->arena, &session->job.sweep, STATUS_SKIPPED, reason),
        .timeout_s = NAN};
    attempt->out_of_time = false;
}

static bool attempt_once(TuneSession *session, const Target *target, Attempt *attempt,
                         Error *error) {
    Executor executor = job_executor(&session->job);
    double started_s = clock_seconds(CLOCK_BOOTTIME) - session->began_s;
    session->events.starting(session->events.context, target, attempt->sweep_case, attempt->role);
    if (!executor.take(executor.context, attempt, error))
        return false;
    if (attempt->changed_file)
        return error_machine(error,
                             "%s changed during the search; tune again to search the new version",
                             attempt->changed_file);
    if (attempt->out_of_time && attempt->time_limit_s > 0 &&
        clock_seconds(CLOCK_BOOTTIME) < session->deadline_s)
        note_cut_short(session, attempt);
    session->budget_spent = attempt->out_of_time;
    attempt->entry.sample.started_s = round(started_s * 1e3) / 1e3;
    return true;
}

static bool warm_up(TuneSession *session, Target *target, const Case *sweep_case, double limit_s,
                    Error *error) {
    double cut_off_s = warm_up_cut_off(session->began_s, session->deadline_s);
    bool ok = true, useful = !target->warm;
    for (int i = 0; i < sweep_case->variant->warmups && ok && useful; i++) {
        if (clock_seconds(CLOCK_BOOTTIME) >= cut_off_s)
            break;
        Attempt attempt = {.sweep_case = sweep_case,
                           .role = ROLE_WARM_UP,
                           .deadline_s = session->deadline_s,
                           .cut_off_s = cut_off_s,
                           .time_limit_s = limit_s};
        ok = attempt_once(session, target, &attempt, error);
        useful = attempt_exited_well(&attempt);
        arena_release(&attempt.arena);
    }
    LIST_EACH (other, session->targets)
        (*other)->warm = (*other)->warm || (*other)->first_case->variant == sweep_case->variant;
    return ok;
}

/* As in a run, a sample that is not good is stored as a timed one, so that reports show it. */
static bool store(TuneSession *session, Attempt *attempt, size_t round, Error *error) {
    const PlannedCase *planned = &session->cases.items[attempt->sweep_case->position];
    Sample *sample = &attempt->entry.sample;
    sample->role = sample->status == STATUS_OK ? attempt->role : ROLE_TIMED;
    sample->round = (int)round;
    if (!version_has_samples(planned->version))
        writer_bind(&session->job.writer, planned->sweep_case, &planned->binding);
    Executor executor = job_executor(&session->job);
    return executor.store(executor.context, planned->version, &attempt->entry, error);
}

static void tell_tuner(TuneSession *session, Target *target, const size_t *tuning,
                       const Attempt *attempt) {
    const Sample *sample = &attempt->entry.sample;
    StoredTuning stored = stored_tuning(session, attempt->sweep_case, tuning);
    Text why_wrong = {0};
    tuner_take_sample(&target->tuner, &target->costing, &stored, sample, &why_wrong);
    bool skipped = sample->status == STATUS_SKIPPED && attempt->time_limit_s == 0;
    target->skips_in_a_row = skipped ? target->skips_in_a_row + 1 : 0;
    session->events.finished(session->events.context, target, attempt->sweep_case, sample,
                             why_wrong.bytes);
    text_release(&why_wrong);
}

/* A fresh sample gives end-to-end time, so it runs under no probe. Where a probe gives a measure,
 * an observed sample goes before each. One that fails is dropped, since it need not be the case's
 * fault. */
static bool observe(TuneSession *session, Target *target, const Case *sweep_case, size_t round,
                    Error *error) {
    if (!(observers_of_measures(&session->job.sweep, sweep_case->variant) & PROBING_OBSERVERS))
        return true;
    Attempt attempt = {
        .sweep_case = sweep_case, .role = ROLE_OBSERVED, .deadline_s = session->deadline_s};
    bool ok = attempt_once(session, target, &attempt, error);
    if (ok && !session->budget_spent && attempt.entry.sample.status == STATUS_OK)
        ok = store(session, &attempt, round, error);
    arena_release(&attempt.arena);
    return ok;
}

bool session_case(TuneSession *session, Target *target, const size_t *tuning, Case **sweep_case,
                  Error *error) {
    if (!target_case(target, tuning, sweep_case, error))
        return false;
    if (*sweep_case && (*sweep_case)->position == session->cases.count) {
        (*sweep_case)->answer_baseline = target->first_case->answer_baseline;
        add_new_case(session, *sweep_case);
    }
    return true;
}

bool session_sample(TuneSession *session, Target *target, const size_t *tuning, SampleRole role,
                    size_t round, Error *error) {
    Case *sweep_case;
    if (!session_case(session, target, tuning, &sweep_case, error))
        return false;
    double limit_s = role == ROLE_SEARCH ? time_limit(session, target, sweep_case) : 0;
    bool ok = target->warm || warm_up(session, target, sweep_case, limit_s, error);
    if (ok && (role == ROLE_FINAL || role == ROLE_BASELINE))
        ok = observe(session, target, sweep_case, round, error);
    bool again = ok;
    for (int retakes = 0; again; retakes++) {
        Attempt attempt = {.sweep_case = sweep_case,
                           .role = role,
                           .deadline_s = session->deadline_s,
                           .time_limit_s = limit_s};
        ok = attempt_once(session, target, &attempt, error);
        bool taken = ok && !session->budget_spent;
        again =
            taken && retakes < MOST_TRIES_AFTER_A_PAUSE && sample_was_paused(&attempt.entry.sample);
        attempt.entry.sample.flags |= (unsigned)again << FLAG_DISCARDED;
        if (taken)
            ok = store(session, &attempt, round, error);
        if (taken && ok && !again)
            tell_tuner(session, target, tuning, &attempt);
        again = again && ok;
        arena_release(&attempt.arena);
    }
    return ok;
}
