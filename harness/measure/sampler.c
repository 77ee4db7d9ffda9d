#include "measure/sampler.h"

#include "base/clock.h"
#include "base/files.h"
#include "cases/made_files.h"
#include "cases/rank_places.h"
#include "cases/workers.h"
#include "measure/build.h"
#include "measure/bytecode.h"
#include "measure/lent_files.h"
#include "measure/missed_files.h"
#include "measure/namesakes.h"
#include "measure/observers/observer.h"
#include "measure/revision_check.h"
#include "measure/workspace.h"
#include "output/reading.h"

#include <math.h>
#include <string.h>

/* The sweep's timeout is set for its samples, which may be far shorter than a compiler's run. */
static const double BUILD_TIMEOUT_S = 3600;

static void trace_step(Text *trace, const char *label, const Step *step, const char *stdin_path) {
    if (!trace)
        return;
    text_printf(trace, "  %-8s", label);
    LIST_EACH (variable, step->env) {
        int name = (int)strcspn(*variable, "=") + 1;
        text_printf(trace, " %.*s", name, *variable);
        text_add_shell_word(trace, *variable + name);
    }
    LIST_EACH (word, step->argv) {
        text_add_char(trace, ' ');
        text_add_shell_word(trace, *word);
    }
    if (stdin_path) {
        text_add(trace, " < ");
        text_add_shell_word(trace, stdin_path);
    }
    text_add_char(trace, '\n');
}

static double time_left(const Attempt *attempt) {
    return attempt->deadline_s - clock_seconds(CLOCK_BOOTTIME);
}

static bool files_changed(Runner *runner, Attempt *attempt, const Recipe *recipe) {
    const char *changed = recipe_changed_file(&runner->context, recipe);
    attempt->changed_file = attempt->changed_file ? attempt->changed_file : changed;
    return attempt->changed_file != NULL;
}

static double process_timeout(const Attempt *attempt) {
    double timeout_s = fmin(attempt->sweep_case->variant->process.timeout_s, time_left(attempt));
    if (attempt->time_limit_s > 0)
        timeout_s = fmin(timeout_s, attempt->time_limit_s);
    if (attempt->cut_off_s > 0)
        return fmin(timeout_s, fmax(1e-3, attempt->cut_off_s - clock_seconds(CLOCK_BOOTTIME)));
    return timeout_s;
}

/* Adds to the entry what the process printed and the files that it left. */
static void read_results(Runner *runner, Attempt *attempt, const char *folder,
                         const InputMarks *inputs) {
    const Variant *variant = attempt->sweep_case->variant;
    SampleEntry *entry = &attempt->entry;
    workspace_collect(folder, variant, inputs, &attempt->arena, &entry->output);
    entry->sample.flags |= (unsigned)entry->output.cut << FLAG_OUTPUT_CUT;
    if (entry->sample.status != STATUS_OK)
        return;
    reading_apply(runner->context.sweep, attempt->sweep_case, &entry->output, &attempt->arena,
                  &entry->sample, attempt->trace);
    entry->preview_png = workspace_preview(folder, variant, &attempt->arena);
}

static Observation observation_of(Runner *runner, Attempt *attempt, Step *step,
                                  const Survey *survey) {
    return (Observation){
        .sweep = runner->context.sweep,
        .sweep_case = attempt->sweep_case,
        .role = attempt->role,
        .host = &runner->host,
        .gpu = host_gpu_for(&runner->host, runner->context.sweep, attempt->sweep_case),
        .survey = survey,
        .load = &runner->load,
        .launcher = &runner->launcher,
        .scratch = runner->launcher.scratch,
        .arena = &attempt->arena,
        .step = step,
        .entry = &attempt->entry};
}

static void watch_process(void *observations) {
    observers_during(observations);
}

static bool take_survey(Runner *runner, Attempt *attempt, Recipe *recipe, Survey *survey,
                        Error *error) {
    SurveyRequest request = {runner->context.sweep, attempt->sweep_case, recipe, &attempt->arena,
                             process_timeout(attempt)};
    if (!survey_case(runner, request, survey, error))
        return false;
    for (size_t i = 0; attempt->trace && i < survey->lines.count; i++)
        text_printf(attempt->trace, "  %-8s %s\n", i ? "" : "placed", survey->lines.items[i]);
    return true;
}

