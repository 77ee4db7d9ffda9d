/* The record holds samples by key, and for each case the keys that it has had. The join decides
 * which of those versions a report shows, and changes nothing in the record. It has four steps.
 *
 * 1. Each problem takes the class of machine that measured it last, so no ratio spans two classes.
 * 2. Each case takes its current version on that class. If that has no samples, it takes the last
 *    version that has some, and is stale. Without the programs, so is one whose files or config
 *    a later run has seen to change.
 * 3. The answers are judged, and each case gets its status and its baseline.
 * 4. Doubtful ratios are flagged, and the notices say what is missing or left out. */
#include "results/dataset.h"

#include "cases/cases.h"
#include "model/unit.h"
#include "output/reading.h"
#include "record/editions.h"
#include "results/case_result.h"
#include "results/machine_name.h"
#include "results/same_programs.h"
#include "results/sightings.h"

#include <math.h>
#include <string.h>

/* The arrays go by the positions of problems and of cases. */
typedef struct {
    Dataset *dataset;
    const JoinInput *input;
    const History **newest_by_problem; /* the newest binding that has samples sets the class */
    const History **histories;
    const CaseVersion **versions;
    bool *stale;
    CaseResult **results;
    bool withholds_stale;
    Sightings sightings; /* gathered only if some case's programs are not here */
} Join;

static void find_histories(Join *join) {
    const Sweep *sweep = join->dataset->sweep;
    const Case *sweep_case;
    join->histories = arena_array(&join->dataset->arena, sweep->cases.count, sizeof(History *));
    LIST_EACH (record, join->input->records)
        for (size_t i = 0; (sweep_case = record_case_at(*record, sweep, i)); i++)
            if (!join->histories[sweep_case->position])
                join->histories[sweep_case->position] = record_history(*record, sweep_case);
}

/* Gives the version, or what it superseded if it is empty, or NULL. A key can pass to another case,
 * as when a variant is renamed, and its samples go with it. */
static const CaseVersion *last_measured(const CaseVersion *version, const Case *sweep_case) {
    if (version->sweep_case != sweep_case)
        return NULL;
    while (version && !version->samples.count && !version->extras.count)
        version = version->superseded;
    return version;
}

static void choose_classes(Join *join) {
    SWEEP_EACH_CASE (sweep_case, join->dataset->sweep) {
        const History **newest = &join->newest_by_problem[sweep_case->problem->position];
        for (const History *past = join->histories[sweep_case->position]; past; past = past->older)
            if (last_measured(past->version, sweep_case) &&
                (!*newest || past->run > (*newest)->run))
                *newest = past;
    }
}

/* A stale version that was started in another way may have had other derived or linked values. A
 * rate from its time and today's size is a figure that no version ever had. */
static bool would_be_misread(const Join *join, const Case *sweep_case, const CaseVersion *stale,
                             const CaseVersion *current, bool edited) {
    const CaseKey *now =
        current ? &current->key : &join->input->present->keys[sweep_case->position];
    return (edited || now->arguments != stale->key.arguments ||
            now->environment != stale->key.environment) &&
           reading_takes_unstored_values(join->dataset->sweep, sweep_case->variant);
}

static bool lacks_programs(const Join *join, const Case *sweep_case) {
    return !join->input->present || !join->input->present->runnable[sweep_case->position];
}

static void gather_sightings(Join *join) {
    bool needed = false;
    SWEEP_EACH_CASE (sweep_case, join->dataset->sweep)
        needed = needed || lacks_programs(join, sweep_case);
    for (size_t i = 0; needed && i < join->input->records.count; i++)
        sightings_add_record(&join->sightings, join->input->records.items[i]);
}

/* The last run that gave figures to the version, or to what it superseded; or NULL. */
static const Run *last_run_with_figures(const CaseVersion *version) {
    for (; version; version = version->superseded)
        for (size_t i = version->samples.count; i-- > 0;)
            if (sample_counts(&version->samples.items[i]))
                return version->samples.items[i].run;
    return NULL;
}

/* A run on a copy that lacks the programs fails every case, and the stored figures seem lost. */
static void count_figures_behind(Join *join, const Case *sweep_case, const CaseVersion *shown) {
    if (!shown || !shown->samples.count || samples_reference(&shown->samples) ||
        sample_is_discarded(shown->samples.items))
        return;
    LeftOut *left_out = &join->dataset->left_out;
    for (const History *past = join->histories[sweep_case->position]; past; past = past->older) {
        const Run *run = last_run_with_figures(last_measured(past->version, sweep_case));
        if (!run || past->version->key.machine != shown->key.machine ||
            run->number >= shown->samples.items[0].run->number)
            continue;
        const Run **last = &left_out->last_run_behind_failures;
        if (!*last || run->number > (*last)->number)
            *last = run;
        left_out->cases_behind_failures++;
        return;
    }
}

