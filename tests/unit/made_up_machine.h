/* A machine for testing the schedule. Its clock moves only when a sample is taken, and a function
 * of the test's says how long each takes. It keeps a real record, but starts no process. */
#pragma once

#include "base/files.h"
#include "cases/case_list.h"
#include "config/config.h"
#include "record/record.h"
#include "record/writer.h"
#include "results/source.h"
#include "results/stored_cases.h"
#include "schedule/revisions.h"
#include "schedule/strategies.h"
#include "schedule/tune.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { MADE_UP_CPUS = 8 };

typedef struct {
    const Case *sweep_case;
    SampleRole role;
    double started_s;
} Started;

typedef struct MadeUpMachine {
    /* Returns the seconds that the process takes. It may also set the sample's flags or status. */
    double (*behave)(struct MadeUpMachine *machine, const Case *sweep_case, Sample *sample);
    size_t max_trials;       /* if not 0, it tunes in place of running every case */
    size_t builds_at_once;   /* `behave` must then count the time of the builds */
    bool has_revisions;      /* the config lists them as a stored one does, so git is not asked */
    double bisect_threshold; /* if not 0, it bisects in place of running every case */
    double now_s;
    double busy_from_s, busy_until_s; /* when other people's work is running */
    LIST(Started) started;            /* in the last run */
    char folder[40];                  /* in memory, where syncing the record costs nothing */
    Sweep sweep;
    Space space;
    Targets targets;
    CaseContext context;
    Record record;
    Plan plan;
    Run run;
    Writer writer;
    Schedule schedule;
} MadeUpMachine;

static inline double made_up_now(void *context) {
    return ((MadeUpMachine *)context)->now_s;
}

static inline bool made_up_take(void *context, Attempt *attempt, Error *error) {
    (void)error;
    MadeUpMachine *machine = context;
    const Variant *variant = attempt->sweep_case->variant;
    list_push(&machine->sweep.arena, &machine->started,
              (Started){attempt->sweep_case, attempt->role, machine->now_s});
    attempt->entry = (SampleEntry){.sample = sample_blank(&attempt->arena, &machine->sweep),
                                   .output = {.out = "", .err = ""},
                                   .reading_rules = variant->output.reading_rules,
                                   .timeout_s = NAN};
    Sample *sample = &attempt->entry.sample;
    sample->exit_code = 0;
    double seconds = machine->behave(machine, attempt->sweep_case, sample);
    double end_s = attempt->cut_off_s > 0 ? attempt->cut_off_s : attempt->deadline_s;
    double limit_s = fmin(variant->process.timeout_s, end_s - machine->now_s);
    if (attempt->time_limit_s > 0)
        limit_s = fmin(limit_s, attempt->time_limit_s);
    if (seconds > limit_s) {
        seconds = attempt->entry.timeout_s = limit_s;
        attempt->out_of_time = limit_s < variant->process.timeout_s;
        sample->status = STATUS_TIMEOUT;
        sample->exit_code = -1;
        sample->reason = "timed out";
    }
    sample->values[METRIC_WALL] = sample->values[METRIC_E2E] = seconds;
    machine->now_s += seconds;
    return true;
}

static inline bool made_up_store(void *context, CaseVersion *version, SampleEntry *entry,
                                 Error *error) {
    MadeUpMachine *machine = context;
    if (machine->max_trials && !version_has_samples(version))
        writer_bind(&machine->writer, version->sweep_case,
                    &schedule_case(&machine->schedule, version->sweep_case)->binding);
    return writer_add_sample(&machine->writer, version, entry, error);
}

static inline bool made_up_put_off(void *context, CaseVersion *version, double budget_s,
                                   Error *error) {
    return writer_put_off(&((MadeUpMachine *)context)->writer, version, budget_s, error);
}

static inline CaseVersion *made_up_version_of(void *context, const Case *sweep_case) {
    MadeUpMachine *machine = context;
    return version_for_new_case(&machine->record, &machine->context, sweep_case);
}

static inline bool made_up_is_busy(void *context, const Case *sweep_case) {
    (void)sweep_case;
    const MadeUpMachine *machine = context;
    return machine->now_s >= machine->busy_from_s && machine->now_s < machine->busy_until_s;
}

static inline size_t made_up_builds_at_once(void *context, const Case *sweep_case) {
    (void)sweep_case;
    return MAX(1, ((const MadeUpMachine *)context)->builds_at_once);
}

static inline bool made_up_sleep(void *context, double seconds, Error *error) {
    (void)error;
    ((MadeUpMachine *)context)->now_s += seconds;
    return true;
}

static inline void made_up_close(MadeUpMachine *machine) {
    schedule_release(&machine->schedule);
    plan_release(&machine->plan);
    record_release(&machine->record);
    programs_release(&machine->context.programs);
    targets_release(&machine->targets);
    space_release(&machine->space);
    sweep_release(&machine->sweep);
    machine->started = (__typeof__(machine->started)){0};
}