static const char *working_folder(const Runner *runner, const Recipe *recipe) {
    return recipe->cwd ? recipe->cwd : runner->launcher.work;
}

static bool run_process(Runner *runner, Attempt *attempt, Recipe *recipe, const Survey *survey,
                        Footprint *footprint, Error *error) {
    const Variant *variant = attempt->sweep_case->variant;
    SampleEntry *entry = &attempt->entry;
    const char *folder = working_folder(runner, recipe);
    recipe->run = recipe_step_in(recipe, &recipe->run, folder, &attempt->arena);
    recipe->stdin_path = recipe_stdin_in(recipe, folder, &attempt->arena);
    InputMarks inputs SCOPED(workspace_release_marks) =
        workspace_mark_inputs(folder, variant, &attempt->arena);
    Observations observations =
        observers_before(observation_of(runner, attempt, &recipe->run, survey));
    if (survey->elsewhere || variant_names_hosts(variant))
        ranks_forward_variables(
            (RankCommand){variant, &attempt->arena, &recipe->run.argv, &recipe->run.env});
    trace_step(attempt->trace, "command", &recipe->run, recipe->stdin_path);
    for (size_t i = 0, count = attempt->trace ? recipe->run.cpus.count : 0; i < count; i++)
        text_printf(attempt->trace, "%s%u%s", i ? "," : "  kept to  CPUs ",
                    recipe->run.cpus.items[i], i + 1 < count ? "" : "\n");

    Hash variant_id = hash_word(0, variant->position);
    Launch launch = {.step = &recipe->run,
                     .discards_stdout = hash_index_get(&runner->muted, variant_id) != NULL,
                     .folder = folder,
                     .exit_codes = variant->output.exit_codes,
                     .stdin_path = recipe->stdin_path,
                     .stack_bytes = variant->process.stack_bytes,
                     .has_ranks = variant_has_ranks(variant),
                     .minds_leftovers = variant->process.leftovers == LEFTOVERS_FAIL,
                     .withheld = workers_withheld(runner->context.sweep, attempt->sweep_case),
                     .watch = watch_process,
                     .watch_context = &observations,
                     .footprint = footprint,
                     .timeout_s = process_timeout(attempt)};
    Reply reply;
    if (!launcher_run(&runner->launcher, &launch, &attempt->arena, &reply, &entry->output, error))
        return false;
    entry->sample =
        sample_of_process(&attempt->arena, runner->context.sweep, &launch, &reply, &entry->output);
    if (entry->sample.status == STATUS_FAILED)
        entry->sample.reason = missed_file_advice(&attempt->arena, entry->sample.reason, variant,
                                                  &recipe->run, folder);
    attempt->out_of_time = reply.timed_out && launch.timeout_s < variant->process.timeout_s;
    entry->timeout_s = reply.timed_out ? launch.timeout_s : NAN;
    attempt->traced = reply.trace;
    likeness_note_process(&runner->likeness, attempt->sweep_case,
                          (double)(reply.wall_ns - reply.trace.delay_ns) / 1e9);

    if (variant->process.discards_stdout && entry->sample.status == STATUS_OK &&
        !reading_has_result_line(entry->output.out))
        hash_index_set(&runner->muted, variant_id, runner);
    read_results(runner, attempt, folder, &inputs);
    observers_after(&observations);
    reading_apply_formulas(runner->context.sweep, attempt->sweep_case, &attempt->arena,
                           &attempt->entry.sample);
    /* A child that failed for want of room is the machine's failure, and must be tried again. */
    return entry->sample.status != STATUS_FAILED ||
           folder_make_writable(runner->launcher.scratch, error);
}

static void note_not_started(const Runner *runner, Attempt *attempt, Status status,
                             const char *reason) {
    attempt->entry.sample =
        sample_not_started(&attempt->arena, runner->context.sweep, status, reason);
}

