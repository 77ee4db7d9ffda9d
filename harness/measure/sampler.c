#include "measure/sampler.h"

#include "base/clock.h"
#include "base/files.h"
#include "cases/cases.h"
#include "measure/build.h"
#include "measure/ending.h"
#include "measure/workspace.h"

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

static bool files_changed(Attempt *attempt, const Recipe *recipe) {
    LIST_EACH (found, recipe->reads)
        if (!attempt->changed_file)
            attempt->changed_file = word_files_changed(*found);
    return attempt->changed_file != NULL;
}

static double cpus_wanted(const Sweep *sweep, const Case *sweep_case, const Sample *sample) {
    return fmax(case_cpus(sweep, sweep_case), sample->values[METRIC_THREADS]);
}

static unsigned gpu_flags(GpuState before, GpuState after, const Sample *sample) {
    /* A card at its power limit for a moment has not slowed a long sample to speak of. */
    bool slowed = after.throttled_ns > before.throttled_ns &&
                  (double)(after.throttled_ns - before.throttled_ns) / 1e9 >
                      0.01 * sample->values[METRIC_WALL];
    return (unsigned)(slowed || before.throttled || after.throttled) << FLAG_GPU_THROTTLED |
           (unsigned)(before.shared || after.shared) << FLAG_GPU_SHARED;
}

static void add_cpu_flags(Runner *runner, const Case *sweep_case, Sample *sample) {
    double wanted = cpus_wanted(runner->context.sweep, sweep_case, sample);

    sample->flags |= (unsigned)(wanted > runner->host.machine.cpus) << FLAG_OVERSUBSCRIBED |
                     (unsigned)load_disturbs(&runner->host, load_update(&runner->load), wanted)
                         << FLAG_OTHER_LOAD;
}

static bool run_process(Runner *runner, Attempt *attempt, const Recipe *recipe, Error *error) {
    const Sweep *sweep = runner->context.sweep;
    const Variant *variant = attempt->sweep_case->variant;
    SampleEntry *entry = &attempt->entry;
    Launch launch = {.step = &recipe->run,
                     .stdin_path = recipe->stdin_path,
                     .stack_bytes = variant->stack_bytes,
                     .timeout_s = fmin(variant->timeout_s, time_left(attempt))};
    if (attempt->cut_off_s > 0)
        launch.timeout_s =
            fmin(launch.timeout_s, fmax(1e-3, attempt->cut_off_s - clock_seconds(CLOCK_BOOTTIME)));
    Reply reply;
    InputMarks inputs =
        workspace_mark_inputs(runner->launcher.work, &recipe->run.files, &attempt->arena);
    trace_step(attempt->trace, "command", &recipe->run, recipe->stdin_path);
    GpuState before = variant->gpu ? gpu_state(&runner->host.gpu) : (GpuState){0};
    if (!launcher_run(&runner->launcher, &launch, &attempt->arena, &reply, &entry->output, error))
        return false;
    Ending ending = ending_of(&launch, &reply, &entry->output, &attempt->arena);
    entry->sample = sample_of_process(&attempt->arena, sweep, ending, &reply);
    load_count_child(&runner->load, &reply);
    if (variant->gpu)
        entry->sample.flags |= gpu_flags(before, gpu_state(&runner->host.gpu), &entry->sample);
    attempt->out_of_time = reply.timed_out && launch.timeout_s < variant->timeout_s;
    entry->timeout_s = reply.timed_out ? launch.timeout_s : NAN;
    workspace_collect(runner->launcher.work, variant, &inputs, &attempt->arena, &entry->output);
    entry->sample.flags |= (unsigned)entry->output.cut << FLAG_OUTPUT_CUT;
    if (entry->sample.status == STATUS_OK) {
        reading_apply(sweep, attempt->sweep_case, &entry->output, &attempt->arena, &entry->sample,
                      attempt->trace);
        entry->preview_png = workspace_preview(runner->launcher.work, variant, &attempt->arena);
    }
    add_cpu_flags(runner, attempt->sweep_case, &entry->sample);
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
    const BuildFailure *failure = NULL;
    if (recipe->build_dir) {
        bool needed = build_is_needed(runner, recipe);
        trace_step(attempt->trace, "build", &recipe->build, NULL);
        if (!build_ensure(runner, recipe, fmin(BUILD_TIMEOUT_S, time_left(attempt)), &failure,
                          error))
            return false;
        if (needed && files_changed(attempt, recipe))
            folder_remove(recipe->build_dir);
    }
    if (failure) {
        note_not_started(runner, attempt, STATUS_FAILED, failure->reason);
        attempt->entry.output = failure->output;
    }
    attempt->out_of_time = time_left(attempt) <= 0;
    *ready = !failure && !attempt->out_of_time && !attempt->changed_file;
    return true;
}

bool sampler_take(Runner *runner, Attempt *attempt, Error *error) {
    const Variant *variant = attempt->sweep_case->variant;
    SampleEntry *entry = &attempt->entry;
    *entry = (SampleEntry){.sample = sample_blank(&attempt->arena, runner->context.sweep),
                           .reading_rules = variant->reading_rules,
                           .timeout_s = NAN};
    Recipe recipe;
    recipe_for_case(&runner->context, attempt->sweep_case, &attempt->arena, &recipe);
    if (recipe.problem) {
        note_not_started(runner, attempt, variant->if_missing ? STATUS_SKIPPED : STATUS_FAILED,
                         variant->if_missing ? variant->if_missing : recipe.problem);
        return true;
    }
    bool ready = false;
    if (!files_changed(attempt, &recipe) && !build(runner, attempt, &recipe, &ready, error))
        return false;
    if (!ready)
        return true;
    if (!workspace_prepare(runner->launcher.work, &recipe.run.files, error)) {
        note_not_started(runner, attempt, STATUS_FAILED,
                         arena_string(&attempt->arena, error->message));
        return error->kind == ERROR_USAGE;
    }
    bool ok = run_process(runner, attempt, &recipe, error);
    workspace_clear(runner->launcher.work);
    /* A script is read as it runs, so one edited meanwhile is of no version that we know. */
    files_changed(attempt, &recipe);
    return ok;
}
