#include "base/clock.h"
#include "cli/console.h"
#include "cli/job.h"
#include "cli/plan_view.h"
#include "commands/run.h"
#include "config/template.h"
#include "schedule/forecast/probe.h"

#include <unistd.h>

/* A missing program is reported now, so that it does not cost a night's run. */
static void add_missing_files(Text *out, Job *job) {
    Arena arena SCOPED(arena_release) = {0};
    Strings problems = {0};
    const Variant *told = NULL;
    LIST_EACH (planned, job->plan.cases) {
        const Variant *variant = planned->sweep_case->variant;
        if (!planned->selected || variant == told || variant->process.if_missing ||
            planned->sweep_case->problem != job->sweep.cases.items[0]->problem)
            continue;
        Recipe recipe;
        told = variant;
        recipe_for_case(&job->runner.context, planned->sweep_case, &arena, &recipe);
        if (recipe.problem)
            strings_add_once(
                &arena, &problems,
                arena_printf(&arena, "%s will fail: %s", variant->name, recipe.problem));
    }
    LIST_EACH (problem, problems) {
        text_add_one_line(out, *problem);
        text_add_char(out, '\n');
    }
}

/* A run cannot tell that the probe's files spare it the work, and a probe is not traced. */
static void add_shared_folders(Text *out, const Sweep *sweep) {
    Text names SCOPED(text_release) = {0};
    LIST_EACH (variant, sweep->variants) {
        const char *cwd = (*variant)->process.cwd;
        if (cwd && !template_names_build(cwd) && !(*variant)->process.prepare.count &&
            !(*variant)->process.cleanup.count)
            text_add_item(&names, ", ", (*variant)->name);
    }
    if (names.length)
        text_printf(out,
                    "Any output of the probe stays in the \"cwd\" of %s. If that would spare a run "
                    "its work, remove it in \"prepare\"\n",
                    names.bytes);
}

static void add_plan(Text *out, Job *job, const Forecast *forecast, const Probe *probe,
                     const Options *options) {
    plan_add_counts(out, &job->plan);
    /* After a probe the costliest cases say more than the first twenty new ones would. */
    unsigned unlisted = 1u << PLAN_STORED | (options->probe ? 1u << PLAN_NEW : 0);
    plan_add_cases(out, &job->plan, options->verbose ? ~0u : ~unlisted, options->verbose);
    if (!options->probe)
        add_missing_files(out, job);
    LIST_EACH (trouble, probe->troubles)
        text_printf(out, "%s\n", *trouble);
    if (probe->processes)
        text_printf(out, "Probe: %zu sample%s in %s, not stored\n", probe->processes,
                    plural(probe->processes), duration_text(probe->seconds).string);
    if (probe->processes)
        add_shared_folders(out, &job->sweep);
    plan_add_disturbed(out, &job->plan);
    plan_add_input_notes(out, &job->plan);
    forecast_add_outlook(out, forecast);
    if (options->probe || options->budget)
        forecast_add_costliest(out, forecast);
}

static int plan(const Options *options) {
    double probe_ends_s = clock_seconds(CLOCK_BOOTTIME) + PROBE_SECONDS, budget_s;
    Error error;
    if (!budget_option(options, &budget_s, &error))
        return console_fail(&error);
    Job job SCOPED(job_release);
    Schedule schedule SCOPED(schedule_release) = {0};
    Probe probe = {0};
    Text out SCOPED(text_release) = {0};
    bool ok = job_read_config(&job, job_request(options), &error) &&
              job_open(&job, JOB_TO_PLAN, NULL, &error);
    if (ok)
        schedule_begin(&schedule, &job.plan, job_executor(&job), probe_ends_s);
    if (ok && options->probe) {
        if (console_is_terminal(STDERR_FILENO))
            console_notice("timing small cases, for a minute at most");
        ok = probe_run(&probe, &schedule, &error);
    }
    if (ok)
        add_plan(&out, &job, &schedule.forecast, &probe, options);
    if (ok && options->budget)
        forecast_add_reach(&out, &schedule.forecast,
                           arena_printf(&probe.arena, "A budget of %s", options->budget),
                           budget_for_measuring(budget_s), options->verbose);
    int status = ok ? console_write(&out) : console_fail(&error);
    arena_release(&probe.arena);
    return status;
}

const Command command_plan = {
    .name = "plan",
    .operands = "[CONFIG]",
    .max_operands = 1,
    .summary = "Show what `run` would measure, why, and how long it may take",
    .details = "Lists the cases that are new, partly measured, stale, skipped or failed. It\n"
               "stores nothing, and only with --probe does it build or run any case. With\n"
               "--budget it says what a run of that length would reach. CONFIG defaults to\n"
               "sweep.json.\n",
    .options = {"dir", "probe", "budget", "fresh", "retry-failed", "retry-flagged", "only", "set",
                "revisions", "measure", "verbose"},
    .run = plan,
};