/* `*ready` is false if the entry already says why the case cannot start. */
static bool build(Runner *runner, Attempt *attempt, const Recipe *recipe, bool *ready,
                  Error *error) {
    const HelperResult *tried = NULL;
    if (recipe->build_dir) {
        trace_step(attempt->trace, "build", &recipe->build, NULL);
        build_drop_if_overwritten(runner, attempt->sweep_case, recipe->build_dir);
        if (!build_ensure(runner, attempt->sweep_case->variant, recipe,
                          fmin(BUILD_TIMEOUT_S, time_left(attempt)), &tried, &attempt->changed_file,
                          error))
            return false;
        if (tried)
            files_changed(runner, attempt, recipe);
    }
    bool failed = tried && !tried->ok;
    if (failed) {
        note_not_started(runner, attempt, STATUS_FAILED, tried->reason);
        attempt->entry.output = tried->output;
    }
    const InputList *known = watch_inputs(&runner->watch, attempt->sweep_case);
    const char *foreign =
        failed ? NULL : watch_foreign_product(&runner->watch, known, recipe->build_dir);
    if (foreign)
        note_not_started(
            runner, attempt, STATUS_FAILED,
            arena_printf(
                &attempt->arena,
                "its build kept %s from before an edit was undone; clean it, and run again",
                path_last(foreign)));
    attempt->out_of_time = time_left(attempt) <= 0;
    *ready = !failed && !foreign && !attempt->out_of_time && !attempt->changed_file;
    return true;
}

/* Runs "prepare" or "cleanup", if the variant has it. If that fails, so does a sample that has not
 * failed already: without its cleanup, it would disturb the next one. */
static bool run_hook(Runner *runner, Attempt *attempt, const char *name, const Launch *launch,
                     double *spent_s, Error *error) {
    if (!launch->step->argv.count)
        return true;
    HelperResult result;
    trace_step(attempt->trace, name, &(Step){.argv = launch->step->argv}, NULL);
    double began_s = clock_seconds(CLOCK_BOOTTIME);
    if (!helper_run(&runner->launcher, launch, &attempt->arena, &result, error))
        return false;
    *spent_s += clock_seconds(CLOCK_BOOTTIME) - began_s;
    if (!result.ok && attempt->entry.sample.status == STATUS_OK) {
        note_not_started(runner, attempt, STATUS_FAILED,
                         arena_printf(&attempt->arena, "\"%s\" failed: %s", name, result.reason));
        attempt->entry.output = result.output;
        attempt->out_of_time =
            result.timed_out && launch->timeout_s < attempt->sweep_case->variant->process.timeout_s;
    }
    return true;
}

static bool run_with_hooks(Runner *runner, Attempt *attempt, Recipe *recipe, const Survey *survey,
                           Tracing *tracing, Error *error) {
    const char *folder = working_folder(runner, recipe);
    Footprint *footprint = tracing ? &tracing->footprint : NULL;
    Step step = recipe_step_in(recipe, &recipe->prepare, folder, &attempt->arena);
    Launch hook = {.step = &step,
                   .footprint = footprint,
                   .folder = folder,
                   .timeout_s = process_timeout(attempt)};
    double untimed_s = 0, prepared_s = clock_seconds(CLOCK_REALTIME);
    if (!run_hook(runner, attempt, "prepare", &hook, &untimed_s, error))
        return false;
    bytecode_drop_outdated(&runner->watch, attempt->sweep_case, recipe, footprint, prepared_s);
    if (attempt->entry.sample.status == STATUS_OK &&
        !run_process(runner, attempt, recipe, survey, footprint, error))
        return false;
    if (tracing && attempt_exited_well(attempt)) {
        tracing->namesake_advice = namesake_mistake(&attempt->arena, tracing, folder);
        tracing->namesake_doubt = namesake_doubt(&attempt->arena, tracing, folder);
    }
    /* A budget that has run out is no reason to leave things lying about. */
    step = recipe_step_in(recipe, &recipe->cleanup, folder, &attempt->arena);
    hook.timeout_s = attempt->sweep_case->variant->process.timeout_s;
    bool ok = run_hook(runner, attempt, "cleanup", &hook, &untimed_s, error);
    attempt->entry.sample.untimed_s = round(untimed_s * 1e3) / 1e3;
    return ok;
}

