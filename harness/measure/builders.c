#include "measure/builders.h"

#include "base/clock.h"
#include "base/files.h"
#include "cases/cases.h"
#include "config/parts.h"
#include "config/template.h"
#include "measure/build.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

/* Each launcher takes four of the harness's descriptors. */
enum { MOST_JOBS = 128 };
static const double BYTES_OF_ONE_BUILD = 1 << 30;

/* The builds that run together. The first is the one that was asked for. */
typedef struct {
    Build items[MOST_JOBS];
    size_t count;
    double deadline_s;
    HashIndex folders;
    Arena arena;
} Batch;

static void batch_release(Batch *batch) {
    for (size_t i = 0; i < batch->count; i++)
        build_release(&batch->items[i]);
    hash_index_release(&batch->folders);
    arena_release(&batch->arena);
}

static size_t most_at_a_time(const Runner *runner, double cpus_of_one) {
    const Builders *builders = &runner->builders;
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    double fitting =
        fmin(runner->host.machine.cores / fmax(1, round(cpus_of_one)), bytes / BYTES_OF_ONE_BUILD);
    size_t jobs = builders->jobs ? builders->jobs : (size_t)fmax(1, fitting);
    return MIN(jobs, builders->limit ? builders->limit : MOST_JOBS);
}

static BuildHabit habit(Runner *runner, const Variant *variant, const Recipe *recipe) {
    bool is_traced = watch_sees(&runner->watch, variant) && !runner->launcher.trace_refusal;
    return build_habit(&runner->builders.places, variant, recipe, is_traced);
}

static const HelperResult *earlier_failure(const Runner *runner, const Recipe *recipe) {
    return hash_index_get(&runner->builders.failed, hash_string(0, recipe->build_dir));
}

static bool find_launcher(Runner *runner, size_t place, Launcher **launcher, Error *error) {
    Builders *builders = &runner->builders;
    if (place > builders->launchers.count) {
        Launcher *added = arena_new(&runner->arena, Launcher);
        list_push(&runner->arena, &builders->launchers, added);
        if (!launcher_start(added, error))
            return false;
    }
    *launcher = place ? builders->launchers.items[place - 1] : &runner->launcher;
    (*launcher)->tick = runner->launcher.tick;
    (*launcher)->tick_context = runner->launcher.tick_context;
    return true;
}

static double time_left(const Batch *batch) {
    return batch->deadline_s - clock_seconds(CLOCK_BOOTTIME);
}

static bool add_build(Runner *runner, Batch *batch, const Variant *variant, const Recipe *recipe,
                      Error *error) {
    Launcher *launcher;
    if (!find_launcher(runner, batch->count, &launcher, error))
        return false;
    hash_index_add(&batch->folders, hash_string(0, recipe->build_dir));
    Build *build = &batch->items[batch->count++];
    *build = (Build){variant, recipe, .launcher = launcher};
    return build_begin(runner, build, time_left(batch), error);
}

/* Adds the case's build, if it lacks one that may run beside others. */
static bool offer_case(Runner *runner, Batch *batch, const Case *sweep_case, Error *error) {
    const Variant *variant = sweep_case->variant;
    HashIndex *passed = &runner->builders.passed_cases;
    if (!variant->process.build.count || (variant->gpu && runner->has_no_gpu) ||
        hash_index_get(passed, sweep_case->identity))
        return true;
    Arena arena SCOPED(arena_release) = {0};
    Recipe recipe;
    recipe_for_case(&runner->context, sweep_case, &arena, &recipe);
    BuildHabit its = recipe.problem ? BUILD_SHARES : habit(runner, variant, &recipe);
    if (its == BUILD_UNTRIED || hash_index_get(&batch->folders, hash_string(0, recipe.build_dir)))
        return true;
    if (its == BUILD_SHARES || earlier_failure(runner, &recipe) ||
        build_is_current(runner, variant, recipe.build_dir)) {
        hash_index_add(passed, sweep_case->identity);
        return true;
    }
    Recipe *kept = arena_new(&batch->arena, Recipe);
    recipe_for_case(&runner->context, sweep_case, &batch->arena, kept);
    return add_build(runner, batch, variant, kept, error);
}

static bool add_coming_builds(Runner *runner, Batch *batch, Error *error) {
    const Builders *builders = &runner->builders;
    size_t most = most_at_a_time(runner, builders->cpus_of_one), cursor = 0;
    const Case *coming;
    while (builders->coming_case && batch->count < most && time_left(batch) > 0 &&
           !interrupt_signal() && (coming = builders->coming_case(builders->context, &cursor)))
        if (!offer_case(runner, batch, coming, error))
            return false;
    return true;
}

/* The load meter knows the runner's launcher, and must not take the others' work for a stranger's.
 * A build such as `make -j` keeps several CPUs busy, which leaves room for fewer beside it. */
static bool await_builds(Runner *runner, Batch *batch, double began_s, Error *error) {
    double cpu_before_s = runner->launcher.children_cpu_s;
    for (size_t i = 0; i < batch->count; i++)
        if (!build_await(runner, &batch->items[i], error))
            return false;
    LIST_EACH (launcher, runner->builders.launchers) {
        runner->launcher.children_cpu_s += (*launcher)->children_cpu_s;
        (*launcher)->children_cpu_s = 0;
    }
    double cpus = (runner->launcher.children_cpu_s - cpu_before_s) /
                  (clock_seconds(CLOCK_BOOTTIME) - began_s) / (double)batch->count;
    runner->builders.cpus_of_one = fmax(runner->builders.cpus_of_one, cpus);
    return true;
}

