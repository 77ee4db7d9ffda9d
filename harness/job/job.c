#include "job/job.h"

#include "base/clock.h"
#include "base/files.h"
#include "cases/case_list.h"
#include "cases/task_id.h"
#include "measure/machine/host.h"
#include "measure/runner.h"
#include "record/editions.h"
#include "record/fresh.h"
#include "record/record.h"
#include "results/stored_cases.h"

#include <math.h>
#include <poll.h>
#include <string.h>

static bool asks_for_versions(const Sweep *sweep) {
    LIST_EACH (variant, sweep->variants)
        if ((*variant)->process.version.count)
            return true;
    return false;
}

static bool measured_outside_slurm(const Record *record, const Machine *machine) {
    LIST_EACH (run, record->runs)
        if (!(*run)->job && (*run)->machine.class_hash == machine->class_hash)
            return true;
    return false;
}

/* Tools are asked for their versions only if this machine took some of the samples. */
static bool prepare_context(Runner *runner, const Sweep *sweep, const Record *record,
                            Error *error) {
    if (!runner_open(runner, error))
        return false;
    host_recall_class(&runner->host, record);
    const Machine *machine = &runner->host.machine;
    if (asks_for_versions(sweep) && measured_outside_slurm(record, machine))
        return runner_start_launcher(runner, error) &&
               runner_take_sweep(runner, sweep, NULL, error);
    runner->context = (CaseContext){
        .sweep = sweep, .machine = machine->class_hash, .topology = &runner->host.topology};
    return true;
}

bool find_present_programs(Sweep *sweep, Record *record, PresentPrograms *present, Error *error) {
    Runner runner SCOPED(runner_release);
    bool ok = prepare_context(&runner, sweep, record, error) &&
              runner_take_working_tree(&runner, record->folder, false, error);
    if (ok) {
        size_t count = sweep->cases.count;
        present->runnable = arena_array(&sweep->arena, count, sizeof *present->runnable);
        present->keys = arena_array(&sweep->arena, count, sizeof *present->keys);
        CaseKey *keys = editions_keys(record, &runner.context, EDITIONS_TO_SHOW, present->runnable);
        memcpy(present->keys, keys, count * sizeof *keys);
        free(keys);
    }
    return ok;
}

static void show_notices(const Job *job, const Strings *notices) {
    LIST_EACH (notice, *notices)
        job->request.notice("%s", *notice);
}

bool job_read_config(Job *job, JobRequest request, Error *error) {
    *job = (Job){.request = request, .writer.fd = -1};
    if (!location_load_config(&request.location, &job->sweep, error) ||
        !location_check_folder(&request.location, &job->sweep, error))
        return false;
    job->sweep.sampling.patience_s = request.patience_s;
    job->results_folder = location_folder(&request.location, &job->sweep, "results");
    job->reports_folder = location_folder(&request.location, &job->sweep, "reports");
    LIST_EACH (name, request.choices.only) {
        const Variant *variant;
        if (!sweep_need_variant(&job->sweep, *name, &variant, error))
            return error_usage(error, "--only: %s", error->message);
    }
    return !request.check || request.check(&job->sweep, error);
}

/* Of a space that only `tune` can take on, `try` lists just each target's first tuning. */
static bool list_cases(Job *job, JobUse use, Error *error) {
    const Machine *machine = &job->runner.host.machine;
    Sweep *sweep = &job->sweep;
    size_t trials = job->request.max_trials;
    if (!runner_open(&job->runner, error) ||
        ((trials || use == JOB_TO_TRY) &&
         !space_open(&job->space, sweep, machine->cores, machine->cpus, error)))
        return false;
    bool searches = trials || (space_size(&job->space) > MAX_CASES && !sweep->scaling.weak);
    if (searches
            ? !targets_list(&job->targets, &job->space, trials, &job->request.choices.only, error)
            : !sweep_expand(sweep, machine->cores, machine->cpus, error))
        return false;
    if (use == JOB_TO_TRY)
        sweep_order_cases(sweep);
    advise_on_environment(sweep);
    show_notices(job, &sweep->warnings);
    return true;
}

static const Case *coming_case(void *context, size_t *cursor) {
    const Plan *plan = context;
    while (*cursor < plan->cases.count) {
        const PlannedCase *planned = &plan->cases.items[(*cursor)++];
        if (plan_remaining(planned) || (planned->is_expected && !planned->set_aside))
            return planned->sweep_case;
    }
    return NULL;
}

