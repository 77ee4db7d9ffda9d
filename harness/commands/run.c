#include "commands/run.h"

#include "base/clock.h"
#include "base/files.h"
#include "model/naming.h"
#include "record/editions.h"
#include "schedule/revisions.h"
#include "schedule/strategies.h"

#include <math.h>
#include <unistd.h>

/* A program that is rebuilt during the night is planned again, but not without end. */
enum { MOST_PASSES = 3 };

typedef struct {
    RunRequest request;
    RunOutcome *outcome;
    double deadline_s;
    bool again, has_measured;
} Pass;

double budget_for_measuring(double budget_s) {
    return budget_s - fmin(0.05 * budget_s, 10);
}

/* A process that hangs leaves no sample, so no table would tell of it. */
static void warn_of_overrun(const Job *job, const Schedule *schedule) {
    static const double NOTABLE_SHARE = 0.25;
    Overrun longest = {0};
    double lost_s = 0;
    LIST_EACH (overrun, schedule->overruns) {
        longest = overrun->seconds > longest.seconds ? *overrun : longest;
        lost_s += overrun->seconds;
    }
    if (!longest.sweep_case || lost_s < NOTABLE_SHARE * schedule_budget_s(schedule))
        return;
    Text name SCOPED(text_release) = {0};
    case_describe(&name, &job->sweep, longest.sweep_case);
    job->request.notice("warning: %s had not ended after %s, and that time is lost; give it a "
                        "larger budget or, if it hangs, a \"timeout\" well within the budget",
                        name.bytes, duration_text(longest.seconds).string);
}

static bool measure(Pass *pass, Job *job, Error *error) {
    const RunRequest *request = &pass->request;
    RunOutcome *outcome = pass->outcome;
    const PlanChoices *choices = &request->job.choices;
    bool tunes = request->job.max_trials;
    double threshold = request->job.bisect_threshold;
    outcome->results_folder = arena_string(&outcome->arena, job->results_folder);
    job->activity = activity_begin(outcome->lock, pass->deadline_s - clock_seconds(CLOCK_BOOTTIME),
                                   &request->job.location.overrides, choices, job->run.number);
    Schedule schedule;
    schedule_begin(&schedule, &job->plan, job_executor(job), pass->deadline_s);
    request->began(request->context, &schedule, job);
    bool ok = job_trace_stored_cases(job, &schedule, error);
    pass->has_measured = !schedule.files_changed;
    if (ok && pass->has_measured)
        ok = tunes           ? strategy_tune(&schedule, &job->targets, choices, error)
             : threshold > 0 ? strategy_bisect(&schedule, threshold, error)
                             : strategy_whole_run(&schedule, error);
    ok = writer_sync(&job->writer, error) && ok;
    editions_save_hashes(&job->record, &job->runner.context);
    request->ended(request->context);
    activity_note(&job->activity, "writing the report", NULL, NULL);
    if (ok)
        warn_of_overrun(job, &schedule);
    if (ok && schedule.budget_spent)
        request->job.notice(
            tunes || threshold > 0
                ? "the budget ended the search early; the same command goes on with it"
            : request->job.is_brief ? "the budget is spent"
                                    : "the budget is spent; `sweepbench run` measures the rest");
    pass->again = schedule.files_changed;
    LIST_EACH (path, context_files(&job->runner.context)->products)
        if (pass->again)
            list_push(&outcome->arena, &pass->request.job.products,
                      arena_string(&outcome->arena, *path));
    outcome->task_had_bad_case = choices->task && plan_has_bad_case(&job->plan);
    schedule_release(&schedule);
    return ok;
}

static bool make_pass(Pass *pass, bool first, Error *error) {
    Job job;
    bool ok = job_read_config(&job, pass->request.job, error) &&
              job_open(&job, JOB_TO_MEASURE, first ? &pass->outcome->lock : NULL, error) &&
              measure(pass, &job, error);
    job_release(&job);
    return ok;
}

bool run_sweep(const RunRequest *request, RunOutcome *outcome, Error *error) {
    *outcome = (RunOutcome){.lock = -1};
    Pass pass = {.request = *request, .outcome = outcome, .again = true};
    pass.deadline_s = clock_seconds(CLOCK_BOOTTIME) + budget_for_measuring(request->budget_s);
    bool ok = true;
    for (int number = 0; ok && pass.again; number++) {
        pass.request.job.is_last_pass = number == MOST_PASSES - 1;
        ok = number < MOST_PASSES
                 ? make_pass(&pass, number == 0, error)
                 : error_machine(error, "a program keeps changing; run again when it is finished");
        /* What the first pass has measured again must not be measured a third time. */
        const PlanChoices *choices = &request->job.choices;
        pass.request.job.choices =
            (PlanChoices){.only = choices->only,
                          .task = choices->task,
                          .retry_flagged = choices->retry_flagged && !pass.has_measured};
    }
    if (outcome->results_folder && !path_is_folder(outcome->results_folder))
        outcome->results_folder = NULL;
    return ok;
}

void run_outcome_release(RunOutcome *outcome) {
    if (outcome->lock >= 0) {
        activity_end(outcome->lock);
        close(outcome->lock);
    }
    arena_release(&outcome->arena);
}
