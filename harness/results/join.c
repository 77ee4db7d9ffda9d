/* The record holds samples by key, and for each case the keys that it has had. The join decides
 * which of those versions a report shows, and changes nothing in the record. It has four steps.
 *
 * 1. Each problem takes the class of machine that measured it last, so no ratio spans two classes.
 * 2. Each case takes its current version on that class. If that has no samples, it takes the last
 *    version that has some, and is flagged as old.
 * 3. Each case is linked to its baseline, and its answers are checked.
 * 4. Doubtful ratios are flagged, and the notices say what is missing or left out. */
#include "results/join.h"

#include "results/answers.h"
#include "results/notices.h"
#include "results/ratio_flags.h"

typedef struct {
    Dataset *dataset;
    const Record *record;
    const PresentPrograms *present;
    const History **newest_by_problem; /* the newest binding that has samples sets the class */
    const CaseVersion **version_by_case;
    CaseResult **result_by_case;
} Join;

/* A key can pass to another case, as when a variant is renamed, and its samples go with it. */
static bool has_samples_of(const CaseVersion *version, const Case *sweep_case) {
    return version->sweep_case == sweep_case && (version->samples.count || version->extras.count);
}

static void choose_classes(Join *join) {
    SWEEP_EACH_CASE (sweep_case, join->dataset->sweep) {
        const History **newest = &join->newest_by_problem[sweep_case->problem->position];
        for (const History *past = record_history(join->record, sweep_case); past;
             past = past->older)
            if (has_samples_of(past->version, sweep_case) &&
                (!*newest || past->run > (*newest)->run))
                *newest = past;
    }
}

static bool may_be_current(const Join *join, const Case *sweep_case, const CaseVersion *version) {
    return !join->present || !join->present->runnable[sweep_case->position] ||
           keys_share_recipe(&join->present->keys[sweep_case->position], &version->key);
}

/* Gives the current version if it has samples, or else the last one that does, or NULL. */
static const CaseVersion *choose_version(Join *join, const Case *sweep_case, bool *old) {
    const History *leader = join->newest_by_problem[sweep_case->problem->position];
    const CaseVersion *current = NULL, *last_measured = NULL;
    for (const History *past = record_history(join->record, sweep_case); past; past = past->older) {
        if (leader && past->version->key.machine != leader->version->key.machine)
            continue;
        if (!current && may_be_current(join, sweep_case, past->version))
            current = past->version;
        if (!last_measured && has_samples_of(past->version, sweep_case))
            last_measured = past->version;
    }
    join->dataset->left_out.unreadable_samples += current ? current->unreadable : 0;
    *old = !current || !has_samples_of(current, sweep_case);
    return *old ? last_measured : current;
}

/* The first bad sample decides. Without one, a case is ok if any sample is, and else skipped. */
static void settle_status(CaseResult *result, const CaseVersion *version) {
    const Sample *bad = NULL, *skipped = NULL;
    size_t good = 0;
    LIST_EACH (sample, result->samples) {
        if (sample_is_discarded(sample)) {
            result->flags |= 1u << FLAG_REMEASURED;
        } else if (sample->status == STATUS_OK) {
            result->flags |= sample->flags;
            good++;
        } else if (sample->status == STATUS_SKIPPED) {
            skipped = sample;
        } else if (!bad) {
            bad = sample;
        }
    }
    const Sample *decisive = bad ? bad : good ? NULL : skipped;
    if (!decisive && !good)
        return;
    result->pending = false;
    result->status = decisive ? decisive->status : STATUS_OK;
    result->reason = decisive ? decisive->reason : NULL;
    result->output = bad ? version->output : NULL;
    result->machine = &result->samples.items[result->samples.count - 1].run->machine;
    result->preview = version->preview;
}

static void add_result(Join *join, const Case *sweep_case) {
    CaseResults *results =
        sweep_case->variant->limit ? &join->dataset->limits : &join->dataset->cases;
    CaseResult *result = &results->items[results->count++];
    *result = (CaseResult){.sweep_case = sweep_case,
                           .status = STATUS_SKIPPED,
                           .pending = true,
                           .reason = "not measured yet"};
    join->result_by_case[sweep_case->position] = result;
    bool old;
    const CaseVersion *version = choose_version(join, sweep_case, &old);
    if (!version)
        return;
    join->version_by_case[sweep_case->position] = version;
    result->samples = version->samples;
    result->extras = version->extras;
    result->flags = (unsigned)old << FLAG_OLD_VERSION;
    settle_status(result, version);
}

static void hold_against_baselines(Join *join) {
    LIST_EACH (result, join->dataset->cases) {
        const Case *sweep_case = result->sweep_case->baseline;
        const CaseResult *baseline = sweep_case ? join->result_by_case[sweep_case->position] : NULL;
        if (!baseline || (result->machine && baseline->machine &&
                          result->machine->class_hash != baseline->machine->class_hash))
            continue;
        result->baseline = baseline;
        result_check_answers(join->dataset, result, samples_reference(&baseline->samples));
        if (result->status == STATUS_WRONG)
            result->output = join->version_by_case[result->sweep_case->position]->output;
    }
}

static void list_runs(Join *join) {
    Dataset *dataset = join->dataset;
    bool *used = memory_zeroed(join->record->runs.count + 1, sizeof *used);
    SWEEP_EACH_CASE (sweep_case, dataset->sweep) {
        const CaseResult *result = join->result_by_case[sweep_case->position];
        LIST_EACH (sample, result->samples)
            used[sample->run->number] = true;
        LIST_EACH (sample, result->extras)
            used[sample->run->number] = true;
    }
    LIST_EACH (run, join->record->runs)
        if (used[(*run)->number])
            list_push(&dataset->arena, &dataset->runs, *run);
    free(used);
}

/* No case claims the samples of a stored case that the sweep lacks, unless it was renamed. */
static size_t count_hidden_cases(const Record *record) {
    size_t hidden = 0;
    LIST_EACH (stored, record->cases)
        hidden += (*stored)->history->version->lines && !(*stored)->history->version->sweep_case;
    return hidden;
}

/* Results point at one another, so the lists get their full size before any is filled. */
static void make_room(Join *join) {
    const Sweep *sweep = join->dataset->sweep;
    Arena *arena = &join->dataset->arena;
    join->newest_by_problem = arena_array(arena, sweep->problems.count, sizeof(History *));
    join->version_by_case = arena_array(arena, sweep->cases.count, sizeof(CaseVersion *));
    join->result_by_case = arena_array(arena, sweep->cases.count, sizeof(CaseResult *));
    size_t limits = 0;
    SWEEP_EACH_CASE (sweep_case, sweep)
        limits += sweep_case->variant->limit != LIMIT_NONE;
    join->dataset->limits.items = arena_array(arena, limits, sizeof(CaseResult));
    join->dataset->cases.items =
        arena_array(arena, sweep->cases.count - limits, sizeof(CaseResult));
}

void dataset_join(Dataset *dataset, const Sweep *sweep, const Record *record,
                  const PresentPrograms *present) {
    *dataset = (Dataset){.sweep = sweep};
    Join join = {.dataset = dataset, .record = record, .present = present};
    make_room(&join);
    choose_classes(&join);
    SWEEP_EACH_CASE (sweep_case, sweep)
        add_result(&join, sweep_case);
    hold_against_baselines(&join);
    list_runs(&join);
    dataset->left_out.hidden_cases = count_hidden_cases(record);
    dataset_flag_ratios(dataset);
    dataset_add_notices(dataset);
}

void dataset_release(Dataset *dataset) {
    arena_release(&dataset->arena);
    *dataset = (Dataset){0};
}