static bool run_in_folder(Runner *runner, Attempt *attempt, Recipe *recipe, const Survey *survey,
                          Tracing *tracing, Error *error) {
    LentFiles lent SCOPED(files_take_back) = {0};
    bool ok = recipe->cwd ? files_lend(&lent, recipe->cwd, &recipe->run.files, error)
                          : workspace_prepare(runner->launcher.work, &recipe->run.files, error);
    if (ok) {
        ok = run_with_hooks(runner, attempt, recipe, survey, tracing, error);
    } else {
        note_not_started(runner, attempt, STATUS_FAILED,
                         arena_string(&attempt->arena, error->message));
        ok = error->kind == ERROR_USAGE;
    }
    workspace_clear(runner->launcher.work);
    return ok;
}

static SampleEntry blank_entry(const Runner *runner, Attempt *attempt) {
    return (SampleEntry){.sample = sample_blank(&attempt->arena, runner->context.sweep),
                         .reading_rules = reading_rules(runner->context.sweep, attempt->sweep_case),
                         .timeout_s = NAN};
}

/* Observers add to the recipe, so each process gets a copy. */
static bool run_once(Runner *runner, Attempt *attempt, Recipe recipe, const Survey *survey,
                     Tracing *tracing, Error *error) {
    Strings env = {0};
    LIST_EACH (variable, recipe.run.env)
        list_push(&attempt->arena, &env, *variable);
    recipe.run.env = env;
    attempt->entry = blank_entry(runner, attempt);
    attempt->traced = (TraceSummary){0};
    bool ok = run_in_folder(runner, attempt, &recipe, survey, tracing, error);
    /* A script is read as it runs, so one edited meanwhile is of no version that we know. */
    files_changed(runner, attempt, &recipe);
    return ok;
}

/* Whether tracing can have added more than 1% to a time, even the shortest and all at once. The
 * filter is taken to add a tenth to the system time, as it does only to the cheapest calls. */
static bool tracing_may_show(const Sweep *sweep, const Attempt *attempt) {
    const double *values = attempt->entry.sample.values;
    if (!attempt->traced.delay_ns)
        return false;
    double busy_cpus = fmax(1, values[METRIC_CPU_TIME] / values[METRIC_WALL]);
    double delay_s =
        (double)attempt->traced.delay_ns / 1e9 + 0.1 * values[METRIC_SYSTEM_TIME] / busy_cpus;
    double shortest_s = fmin(values[METRIC_E2E], values[METRIC_KERNEL]);
    LIST_EACH (measure, sweep->measures) {
        const Metric *metric = &sweep->metrics.items[*measure];
        if (metric_is_time(metric))
            shortest_s = fmin(shortest_s, values[*measure]);
        else if (metric->source == SOURCE_LAUNCHER)
            return true;
    }
    return attempt->traced.interfered || delay_s > 0.01 * shortest_s;
}

/* Traces the case to learn its files, and runs it again if that process cannot be the sample. An
 * observer's library would bring files of its own, so none takes part in the trace. */
static bool run_traced(Runner *runner, Attempt *attempt, const Recipe *recipe, const Survey *survey,
                       Error *error) {
    const Sweep *sweep = runner->context.sweep;
    const Variant *variant = attempt->sweep_case->variant;
    const Sample *sample = &attempt->entry.sample;
    SampleRole role = attempt->role;
    bool has_library = observers_for_role(sweep, variant, role) &
                       observers_for_role(sweep, variant, ROLE_OBSERVED);
    Tracing tracing SCOPED(tracing_release) = tracing_begin(variant, recipe);
    size_t told = attempt->trace ? attempt->trace->length : 0;
    attempt->role = has_library ? ROLE_WARM_UP : role;
    bool ok = run_once(runner, attempt, *recipe, survey, &tracing, error);
    attempt->role = role;
    if (!ok || sample->provisional)
        return ok;
    bool exited_well = attempt_exited_well(attempt),
         failed = !exited_well && sample->status == STATUS_FAILED;
    const char *mistake =
        exited_well ? crash_mistake(&attempt->arena, variant, sample, &attempt->traced) : NULL;
    /* Tracing may cause a failure in ways that do not show. A warm-up is no sample anyway. */
    if (!mistake && !attempt->changed_file && time_left(attempt) > 0 &&
        (role != ROLE_WARM_UP || failed) &&
        (failed || has_library || tracing_may_show(sweep, attempt))) {
        if (attempt->trace)
            text_truncate(attempt->trace, told);
        if (!run_once(runner, attempt, *recipe, survey, NULL, error))
            return false;
        if (!exited_well && attempt_exited_well(attempt))
            footprint_add_gap(&tracing.footprint,
                              failed ? "it fails when it is traced, as under a sanitizer"
                                     : "it runs out of time when it is traced");
    }
    if (exited_well && !mistake)
        mistake =
            revision_mistake(&attempt->arena, &runner->context, variant, recipe, &tracing.footprint,
                             watch_build_inputs(&runner->watch, recipe->build_dir));
    if (exited_well && !mistake)
        mistake = missed_file_mistake(&attempt->arena, &runner->watch, &tracing);
    if (exited_well && !mistake)
        mistake = missed_preload_mistake(&attempt->arena, &tracing, attempt->entry.output.err);
    if (exited_well && !mistake)
        mistake = tracing.namesake_advice;
    if (mistake) {
        note_not_started(runner, attempt, STATUS_FAILED, mistake);
        tracing.is_mistaken = true;
        exited_well = false;
    }
    const char *changed_in_key = attempt->changed_file;
    if (!watch_learn_case(&runner->watch, &tracing, attempt->sweep_case,
                          exited_well || (!mistake && tracing.footprint.unknown), error))
        return false;
    attempt->changed_file = changed_in_key ? changed_in_key : tracing.changed_file;
    return true;
}

