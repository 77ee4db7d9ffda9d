#include "results/join.h"

#include "output/verify.h"

#include <math.h>

typedef struct {
    Dataset *dataset;
    const Record *record;
    const PresentPrograms *present;
    const History **newest_by_problem; /* the newest binding with samples, which sets the class */
    const CaseVersion **versions_by_case;
    CaseResult **result_by_case;
    size_t unreadable;
} Join;

static bool has_samples(const History *past, const Case *sweep_case) {
    return past->version->sweep_case == sweep_case && past->version->samples.count;
}

static void choose_classes(Join *join) {
    LIST_EACH (sweep_case, join->dataset->sweep->cases) {
        const History **newest = &join->newest_by_problem[sweep_case->problem->position];
        for (const History *past = record_history(join->record, sweep_case); past;
             past = past->older)
            if (has_samples(past, sweep_case) && (!*newest || past->run > (*newest)->run))
                *newest = past;
    }
}

static bool is_present_version(const Join *join, const Case *sweep_case,
                               const CaseVersion *version) {
    return !join->present || !join->present->runnable[sweep_case->position] ||
           keys_share_recipe(&join->present->keys[sweep_case->position], &version->key);
}

/* The present version if it has samples, else the last one that does. */
static const CaseVersion *choose_version(Join *join, const Case *sweep_case, bool *old) {
    const History *leader = join->newest_by_problem[sweep_case->problem->position];
    const CaseVersion *present = NULL, *last_measured = NULL;
    for (const History *past = record_history(join->record, sweep_case); past; past = past->older) {
        if (leader && past->version->key.machine != leader->version->key.machine)
            continue;
        if (!present && is_present_version(join, sweep_case, past->version))
            present = past->version;
        if (!last_measured && has_samples(past, sweep_case))
            last_measured = past->version;
    }
    join->unreadable += present ? present->unreadable : 0;
    *old = !(present && present->sweep_case == sweep_case && present->samples.count);
    return *old ? last_measured : present;
}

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
    join->versions_by_case[sweep_case->position] = version;
    result->samples = version->samples;
    result->flags = (unsigned)old << FLAG_OLD_VERSION;
    settle_status(result, version);
}

static void verify_case(Join *join, CaseResult *result, const Sample *reference) {
    Dataset *dataset = join->dataset;
    bool first = true;
    LIST_EACH (sample, result->samples) {
        if (!sample_counts(sample))
            continue;
        Text why = {0};
        Verified verdict =
            verify_sample(dataset->sweep, result->sweep_case->variant, sample, reference, &why);
        if (first || verdict == VERIFIED_WRONG ||
            (verdict == VERIFIED_UNCHECKED && result->verified != VERIFIED_WRONG))
            result->verified = verdict;
        first = false;
        if (verdict == VERIFIED_UNCHECKED && reference &&
            (sample_has_answer(sample) || sample_has_answer(reference)))
            result->flags |= 1u << FLAG_UNCHECKED;
        if (verdict != VERIFIED_WRONG)
            continue;
        sample->status = STATUS_WRONG;
        sample->reason =
            result->status == STATUS_WRONG ? result->reason : text_finish(&why, &dataset->arena);
        text_release(&why);
        if (result->status == STATUS_OK) {
            result->status = STATUS_WRONG;
            result->reason = sample->reason;
            result->output = join->versions_by_case[result->sweep_case->position]->output;
        }
    }
}

/* Adds, for each run, the share of the case's samples that it took, times `sign`. */
static void add_run_shares(const CaseResult *result, double sign, double *shares) {
    double count = 0;
    LIST_EACH (sample, result->samples)
        count += sample_counts(sample);
    LIST_EACH (sample, result->samples)
        if (sample_counts(sample))
            shares[sample->run->number] += sign / count;
}

/* A resumed sweep has both sides in both runs, and is fair. One is marked when half or more of a
 * side's samples have no counterpart from the same run. `shares` is zero before and after. */
static bool from_other_runs(const CaseResult *result, double *shares) {
    add_run_shares(result, 1, shares);
    add_run_shares(result->baseline, -1, shares);
    double unmatched = 0;
    for (const CaseResult *side = result; side; side = side == result ? result->baseline : NULL) {
        LIST_EACH (sample, side->samples) {
            unmatched += fmax(0, shares[sample->run->number]);
            shares[sample->run->number] = 0;
        }
    }
    return unmatched > 0.499;
}