static bool start_runner(Job *job, bool measures, Error *error) {
    bool keep_builds = measures && !job->request.choices.task;
    const char *builds =
        keep_builds ? path_join(&job->sweep.arena, job->results_folder, ".builds") : NULL;
    job->runner.builders =
        (Builders){job->request.jobs, measures ? coming_case : NULL, .context = &job->plan};
    job->runner.has_no_gpu = job->request.choices.task && job->sweep.slurm.gpus == 0;
    return runner_start_launcher(&job->runner, error) &&
           runner_take_sweep(&job->runner, &job->sweep, builds, error) &&
           runner_check_revisions(&job->runner, error) &&
           runner_take_working_tree(&job->runner, job->results_folder, measures, error);
}

/* A search goes on from the cases that the record has. */
static bool open_record(Job *job, Error *error) {
    if (!record_open(&job->record, job->results_folder, error))
        return false;
    if (job->request.max_trials) {
        space_add_stored_cases(&job->space, &job->record, true);
        sweep_link_baselines(&job->sweep);
    }
    return true;
}

static void settle_class(Job *job) {
    Host *host = &job->runner.host;
    if (*host->gpu.fault)
        job->request.notice(
            "warning: NVML fails: %s. The GPU cannot be watched, and stored results are kept",
            host->gpu.fault);
    host_recall_class(host, &job->record);
    job->runner.context.machine = host->machine.class_hash;
}

static bool has_rival_tasks(const Sweep *sweep, const char *task) {
    if (!task || sweep->slurm.max_parallel == 1)
        return false;
    SWEEP_EACH_CASE (sweep_case, sweep)
        if (!task_has_case(task, sweep, sweep_case))
            return true;
    return false;
}

static bool make_plan(Job *job, bool measures, Error *error) {
    settle_class(job);
    CaseContext *context = &job->runner.context;
    PlanChoices choices = job->request.choices;
    choices.cpus = job->runner.host.machine.cpus;
    LIST_EACH (path, job->request.products)
        present_add_product(context_files(context), *path);
    CaseKey *keys = editions_keys(&job->record, context,
                                  measures ? EDITIONS_TO_MEASURE : EDITIONS_TO_PLAN, NULL);
    /* A Slurm task speaks only for its own cases, and the plan begins those again one by one. */
    if (choices.fresh && !choices.task)
        record_start_fresh(&job->record, context, &choices.only,
                           job->request.location.overrides.count > 0);
    context->rebuilds = record_rebuilds(&job->record, context);
    job->runner.builders.has_rival_tasks = has_rival_tasks(&job->sweep, choices.task);
    bool ok = plan_build(&job->plan, &job->sweep, &job->record, keys, &choices, error);
    if (ok)
        plan_list_stored(&job->plan, &job->record, context, &choices);
    free(keys);
    show_notices(job, &job->record.notices);
    return ok;
}

static bool claim_folders(const Job *job, int *lock, Error *error) {
    if (!folder_make_writable(job->results_folder, error))
        return false;
    if (job->request.choices.task)
        return true;
    if (!lock_acquire(job->results_folder, lock, error))
        return false;
    /* A run that was killed has left its last step in the lock file. */
    activity_end(*lock);
    if (*lock < 0)
        job->request.notice(
            "warning: %s has no file locks, so a second run there would not be refused",
            job->results_folder);
    return folder_make_writable(job->reports_folder, error);
}

static const char *slurm_job(Arena *arena) {
    const char *array = getenv("SLURM_ARRAY_JOB_ID"), *index = getenv("SLURM_ARRAY_TASK_ID");
    return array && index ? arena_printf(arena, "%s_%s", array, index) : getenv("SLURM_JOB_ID");
}

static bool has_measured_sample(const CaseVersion *version) {
    return version->extras.count ||
           (version->samples.count && !version->samples.items[0].provisional);
}

static bool lacks_list(const CaseVersion *version) {
    return !version->inputs && has_measured_sample(version);
}

/* After an undo, the products that are lying about are those of another version. */
static void recall_inputs(Job *job, const CaseVersion *version) {
    InputWatch *watch = &job->runner.watch;
    const Case *sweep_case = version->sweep_case;
    watch_recall(watch, sweep_case, version->inputs,
                 lacks_list(version) ? version_sampled_until(&job->record, version) : 0);
    for (const History *past = record_history(&job->record, sweep_case); past; past = past->older)
        for (const CaseVersion *other = past->version; other; other = other->superseded)
            if (other->inputs && (other != version || !version_has_samples(version)))
                watch_recall_former_build(watch, sweep_case, &other->key, other->inputs,
                                          version_sampled_until(&job->record, other), false);
}

