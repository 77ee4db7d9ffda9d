#include "commands/tune.h"

#include "base/clock.h"
#include "cases/case_list.h"
#include "cases/cases.h"
#include "commands/stages.h"
#include "record/reader.h"
#include "results/stored_cases.h"

/* Takes the place of job_expand. */
static bool list_targets(TuneSession *session, size_t max_trials, Error *error) {
    Job *job = &session->job;
    const Machine *machine = &job->runner.host.machine;
    const Strings *only = &job->request.choices.only;
    if (!runner_open(&job->runner, error) ||
        !space_open(&session->space, &job->sweep, machine->cores, machine->cpus, error) ||
        !targets_list(&session->targets, &session->space, max_trials, error))
        return false;
    LIST_EACH (target, session->targets)
        (*target)->selected = variant_is_chosen((*target)->first_case->variant, only);
    job_show_warnings(job);
    return true;
}

static bool add_stored_cases(TuneSession *session, Error *error) {
    Record record;
    bool ok = record_open(&record, session->job.results_folder, error);
    if (ok)
        space_add_stored_cases(&session->space, &record, true);
    record_release(&record);
    sweep_link_baselines(&session->job.sweep);
    return ok;
}

/* A build that failed for every tuning is more likely the machine's fault than theirs. */
static bool nothing_has_worked(const TuneSession *session, const Variant *variant) {
    LIST_EACH (planned, session->job.plan.cases)
        if (planned->sweep_case->variant == variant &&
            session_cost_s(session, planned->sweep_case) > 0)
            return false;
    return true;
}

/* A case is set aside if what the record says of it is to be forgotten, and the case tried again.
 */
static void set_failures_aside(TuneSession *session) {
    const PlanChoices *choices = &session->job.request.choices;
    LIST_EACH (planned, session->cases) {
        bool unstarted = planned->state == PLAN_SKIPPED || planned->state == PLAN_UNSTARTED;
        bool redone = planned->binding.retry || (planned->binding.fresh && !choices->fresh);
        if (unstarted && !choices->retry_failed)
            unstarted = nothing_has_worked(session, planned->sweep_case->variant);
        planned->set_aside =
            planned->selected && (unstarted || (redone && !version_has_samples(planned->version)));
    }
}

static bool measure(TuneSession *session, RunOutcome *outcome, Error *error) {
    Job *job = &session->job;
    run_outcome_begin(outcome, job, session->deadline_s);
    LIST_EACH (planned, job->plan.cases)
        list_push(NULL, &session->cases, *planned);
    set_failures_aside(session);
    LIST_EACH (target, session->targets)
        session_replay(session, *target);
    bool ok = session_tune(session, error);
    ok = writer_sync(&job->writer, error) && ok;
    session->events.ended(session->events.context);
    activity_note(&job->activity, "writing the report", NULL, NULL);
    if (ok && (session->budget_spent || session->search_was_shortened))
        job->request.notice("the budget ended the search early; the same command goes on with it");
    return ok;
}

bool tune_sweep(const TuneRequest *request, RunOutcome *outcome, Error *error) {
    *outcome = (RunOutcome){.lock = -1};
    TuneSession session = {.events = request->events, .began_s = clock_seconds(CLOCK_BOOTTIME)};
    session.deadline_s = session.began_s + budget_for_measuring(request->budget_s);
    Job *job = &session.job;
    JobRequest job_request = request->job;
    job_request.tuning = true;
    bool ok = job_read_config(job, job_request, error) &&
              list_targets(&session, request->max_trials, error) &&
              job_claim_folders(job, &outcome->lock, error) && add_stored_cases(&session, error) &&
              job_start_runner(job, true, error) && runner_add_provenance(&job->runner, error) &&
              job_plan(job, error) && job_begin_run(job, error) &&
              measure(&session, outcome, error);
    free(session.cases.items);
    targets_release(&session.targets);
    space_release(&session.space);
    job_release(job);
    run_outcome_end(outcome);
    return ok;
}