static void choose_version(Join *join, const Case *sweep_case) {
    LeftOut *left_out = &join->dataset->left_out;
    const History *leader = join->newest_by_problem[sweep_case->problem->position];
    const CaseVersion *current = NULL, *fallback = NULL;
    bool measured_elsewhere = false;
    int bound_in_run = 0;
    for (const History *past = join->histories[sweep_case->position]; past; past = past->older) {
        const CaseVersion *measured = last_measured(past->version, sweep_case);
        if (leader && past->version->key.machine != leader->version->key.machine) {
            measured_elsewhere = measured_elsewhere || measured;
            continue;
        }
        if (!current && version_is_current(join->input->present, sweep_case, past->version)) {
            current = past->version;
            bound_in_run = past->run;
        }
        fallback = fallback ? fallback : measured;
    }
    const CaseVersion *chosen = current ? last_measured(current, sweep_case) : NULL;
    chosen = chosen ? chosen : fallback;
    bool by_record = chosen && lacks_programs(join, sweep_case);
    bool edited = by_record && sightings_saw_config_edit(&join->sightings, join->dataset->sweep,
                                                         sweep_case, bound_in_run);
    bool stale =
        chosen && (chosen != current || edited ||
                   (by_record && sightings_outdate(&join->sightings, chosen, sweep_case->variant)));
    bool misread = stale && would_be_misread(join, sweep_case, chosen, current, edited);
    join->versions[sweep_case->position] = misread ? NULL : chosen;
    join->stale[sweep_case->position] = stale;
    left_out->stale_cases += stale && join->withholds_stale && !sweep_case->variant->limit;
    left_out->cases_of_other_machines += measured_elsewhere;
    left_out->unreadable_samples += current ? current->unreadable : 0;
    count_figures_behind(join, sweep_case, join->versions[sweep_case->position]);
}

/* A version that is withheld has its say on the answers, so no command finds a case right that
 * another finds wrong. */
static void add_results(Join *join) {
    Dataset *dataset = join->dataset;
    const Sweep *sweep = dataset->sweep;
    const AnswerVerdict *verdicts =
        answers_judge(sweep, join->versions, join->stale, &dataset->arena);
    SWEEP_EACH_CASE (sweep_case, sweep) {
        size_t at = sweep_case->position;
        CaseResults *list = sweep_case->variant->limit ? &dataset->limits : &dataset->cases;
        CaseResult *result = join->results[at] = &list->items[list->count++];
        bool withheld = join->stale[at] && join->withholds_stale;
        *result = case_result(sweep, sweep_case, withheld ? NULL : join->versions[at],
                              join->stale[at], &verdicts[at], &dataset->arena);
    }
}

static void link_baselines(Join *join) {
    LIST_EACH (result, join->dataset->cases) {
        const Case *sweep_case = result->sweep_case->baseline;
        const CaseResult *baseline = sweep_case ? join->results[sweep_case->position] : NULL;
        if (baseline && (!result->machine || !baseline->machine ||
                         result->machine->class_hash == baseline->machine->class_hash))
            result->baseline = baseline;
        const Case *counterpart = result->sweep_case->counterpart;
        result->counterpart = counterpart ? join->results[counterpart->position] : NULL;
    }
}

/* The records come in the order of their runs' numbers, or share one numbering. */
static void list_runs(Join *join) {
    Dataset *dataset = join->dataset;
    size_t numbers = 1;
    LIST_EACH (record, join->input->records) {
        numbers = (size_t)record_next_run_number(*record);
        record_list_loaded(*record, &dataset->arena, &dataset->versions);
        LIST_EACH (run, (*record)->runs)
            list_push(&dataset->arena, &dataset->run_ids, (*run)->id);
    }
    const Run **by_number = memory_zeroed(numbers, sizeof(Run *));
    SWEEP_EACH_CASE (sweep_case, dataset->sweep) {
        const CaseResult *result = join->results[sweep_case->position];
        LIST_EACH (sample, result->samples)
            by_number[sample->run->number] = sample->run;
        LIST_EACH (sample, result->extras)
            by_number[sample->run->number] = sample->run;
    }
    for (size_t number = 0; number < numbers; number++)
        if (by_number[number])
            list_push(&dataset->arena, &dataset->runs, by_number[number]);
    free(by_number);
}

#define add_notice(dataset, ...)                                                                   \
    list_push(&(dataset)->arena, &(dataset)->notices, arena_printf(&(dataset)->arena, __VA_ARGS__))

static void note_inputs(Dataset *dataset) {
    CaseVersions shown = {0};
    LIST_EACH (result, dataset->cases)
        if (result->version)
            list_push(&dataset->arena, &shown, result->version);
    editions_add_notices(&shown, &dataset->arena, &dataset->notices);
}

/* Adds those that the metric was printed in. Two names for one unit count once. */
static void add_printed_units(Arena *arena, const Sample *sample, const char *label,
                              Strings *units) {
    for (const char *at = sample->units; at && (at = strstr(at, label));) {
        at += strlen(label);
        const char *unit = arena_copy(arena, at, strcspn(at, ";"));
        bool is_new = true;
        Factor factor;
        LIST_EACH (known, *units)
            is_new &= !unit_factor(unit, *known, &factor) || factor.times != factor.per;
        if (is_new)
            list_push(arena, units, unit);
    }
}