/* A search samples many cases once or twice, which a second process would make twice as dear. */
static bool needs_trace(InputWatch *watch, const Attempt *attempt, const Recipe *recipe) {
    if (attempt->role == ROLE_CONTROL || !watch_wants_trace(watch, attempt->sweep_case))
        return false;
    bool may_borrow =
        attempt->role == ROLE_SEARCH || attempt->role == ROLE_RACE || attempt->role == ROLE_WARM_UP;
    return !may_borrow || !watch_borrow(watch, attempt->sweep_case, recipe);
}

static bool take(Runner *runner, Attempt *attempt, bool may_build_again, Error *error) {
    const Variant *variant = attempt->sweep_case->variant;
    attempt->entry = blank_entry(runner, attempt);
    if (variant->gpu && runner->has_no_gpu) {
        note_not_started(runner, attempt, STATUS_SKIPPED,
                         "its job has no GPU, since \"gpus\" is 0");
        return true;
    }
    Recipe recipe;
    recipe_for_case(&runner->context, attempt->sweep_case, &attempt->arena, &recipe);
    if (recipe.problem) {
        note_not_started(
            runner, attempt, variant->process.if_missing ? STATUS_SKIPPED : STATUS_FAILED,
            variant->process.if_missing ? variant->process.if_missing : recipe.problem);
        return true;
    }
    bool is_warm = host_set_gpu_start(&runner->host, runner->context.sweep, attempt->sweep_case);
    bool ready = false;
    if (!files_changed(runner, attempt, &recipe) && !build(runner, attempt, &recipe, &ready, error))
        return false;
    if (!ready)
        return true;
    recipe_find_built_programs(&recipe, &attempt->arena);
    workers_provide(&runner->context, attempt->sweep_case, &attempt->arena, &recipe);
    Hash built = likeness_of_built(&runner->likeness, &recipe);
    Survey survey;
    if (!take_survey(runner, attempt, &recipe, &survey, error))
        return false;
    InputWatch *watch = &runner->watch;
    bool is_traced = needs_trace(watch, attempt, &recipe);
    bool ok = is_traced ? run_traced(runner, attempt, &recipe, &survey, error)
                        : run_once(runner, attempt, recipe, &survey, NULL, error);
    /* Only the trace has shown that the case needs what another build has replaced. */
    if (ok && is_traced && may_build_again &&
        build_drop_if_overwritten(runner, attempt->sweep_case, recipe.build_dir))
        return take(runner, attempt, false, error);
    if (ok && !attempt->changed_file)
        attempt->changed_file = watch_changed_file(watch, attempt->sweep_case);
    Sample *sample = &attempt->entry.sample;
    sample->flags |= watch_flags(watch, attempt->sweep_case) | (unsigned)is_warm << FLAG_WARM_START;
    sample->built = built;
    likeness_flag(&runner->likeness, attempt->sweep_case, watch_inputs(watch, attempt->sweep_case),
                  sample);
    return ok;
}

bool sampler_take(Runner *runner, Attempt *attempt, Error *error) {
    return take(runner, attempt, true, error);
}