static void hold_against_baselines(Join *join) {
    LIST_EACH (result, join->dataset->cases) {
        const Case *sweep_case = result->sweep_case->baseline;
        const CaseResult *baseline = sweep_case ? join->result_by_case[sweep_case->position] : NULL;
        if (!baseline || (result->machine && baseline->machine &&
                          result->machine->class_hash != baseline->machine->class_hash))
            continue;
        result->baseline = baseline;
        const CaseVersion *version = join->versions_by_case[sweep_case->position];
        verify_case(join, result, version ? samples_reference(&version->samples) : NULL);
    }
    double *shares = memory_zeroed(join->record->runs.count + 1, sizeof *shares);
    LIST_EACH (result, join->dataset->cases) {
        const CaseResult *baseline = result->baseline;
        if (!baseline || baseline == result || result->status != STATUS_OK ||
            baseline->status != STATUS_OK)
            continue;
        result->flags |= (unsigned)from_other_runs(result, shares) << FLAG_OTHER_RUN;
    }
    free(shares);
}

static void list_runs(Join *join) {
    Dataset *dataset = join->dataset;
    bool *used = memory_zeroed(join->record->runs.count + 1, sizeof *used);
    LIST_EACH (sweep_case, dataset->sweep->cases)
        LIST_EACH (sample, join->result_by_case[sweep_case->position]->samples)
            used[sample->run->number] = true;
    LIST_EACH (run, join->record->runs)
        if (used[(*run)->number])
            list_push(&dataset->arena, &dataset->runs, *run);
    free(used);
}

static void add_notices(Join *join) {
    Dataset *dataset = join->dataset;
    Arena *arena = &dataset->arena;
    size_t old = 0, pending = 0;
    LIST_EACH (result, dataset->cases) {
        old += result->flags >> FLAG_OLD_VERSION & 1;
        pending += result->pending;
    }
    if (old)
        list_push(arena, &dataset->notices,
                  arena_printf(arena,
                               "%zu of %zu cases show the last version that was measured; the "
                               "program or its settings have changed since.",
                               old, dataset->cases.count));
    if (pending)
        list_push(arena, &dataset->notices,
                  arena_printf(arena, "%zu of %zu cases have not been measured yet.", pending,
                               dataset->cases.count));
    if (join->unreadable)
        list_push(arena, &dataset->notices,
                  arena_printf(arena,
                               "%zu stored samples are left out: the metrics have changed, and too "
                               "little of their output was kept to read it again.",
                               join->unreadable));
    LIST_EACH (run, dataset->runs) {
        if ((*run)->machine.class_hash != dataset->runs.items[0]->machine.class_hash) {
            list_push(
                arena, &dataset->notices,
                "The problems were measured on more than one class of machine. Each speedup stays "
                "within one class, but times on different problems cannot be compared.");
            break;
        }
    }
}

void dataset_join(Dataset *dataset, const Sweep *sweep, Record *record,
                  const PresentPrograms *present) {
    *dataset = (Dataset){.sweep = sweep};
    Arena *arena = &dataset->arena;
    Join join = {.dataset = dataset, .record = record, .present = present};
    join.newest_by_problem =
        arena_array(arena, sweep->problems.count, sizeof *join.newest_by_problem);
    join.versions_by_case = arena_array(arena, sweep->cases.count, sizeof *join.versions_by_case);
    join.result_by_case = arena_array(arena, sweep->cases.count, sizeof *join.result_by_case);
    size_t limits = 0;
    LIST_EACH (sweep_case, sweep->cases)
        limits += sweep_case->variant->limit != LIMIT_NONE;
    dataset->limits.items = arena_array(arena, limits, sizeof(CaseResult));
    dataset->cases.items = arena_array(arena, sweep->cases.count - limits, sizeof(CaseResult));

    choose_classes(&join);
    LIST_EACH (sweep_case, sweep->cases)
        add_result(&join, sweep_case);
    hold_against_baselines(&join);
    list_runs(&join);
    add_notices(&join);
}

void dataset_release(Dataset *dataset) {
    arena_release(&dataset->arena);
    *dataset = (Dataset){0};
}