/* A metric without a unit is read as it is printed, which holds only while that is in one unit. */
static void flag_mixed_units(Dataset *dataset, MetricId id) {
    const Metric *metric = &dataset->sweep->metrics.items[id];
    if (!metric_is_user_defined(metric) || *metric->unit)
        return;
    Arena arena SCOPED(arena_release) = {0};
    const char *label = arena_printf(&arena, ";%s=", metric->name);
    Strings units = {0};
    LIST_EACH (result, dataset->cases)
        LIST_EACH (sample, result->samples)
            add_printed_units(&arena, sample, label, &units);
    if (units.count < 2)
        return;
    LIST_EACH (result, dataset->cases)
        LIST_EACH (sample, result->samples)
            result->flags |= (unsigned)!isnan(sample->values[id]) << FLAG_AMBIGUOUS_NUMBER;
    add_notice(dataset,
               "The figures of %s are wrong: it is printed in both %s and %s. Give the metric a "
               "\"unit\" to convert them to, and run `report`.",
               metric->name, units.items[0], units.items[1]);
}

static bool spans_classes(const Dataset *dataset) {
    LIST_EACH (run, dataset->runs)
        if ((*run)->machine.class_hash != dataset->runs.items[0]->machine.class_hash)
            return true;
    return false;
}

/* Says what the dataset lacks or leaves out, so that a report hides nothing in silence. */
static void add_notices(Dataset *dataset) {
    size_t old = 0, pending = 0;
    LIST_EACH (result, dataset->cases) {
        old += result->stale && !result->pending;
        pending += result->pending;
    }
    if (old)
        add_notice(dataset,
                   "%zu of %zu cases show the last version that was measured; the program or its "
                   "settings have changed since.",
                   old, dataset->cases.count);
    if (pending)
        add_notice(dataset, "%zu of %zu cases have not been measured yet.", pending,
                   dataset->cases.count);
    if (dataset->left_out.unreadable_samples)
        add_notice(dataset,
                   "%zu stored samples are left out: the metrics have changed, and too little of "
                   "their output was kept to read it again.",
                   dataset->left_out.unreadable_samples);
    size_t hidden = dataset->left_out.cases_behind_failures;
    if (hidden)
        add_notice(
            dataset,
            "%zu %s earlier figures, which are still stored. To see them, undo what has "
            "changed, or give `table` a copy of the results folder without the files after %s.",
            hidden,
            hidden == 1 ? "case that failed or was skipped has"
                        : "cases that failed or were skipped have",
            dataset->left_out.last_run_behind_failures->file);
    note_inputs(dataset);
    if (dataset->left_out.cases_of_other_machines)
        add_notice(dataset,
                   "%zu cases also have samples from another class of machine, which are not "
                   "shown; `--machines all` shows the machines side by side.",
                   dataset->left_out.cases_of_other_machines);
    if (sweep_machine_axis(dataset->sweep) < 0 && spans_classes(dataset))
        add_notice(dataset,
                   "The problems were measured on more than one class of machine. Each speedup "
                   "stays within one class, but times on different problems cannot be compared.");
}

/* Results point at one another, so the lists get their full size before any is filled. */
static void make_room(Join *join) {
    const Sweep *sweep = join->dataset->sweep;
    Arena *arena = &join->dataset->arena;
    size_t count = sweep->cases.count, limits = 0;
    join->newest_by_problem = arena_array(arena, sweep->problems.count, sizeof(History *));
    join->versions = arena_array(arena, count, sizeof(CaseVersion *));
    join->stale = arena_array(arena, count, sizeof(bool));
    join->results = arena_array(arena, count, sizeof(CaseResult *));
    SWEEP_EACH_CASE (sweep_case, sweep)
        limits += sweep_case->variant->limit != LIMIT_NONE;
    join->dataset->limits.items = arena_array(arena, limits, sizeof(CaseResult));
    join->dataset->cases.items = arena_array(arena, count - limits, sizeof(CaseResult));
}

void dataset_join(Dataset *dataset, const Sweep *sweep, const JoinInput *input) {
    *dataset = (Dataset){.sweep = sweep, .stored_config = input->records.items[0]->config};
    Join join = {.dataset = dataset, .input = input, .withholds_stale = input->current_only};
    make_room(&join);
    find_histories(&join);
    choose_classes(&join);
    gather_sightings(&join);
    SWEEP_EACH_CASE (sweep_case, sweep)
        choose_version(&join, sweep_case);
    sightings_release(&join.sightings);
    add_results(&join);
    link_baselines(&join);
    flag_same_programs(dataset);
    list_runs(&join);
    for (MetricId id = 0; id < sweep->metrics.count; id++)
        flag_mixed_units(dataset, id);
    add_notices(dataset);
}

void dataset_of_versions(Dataset *dataset, const Sweep *sweep, const CaseVersion **versions,
                         const CaseVersions *all) {
    *dataset = (Dataset){.sweep = sweep, .versions = *all};
    Join join = {.dataset = dataset};
    make_room(&join);
    join.versions = versions;
    add_results(&join);
    link_baselines(&join);
}

void dataset_release(Dataset *dataset) {
    arena_release(&dataset->arena);
    *dataset = (Dataset){0};
}
