#include "cli/console.h"
#include "cli/job.h"
#include "cli/plan_view.h"

/* A program that is not there is better heard of now than in the morning. */
static void add_missing_files(Text *out, Job *job) {
    Arena arena = {0};
    Strings problems = {0};
    const Variant *told = NULL;
    LIST_EACH (planned, job->plan.cases) {
        const Variant *variant = planned->sweep_case->variant;
        if (!planned->selected || variant == told || variant->if_missing ||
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
    arena_release(&arena);
}

static int plan(const Options *options) {
    Job job;
    Error error;
    Text out = {0};
    bool ok = job_open(&job, job_request(options), &error) && job_plan(&job, &error);
    if (ok) {
        plan_add_counts(&out, &job.plan);
        plan_add_cases(&out, &job.plan, options->verbose ? ~0u : ~(1u << PLAN_STORED),
                       options->verbose);
        add_missing_files(&out, &job);
        plan_add_outlook(&out, &job.plan);
    }
    int status = ok ? console_write(&out) : console_fail(&error);
    text_release(&out);
    job_release(&job);
    return status;
}

const Command command_plan = {
    .name = "plan",
    .operands = "[CONFIG]",
    .max_operands = 1,
    .summary = "Show what `run` would measure, why, and how long it may take",
    .details = "Lists the cases that are new, partly measured, stale, skipped or failed. It\n"
               "measures, builds and stores nothing. CONFIG defaults to sweep.json.\n",
    .options = {"dir", "fresh", "retry-failed", "only", "set", "verbose"},
    .run = plan,
};