static bool was_built(const InputList *list) {
    LIST_EACH (input, list->inputs)
        if (input->of_build)
            return true;
    return false;
}

/* A former version may have read a file that is gone. A new case has none of its own, but the
 * variant's last one may have done so, or have left products. A variant is often renamed for its
 * new flags, so a new one may find the products of the last that is gone. */
static void recall_for_unmeasured(Job *job) {
    HashIndex newest SCOPED(hash_index_release) = {0};
    const CaseVersion *gone = NULL;
    LIST_EACH (stored, job->record.cases) {
        const CaseVersion *version = newest_with_list((*stored)->history);
        Hash name = hash_string(0, (*stored)->variant);
        const CaseVersion *rival = hash_index_get(&newest, name);
        if (version && (!rival || rival->last_run < version->last_run))
            hash_index_set(&newest, name, (void *)version);
        if (version && (!gone || gone->last_run < version->last_run) && (*stored)->variant &&
            !sweep_find_variant(&job->sweep, (*stored)->variant) && was_built(version->inputs))
            gone = version;
    }
    LIST_EACH (planned, job->plan.cases) {
        const CaseVersion *former =
            hash_index_get(&newest, hash_string(0, planned->sweep_case->variant->name));
        if (version_has_samples(planned->version))
            continue;
        InputWatch *watch = &job->runner.watch;
        const CaseVersion *own =
            newest_with_list(record_history(&job->record, planned->sweep_case));
        const CaseVersion *built = former ? former : gone;
        if (own)
            watch_recall_lost_inputs(watch, planned->sweep_case->variant, own->inputs);
        else if (built)
            watch_recall_former_build(watch, planned->sweep_case, &built->key, built->inputs,
                                      version_sampled_until(&job->record, built), !former);
        if (former)
            watch_recall_lost_inputs(watch, planned->sweep_case->variant, former->inputs);
        else
            watch_note_new_variant(watch, planned->sweep_case->variant);
    }
}

void job_begin_watch(Job *job) {
    Runner *runner = &job->runner;
    watch_begin(&runner->watch, &runner->context, &runner->launcher,
                &STRINGS(job->results_folder, job->reports_folder));
    runner->watch.bears_changes = job->request.is_last_pass;
}

static void recall_all_inputs(Job *job) {
    LIST_EACH (control, job->plan.stored)
        recall_inputs(job, control->version);
    LIST_EACH (planned, job->plan.cases) {
        recall_inputs(job, planned->version);
        planned->binding.inputs = planned->version->inputs;
    }
    recall_for_unmeasured(job);
}

/* `tune` binds only cases with samples, or every tuning that it considered would get a row. A stale
 * one is bound too, or the record would go on showing its old version as the current one. */
static bool tune_binds(const Record *record, const PlannedCase *planned) {
    for (const History *past = record_history(record, planned->sweep_case); past;
         past = past->older) {
        Hash key = past->version->key.whole;
        if (key != planned->binding.key.whole && hash_index_get(&record->sampled_keys, key))
            return true;
    }
    return version_has_samples(planned->version);
}

static bool begin_run(Job *job, Error *error) {
    const char *task = job->request.choices.task;
    job->run = (Run){.machine = job->runner.host.machine,
                     .seed = job->sweep.sampling.seed,
                     .tuned_by = job->request.max_trials
                                     ? job->sweep.metrics.items[job->sweep.measures.items[0]].name
                                     : NULL,
                     .job = task ? slurm_job(&job->sweep.arena) : NULL};
    job_begin_watch(job);
    recall_all_inputs(job);
    writer_begin(&job->writer, &job->record, &job->sweep, &job->run);
    LIST_EACH (planned, job->plan.cases)
        if (job->request.max_trials ? tune_binds(&job->record, planned)
                                    : planned->selected || !task)
            writer_bind(&job->writer, planned->sweep_case, &planned->binding);
    return writer_commit(&job->writer, error);
}

bool job_open(Job *job, JobUse use, int *lock, Error *error) {
    bool plans = use >= JOB_TO_PLAN, measures = use == JOB_TO_MEASURE;
    return list_cases(job, use, error) && (!lock || claim_folders(job, lock, error)) &&
           (!plans || open_record(job, error)) && start_runner(job, measures, error) &&
           (!measures || runner_add_provenance(&job->runner, error)) &&
           (!plans || make_plan(job, measures, error)) && (!measures || begin_run(job, error));
}