static bool ran_short_of_resources(const HelperResult *result) {
    static const char *const signs[] = {"killed signal",   "killed\n",
                                        "out of memory",   "memory exhausted",
                                        "cannot allocate", "temporarily unavailable"};
    for (size_t i = 0; i < COUNT_OF(signs) && !result->ok; i++)
        if (strcasestr(result->reason, signs[i]) || strcasestr(result->output.err, signs[i]))
            return true;
    return false;
}

/* Builds that may have spoilt each other are thrown away, and so is a failure that their number may
 * have caused. Each is made again when its case needs it. `*first_stands` says whether the first
 * was kept. */
static bool keep_builds(Runner *runner, Batch *batch, bool *first_stands, Error *error) {
    Builders *builders = &runner->builders;
    bool are_apart = true;
    for (Build *build = batch->items; build < batch->items + batch->count; build++) {
        bool is_apart = build_places_learn(&builders->places, &build->tracing, build->result->ok);
        if (!is_apart && builders->has_rival_tasks)
            footprint_add_gap(&build->tracing.footprint,
                              "its build writes where those of other tasks may; use "
                              "\"build_files\", or \"max_parallel\": 1");
        are_apart &= is_apart;
        build_places_note_writes(&builders->places, &build->tracing, batch->count > 1);
    }
    for (Build *build = batch->items; build < batch->items + batch->count; build++) {
        const char *folder = build->recipe->build_dir;
        bool was_crowded = batch->count > 1 && ran_short_of_resources(build->result);
        if (was_crowded)
            builders->limit = batch->count / 2;
        if (was_crowded || (batch->count > 1 && !are_apart)) {
            folder_remove(folder);
            continue;
        }
        *first_stands = *first_stands || build == batch->items;
        if (!build->result->ok)
            hash_index_set(&builders->failed, hash_string(0, folder), build->result);
        else if (!build_keep(runner, build, error))
            return false;
    }
    return true;
}

bool build_ensure(Runner *runner, const Variant *variant, const Recipe *recipe, double timeout_s,
                  const HelperResult **tried, const char **changed_file, Error *error) {
    double deadline_s = clock_seconds(CLOCK_BOOTTIME) + timeout_s;
    *tried = earlier_failure(runner, recipe);
    for (bool stands = *tried || build_is_current(runner, variant, recipe->build_dir); !stands;) {
        Batch batch SCOPED(batch_release) = {.deadline_s = deadline_s};
        double began_s = clock_seconds(CLOCK_BOOTTIME);
        bool has_company = habit(runner, variant, recipe) == BUILD_PRIVATE;
        if (!add_build(runner, &batch, variant, recipe, error) ||
            (has_company && !add_coming_builds(runner, &batch, error)) ||
            !await_builds(runner, &batch, began_s, error) ||
            !keep_builds(runner, &batch, &stands, error))
            return false;
        *tried = batch.items[0].result;
        *changed_file = batch.items[0].tracing.changed_file;
    }
    return true;
}

static uint32_t axes_in(const Sweep *sweep, const char *template) {
    Mentions mentions = {0};
    Error ignored;
    if (template)
        template_check(sweep, template, &mentions, &ignored);
    return mentions.axes;
}

static uint32_t axes_of_build(const Sweep *sweep, const VariantProcess *process,
                              const Step *build) {
    uint32_t axes = 0;
    LIST_EACH (word, process->build)
        axes |= axes_in(sweep, *word);
    LIST_EACH (variable, process->env)
        if (variable_in(&build->env, variable->name))
            axes |= axes_in(sweep, variable->value);
    LIST_EACH (file, process->build_files) {
        axes |= axes_in(sweep, file->text) | axes_in(sweep, file->path);
        LIST_EACH (replacement, file->replacements)
            axes |= axes_in(sweep, replacement->with);
    }
    return axes_with_derived(sweep, axes);
}

/* It goes by nothing that a run learns, so that a search which is resumed has the same batches. */
size_t builds_at_once(Runner *runner, const Case *sweep_case) {
    const Sweep *sweep = runner->context.sweep;
    const Variant *variant = sweep_case->variant;
    Arena arena SCOPED(arena_release) = {0};
    Recipe recipe;
    recipe_for_case(&runner->context, sweep_case, &arena, &recipe);
    if (!(axes_of_build(sweep, &variant->process, &recipe.build) & axes_of_tuning(sweep)) ||
        !recipe.build_dir || habit(runner, variant, &recipe) == BUILD_SHARES)
        return 1;
    return most_at_a_time(runner, 1);
}

/* A launcher that stops ends the children that the harness has gained since the last one started,
 * so the last goes first. */
void builders_release(Builders *builders) {
    LIST_EACH (launcher, builders->launchers)
        launcher_hang_up(*launcher);
    for (size_t i = builders->launchers.count; i-- > 0;)
        launcher_stop(builders->launchers.items[i]);
    build_places_release(&builders->places);
    hash_index_release(&builders->failed);
    hash_index_release(&builders->passed_cases);
}
