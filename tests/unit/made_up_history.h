/* A row of commits on the made-up machine, with planted steps, and what a report would find. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/steps.h"
#include "base/random.h"
#include "made_up_machine.h"
#include "model/revision.h"

typedef struct {
    size_t commit; /* the first that has it */
    double factor; /* 0 for none */
    int threads;   /* it shows only on this many; 0 for all */
} PlantedStep;

typedef struct {
    MadeUpMachine machine; /* first, so that `behave` can find the rest */
    size_t commits;
    const char *settings; /* further keys of the config, each with its comma; or NULL */
    PlantedStep steps[3];
    size_t broken_from, broken_count; /* these commits fail */
    Random random;
    double noise, drift; /* standard deviations; the drift has a memory of 30 samples */
    double spikes;       /* the share of samples that take up to twice as long */
    /* If there are any, these take the place of the noise, one after the other from `at`. */
    const double *trace;
    size_t trace_count, at;
    double level;
} MadeUpHistory;

static inline double history_uniform(MadeUpHistory *history) {
    return ldexp((double)(random_next(&history->random) >> 11) + 0.5, -53);
}

static inline double history_normal(MadeUpHistory *history) {
    double radius = sqrt(-2 * log(history_uniform(history)));
    return radius * cos(2 * M_PI * history_uniform(history));
}

static inline size_t commit_of(const Sweep *sweep, const Case *sweep_case) {
    return strtoul(case_revision(sweep, sweep_case)->text, NULL, 10);
}

static inline double history_behave(MadeUpMachine *machine, const Case *sweep_case,
                                    Sample *sample) {
    MadeUpHistory *history = (MadeUpHistory *)machine;
    size_t commit = commit_of(&machine->sweep, sweep_case);
    if (commit - history->broken_from < history->broken_count) {
        sample->status = STATUS_FAILED;
        sample->reason = "it crashed";
    }
    double kept = exp(-1.0 / 30), seconds = 1;
    history->level = kept * history->level + sqrt(1 - kept * kept) * history_normal(history);
    seconds *= exp(history->noise * history_normal(history) + history->drift * history->level);
    if (history_uniform(history) < history->spikes)
        seconds *= 1 + history_uniform(history);
    if (history->trace_count)
        seconds = history->trace[history->at++ % history->trace_count];
    for (const PlantedStep *step = history->steps; step < history->steps + COUNT_OF(history->steps);
         step++)
        if (step->factor > 0 && commit >= step->commit &&
            (!step->threads || number_on_axis(machine, sweep_case, "threads") == step->threads))
            seconds *= step->factor;
    return seconds;
}

/* What the record shows after a run. */
typedef struct {
    size_t samples, commits_built; /* in that run */
    BisectState state;             /* the gravest of any case */
    size_t blamed;                 /* by `bisect`; 0 for none */
    size_t confirmed, steps[4];    /* of the history: how many, and the first few */
} HistoryOutcome;

static inline HistoryOutcome history_judge(const MadeUpMachine *machine) {
    const Sweep *sweep = &machine->sweep;
    HistoryOutcome outcome = {.samples = machine->started.count};
    HashIndex built SCOPED(hash_index_release) = {0};
    LIST_EACH (started, machine->started)
        outcome.commits_built +=
            hash_index_add(&built, hash_word(0, commit_of(sweep, started->sweep_case)));
    Arena arena SCOPED(arena_release) = {0};
    const CaseVersion **versions = arena_array(&arena, sweep->cases.count, sizeof(CaseVersion *));
    LIST_EACH (planned, machine->plan.cases)
        versions[planned->sweep_case->position] = planned->version;
    Dataset dataset SCOPED(dataset_release);
    Analysis analysis SCOPED(analysis_release);
    dataset_of_versions(&dataset, sweep, versions, &machine->plan.versions);
    analysis_build_speedups(&analysis, &dataset);
    Lineages lineages = lineages_of(&arena, &dataset);
    LIST_EACH (lineage, lineages) {
        Bisection bisection = lineage_bisection(*lineage, STEP_THRESHOLD);
        outcome.state = MAX(outcome.state, bisection.state);
        if (bisection.state == BISECT_FOUND)
            outcome.blamed = commit_of(sweep, bisection.step.after->sweep_case);
    }
    RevisionSteps confirmed = history_steps(&arena, &analysis, &lineages).confirmed;
    outcome.confirmed = confirmed.count;
    for (size_t i = 0; i < MIN(confirmed.count, COUNT_OF(outcome.steps)); i++)
        outcome.steps[i] = commit_of(sweep, confirmed.items[i].after->sweep_case);
    return outcome;
}

/* Runs or bisects, on top of what the history's record has already. */
static inline HistoryOutcome history_run(MadeUpHistory *history, bool bisects, double budget_s) {
    Text config SCOPED(text_release) = {0};
    text_printf(&config,
                "{%s 'variants': [{'name': 'p', 'command': ['{source_dir}/p'%s]}], 'revisions': [",
                history->settings ? history->settings : "",
                history->settings && strstr(history->settings, "threads") ? ", '{threads}'" : "");
    for (size_t commit = 0; commit < history->commits; commit++)
        text_printf(&config, "{'commit': '%040zu'},", commit);
    text_add(&config, "]}");
    if (!history->machine.behave)
        history->machine.behave = history_behave;
    history->machine.has_revisions = true;
    history->machine.bisect_threshold = bisects ? STEP_THRESHOLD : 0;
    made_up_run(&history->machine, config.bytes, (PlanChoices){0}, budget_s);
    return history_judge(&history->machine);
}

/* One run on an empty record, which is then removed. */
static inline HistoryOutcome history_trial(MadeUpHistory history, bool bisects) {
    HistoryOutcome outcome = history_run(&history, bisects, INFINITY);
    made_up_release(&history.machine);
    return outcome;
}