static inline bool made_up_list_cases(MadeUpMachine *machine, const Strings *only, Error *error) {
    if (!machine->max_trials)
        return sweep_expand(&machine->sweep, MADE_UP_CPUS, MADE_UP_CPUS, error);
    if (!space_open(&machine->space, &machine->sweep, MADE_UP_CPUS, MADE_UP_CPUS, error) ||
        !targets_list(&machine->targets, &machine->space, machine->max_trials, only, error))
        return false;
    space_add_stored_cases(&machine->space, &machine->record, true);
    sweep_link_baselines(&machine->sweep);
    return true;
}

/* Plans a run of the config. Its text may use single quotes, to spare the tests their escapes. */
static inline void made_up_plan(MadeUpMachine *machine, const char *config, PlanChoices choices,
                                double budget_s) {
    made_up_close(machine);
    if (!*machine->folder)
        assert_non_null(mkdtemp(strcpy(machine->folder, "/dev/shm/sweepbench-test-XXXXXX")));
    char *json = strdup(config);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    Sweep *sweep = &machine->sweep;
    Error error;
    ConfigOrigin origin = {.path = "sweep.json",
                           .kernels_dir = machine->has_revisions ? NULL : machine->folder};
    if (!config_parse(sweep, &origin, json, strlen(json), &error) ||
        !record_open(&machine->record, machine->folder, &error) ||
        !made_up_list_cases(machine, &choices.only, &error))
        fail_msg("%s", error.message);
    free(json);
    machine->context = (CaseContext){.sweep = sweep, .machine = 1};
    CaseKey *keys = case_keys(&machine->context, NULL);
    assert_true(plan_build(&machine->plan, sweep, &machine->record, keys, &choices, &error));
    plan_list_stored(&machine->plan, &machine->record, &machine->context, &choices);
    free(keys);
    Executor executor = {.context = machine,
                         .now = made_up_now,
                         .take = made_up_take,
                         .store = made_up_store,
                         .put_off = made_up_put_off,
                         .version_of = made_up_version_of,
                         .is_busy = made_up_is_busy,
                         .builds_at_once = made_up_builds_at_once,
                         .sleep = made_up_sleep};
    schedule_begin(&machine->schedule, &machine->plan, executor, machine->now_s + budget_s);
}

static inline void made_up_run(MadeUpMachine *machine, const char *config, PlanChoices choices,
                               double budget_s) {
    made_up_plan(machine, config, choices, budget_s);
    machine->run =
        (Run){.machine = {
                  .cpu = "made up", .class_hash = 1, .cores = MADE_UP_CPUS, .cpus = MADE_UP_CPUS}};
    machine->run.tuned_by =
        machine->max_trials ? machine->sweep.metrics.items[machine->sweep.measures.items[0]].name
                            : NULL;
    writer_begin(&machine->writer, &machine->record, &machine->sweep, &machine->run);
    LIST_EACH (planned, machine->plan.cases)
        if (!machine->max_trials || version_has_samples(planned->version))
            writer_bind(&machine->writer, planned->sweep_case, &planned->binding);
    Error error;
    if (!writer_commit(&machine->writer, &error) ||
        !(machine->max_trials
              ? strategy_tune(&machine->schedule, &machine->targets, &choices, &error)
          : machine->bisect_threshold > 0
              ? strategy_bisect(&machine->schedule, machine->bisect_threshold, &error)
              : strategy_whole_run(&machine->schedule, &error)))
        fail_msg("%s", error.message);
    writer_release(&machine->writer);
}

static inline void made_up_release(MadeUpMachine *machine) {
    made_up_close(machine);
    folder_remove(machine->folder);
}

static inline bool is_variant(const Case *sweep_case, const char *name) {
    return string_equal(sweep_case->variant->name, name);
}

/* The case's number on the named axis, or 1 if it does not use the axis. */
static inline double number_on_axis(const MadeUpMachine *machine, const Case *sweep_case,
                                    const char *name) {
    for (size_t axis = 0; axis < machine->sweep.axes.count; axis++)
        if (sweep_case->values[axis] && string_equal(machine->sweep.axes.items[axis].name, name))
            return sweep_case->values[axis]->number;
    return 1;
}

/* The processes that the last run started for a variant (NULL means any) in a role. */
static inline int count_started(const MadeUpMachine *machine, const char *variant,
                                SampleRole role) {
    int count = 0;
    LIST_EACH (started, machine->started)
        count += started->role == role && (!variant || is_variant(started->sweep_case, variant));
    return count;
}

/* Reads what the runs so far have stored, as a report does. */
static inline void made_up_open_results(const MadeUpMachine *machine, Source *source) {
    Error error;
    if (!source_open(source, &(SourceRequest){.location.path = machine->folder}, &error))
        fail_msg("%s", error.message);
}