static double read_clock(void *job) {
    (void)job;
    return clock_seconds(CLOCK_BOOTTIME);
}

static bool take_sample(void *context, Attempt *attempt, Error *error) {
    Job *job = context;
    activity_note(&job->activity, role_traits[attempt->role].doing, &job->sweep,
                  attempt->sweep_case);
    job->waiting = false;
    return sampler_take(&job->runner, attempt, error);
}

static void store_inputs(Job *job, CaseVersion *version) {
    const InputList *inputs = watch_inputs(&job->runner.watch, version->sweep_case);
    if (inputs && inputs != version->inputs && !version->sweep_case->unlisted)
        writer_add_inputs(&job->writer, version, inputs);
}

/* A case mostly opens its files as it starts, and the others on its problem mostly open the same.
 */
bool job_trace_stored_cases(Job *job, Schedule *schedule, Error *error) {
    static const double LONGEST_S = 5;
    Runner *runner = &job->runner;
    LIST_EACH (planned, job->plan.cases) {
        const Case *sweep_case = planned->sweep_case;
        if (!planned->selected || !lacks_list(planned->version) || planned->set_aside ||
            !watch_sees(&runner->watch, sweep_case->variant))
            continue;
        Attempt attempt = {.sweep_case = sweep_case,
                           .role = ROLE_WARM_UP,
                           .deadline_s = schedule->deadline_s,
                           .time_limit_s = LONGEST_S};
        Recipe recipe;
        recipe_for_case(&runner->context, sweep_case, &attempt.arena, &recipe);
        bool ok = watch_borrow(&runner->watch, sweep_case, &recipe) ||
                  schedule_attempt(schedule, &attempt, error);
        arena_release(&attempt.arena);
        if (!ok)
            return false;
        store_inputs(job, planned->version);
        if (watch_changed_file(&runner->watch, sweep_case))
            schedule->files_changed = true;
    }
    return writer_commit(&job->writer, error);
}

static bool store_sample(void *context, CaseVersion *version, SampleEntry *entry, Error *error) {
    Job *job = context;
    const Case *sweep_case = version->sweep_case;
    if (job->request.max_trials && !version_has_samples(version))
        writer_bind(&job->writer, sweep_case, &job->plan.cases.items[sweep_case->position].binding);
    if (!entry->sample.provisional)
        store_inputs(job, version);
    return writer_add_sample(&job->writer, version, entry, error);
}

static bool put_off(void *job, CaseVersion *version, double budget_s, Error *error) {
    return writer_put_off(&((Job *)job)->writer, version, budget_s, error);
}

static CaseVersion *version_of(void *context, const Case *sweep_case) {
    Job *job = context;
    CaseVersion *version = version_for_new_case(&job->record, &job->runner.context, sweep_case);
    recall_inputs(job, version);
    return version;
}

static size_t count_builds_at_once(void *job, const Case *sweep_case) {
    return builds_at_once(&((Job *)job)->runner, sweep_case);
}

static bool find_obstacle(void *job, const Variant *variant, const char **obstacle, Error *error) {
    return runner_find_obstacle(&((Job *)job)->runner, variant, obstacle, error);
}

static bool is_busy(void *context, const Case *sweep_case) {
    Job *job = context;
    bool busy = runner_is_busy(&job->runner, sweep_case);
    if (busy && !job->waiting)
        activity_note(&job->activity, "waiting for a quiet machine to measure", &job->sweep,
                      sweep_case);
    job->waiting = busy;
    return busy;
}

static bool sleep_for(void *context, double seconds, Error *error) {
    const Launcher *launcher = &((Job *)context)->runner.launcher;
    if (launcher->tick)
        launcher->tick(launcher->tick_context);
    if (!interrupt_signal())
        poll(NULL, 0, (int)ceil(seconds * 1e3));
    return !interrupt_signal() || error_machine(error, "interrupted");
}

Executor job_executor(Job *job) {
    return (Executor){.context = job,
                      .now = read_clock,
                      .take = take_sample,
                      .store = store_sample,
                      .put_off = put_off,
                      .version_of = version_of,
                      .builds_at_once = count_builds_at_once,
                      .find_obstacle = find_obstacle,
                      .is_busy = is_busy,
                      .sleep = sleep_for};
}

void job_release(Job *job) {
    writer_release(&job->writer);
    plan_release(&job->plan);
    record_release(&job->record);
    runner_release(&job->runner);
    targets_release(&job->targets);
    space_release(&job->space);
    sweep_release(&job->sweep);
}
