#include "schedule/plan.h"

#include "cases/cases.h"
#include "cases/task_id.h"
#include "model/revision.h"
#include "record/editions.h"
#include "record/fresh.h"
#include "record/samples.h"
#include "results/answers.h"
#include "schedule/review.h"

void plan_note_sample(const Plan *plan, PlannedCase *planned, const Sample *sample) {
    if (sample->provisional || sample_is_discarded(sample))
        return;
    /* A pattern can be mended afterwards, so the samples that it fails are still worth taking. */
    if (sample->status == STATUS_OK || sample->misread || role_traits[sample->role].for_observer)
        quota_count(&planned->quota, plan->sweep, planned->sweep_case, sample);
    else
        planned->blocked = true;
}

const char *plan_wrong_answer(const Plan *plan, const PlannedCase *planned, const Sample *sample,
                              Arena *arena) {
    const Case *sweep_case = planned->sweep_case, *baseline = sweep_case->answer_baseline;
    if (sample->status != STATUS_OK || !sample_has_answer(sample) || sweep_case->variant->limit)
        return NULL;
    References references = answer_references(
        planned->version, baseline ? plan->cases.items[baseline->position].version : NULL);
    Text why = {0};
    Verified verdict = answer_check(plan->sweep, sweep_case, sample, references, &why);
    return verdict == VERIFIED_WRONG ? text_finish(&why, arena) : NULL;
}

/* Judges the answers of all cases as a report would. The result goes by position. */
static const AnswerVerdict *judge_answers(Plan *plan) {
    const CaseVersion **versions =
        arena_array(&plan->arena, plan->cases.count, sizeof(CaseVersion *));
    LIST_EACH (planned, plan->cases)
        versions[planned->sweep_case->position] = planned->version;
    return answers_judge(plan->sweep, versions, NULL, &plan->arena);
}

static const Sample *first_failure(const CaseVersion *version) {
    LIST_EACH (sample, version->samples)
        if (sample->status != STATUS_OK && !sample->provisional && !sample_is_discarded(sample))
            return sample;
    return NULL;
}

static bool could_not_start(const CaseVersion *version) {
    const Samples *samples = &version->samples;
    return samples->count && samples->items[samples->count - 1].provisional &&
           samples->items[samples->count - 1].status != STATUS_SKIPPED;
}

static const char *what_changed(const CaseKey *then, const CaseKey *now) {
    if (then->machine != now->machine)
        return "it was measured on another class of machine";
    if (then->program != now->program)
        return "the program or one of its sources or inputs has changed";
    if (then->arguments != now->arguments)
        return "its command or input has changed";
    if (then->environment != now->environment)
        return "its environment or placement has changed";
    if (then->tools != now->tools)
        return "its tools, libraries or exported settings have changed";
    if (then->whole == now->whole)
        return "it was measured before a run with --fresh";
    return "a variant that runs the same thing was added or removed, or release 0.1.0 measured it";
}

static const char *why_stale(Arena *arena, const CaseVersion *older, const CaseKey *now) {
    const CaseKey *then = &older->key;
    if (key_digest(then) == key_digest(now) && older->change.why)
        return older->change.why;
    bool bytes_differ = then->program != now->program || then->tools != now->tools;
    if (then->machine == now->machine && bytes_differ && older->change.name)
        return arena_printf(arena, "%s (%s)", what_changed(then, now), older->change.name);
    return what_changed(then, now);
}

static void note_older_version(Arena *arena, PlannedCase *planned, const Record *record) {
    for (const History *past = record_history(record, planned->sweep_case); past;
         past = past->older) {
        const CaseVersion *older = past->version;
        if (older == planned->version)
            older = planned->binding.fresh || planned->binding.retry ? NULL : older->superseded;
        while (older && !older->samples.count)
            older = older->superseded;
        if (!older || older->samples.items[0].provisional)
            continue;
        planned->state = PLAN_STALE;
        planned->why = why_stale(arena, older, &planned->version->key);
        planned->earlier_wall_s = sample_cost_s(older->samples.items);
        return;
    }
}

static void settle_state(Arena *arena, PlannedCase *planned, const Record *record,
                         const AnswerVerdict *verdict) {
    const CaseVersion *version = planned->version;
    const Sample *failure = first_failure(version);
    const Sample *last =
        version->samples.count ? &version->samples.items[version->samples.count - 1] : NULL;
    planned->why = failure ? failure->reason : verdict->why;
    if (planned->why) {
        planned->state = PLAN_FAILED;
    } else if (last && last->provisional && quota_remaining(&planned->quota)) {
        planned->state = last->status == STATUS_SKIPPED ? PLAN_SKIPPED : PLAN_UNSTARTED;
        planned->why = last->reason;
    } else if (quota_taken(&planned->quota) || planned->retakes) {
        planned->state = quota_remaining(&planned->quota) ? PLAN_PARTIAL : PLAN_STORED;
    } else if (planned->has_more_cpus) {
        planned->state = PLAN_STALE;
        planned->why = "it had more threads than CPUs, and more CPUs are usable now";
    } else if (version->unreadable) {
        planned->state = PLAN_STALE;
        planned->why =
            "its metrics have changed, and too little of its output was kept to read it again";
    } else {
        planned->state = PLAN_NEW;
        note_older_version(arena, planned, record);
    }
}

static bool lacked_cpus(const Samples *samples, const PlanChoices *choices) {
    /* This machine's CPUs say nothing of those that the next Slurm task will get. */
    LIST_EACH (sample, *samples)
        if (sample_counts(sample) && set_has(sample->flags, FLAG_OVERSUBSCRIBED) &&
            sample->run->machine.cpus < choices->cpus && (choices->task || !sample->run->job))
            return true;
    return false;
}

/* Every case is judged before any samples are set aside, since a wrong answer is judged by the
 * baseline's samples. */
static void choose_what_to_redo(Plan *plan, Record *record, const PlanChoices *choices) {
    const AnswerVerdict *verdicts = choices->retry_failed ? judge_answers(plan) : NULL;
    LIST_EACH (planned, plan->cases) {
        const CaseVersion *version = planned->version;
        if (!planned->selected)
            continue;
        bool more_time = version->timeout_s > 0 &&
                         planned->sweep_case->variant->process.timeout_s > version->timeout_s;
        planned->has_more_cpus =
            lacked_cpus(&version->samples, choices) || lacked_cpus(&version->extras, choices);
        planned->binding.fresh = choices->fresh || planned->has_more_cpus ||
                                 (verdicts && verdicts[planned->sweep_case->position].wrong);
        planned->binding.retry = more_time || (choices->retry_failed && first_failure(version));
    }
    LIST_EACH (planned, plan->cases) {
        if (planned->binding.fresh)
            record_restart_version(record, planned->version);
        else if (planned->binding.retry)
            record_supersede(record, planned->version, true);
        const CaseVersion *before = planned->version->superseded;
        if (planned->binding.fresh && before->samples.count)
            planned->earlier_wall_s = sample_cost_s(before->samples.items);
    }
}

static bool is_selected(const Sweep *sweep, const Case *sweep_case, const PlanChoices *choices) {
    return variant_is_chosen(sweep_case->variant, &choices->only) &&
           (!choices->task || task_has_case(choices->task, sweep, sweep_case));
}

bool plan_build(Plan *plan, Sweep *sweep, Record *record, const CaseKey *keys,
                const PlanChoices *choices, Error *error) {
    *plan = (Plan){.sweep = sweep};
    plan->cases.items = arena_array(&plan->arena, sweep->cases.count, sizeof(PlannedCase));
    SWEEP_EACH_CASE (sweep_case, sweep) {
        const CaseKey *key = &keys[sweep_case->position];
        CaseVersion *version = record_version(record, key);
        version->sweep_case = sweep_case;
        plan->cases.items[plan->cases.count++] =
            (PlannedCase){.sweep_case = sweep_case,
                          .version = version,
                          .binding = {.identity = sweep_case->identity, .key = *key},
                          .selected = is_selected(sweep, sweep_case, choices)};
    }
    if (!record_load_samples(record, sweep, error))
        return false;
    choose_what_to_redo(plan, record, choices);
    const AnswerVerdict *verdicts = judge_answers(plan);

    LIST_EACH (planned, plan->cases) {
        planned->quota = quota_begin(sweep, planned->sweep_case);
        LIST_EACH (sample, planned->version->extras)
            if (!choices->retry_failed || !planned->selected || !sample_was_in_vain(sweep, sample))
                plan_note_sample(plan, planned, sample);
        LIST_EACH (sample, planned->version->samples) {
            if (choices->retry_flagged && planned->selected && sample_is_disturbed(sample) &&
                sample->run->number != choices->running)
                planned->retakes++;
            else
                plan_note_sample(plan, planned, sample);
        }
        if (planned->retakes)
            quota_insist(&planned->quota, planned->retakes);
        settle_state(&plan->arena, planned, record, &verdicts[planned->sweep_case->position]);
        if (planned->state == PLAN_UNSTARTED && !choices->retry_failed &&
            case_is_within_history(sweep, planned->sweep_case)) {
            planned->state = PLAN_FAILED;
            planned->blocked = true;
        }
        planned->ignores_smaller_timeouts = choices->retry_failed && planned->state == PLAN_SKIPPED;
    }
    record_list_loaded(record, &plan->arena, &plan->versions);
    plan_first_review(plan);
    return true;
}

/* The keys of twins differ only as a whole, so the parts are compared. */
static bool would_run_the_same(Record *record, CaseContext *context, const CaseVersion *version) {
    Arena arena SCOPED(arena_release) = {0};
    Recipe recipe;
    recipe_for_case(context, version->sweep_case, &arena, &recipe);
    editions_choose(record, context, version->sweep_case, EDITIONS_TO_PLAN, &recipe.key);
    return key_digest(&recipe.key) == key_digest(&version->key) && !version->change.why;
}

/* A Slurm task has the resources for its own cases only. */
void plan_list_stored(Plan *plan, Record *record, CaseContext *context,
                      const PlanChoices *choices) {
    if (!plan->sweep->sampling.controls)
        return;
    LIST_EACH (planned, plan->cases)
        if (version_has_samples(planned->version) && planned->state != PLAN_FAILED &&
            (planned->selected || !choices->task))
            list_push(&plan->arena, &plan->stored, *planned);
    LIST_EACH (each, record->versions) {
        CaseVersion *version = *each;
        if (version->sweep_case && version->sweep_case->unlisted && !choices->task &&
            version_has_samples(version) && !first_failure(version) &&
            would_run_the_same(record, context, version))
            list_push(&plan->arena, &plan->stored,
                      (PlannedCase){.sweep_case = version->sweep_case, .version = version});
    }
}

bool plan_has_bad_case(Plan *plan) {
    const AnswerVerdict *verdicts = judge_answers(plan);
    LIST_EACH (planned, plan->cases)
        if (planned->selected &&
            (planned->blocked || planned->quota.misread ||
             verdicts[planned->sweep_case->position].wrong || could_not_start(planned->version)))
            return true;
    return false;
}

void plan_release(Plan *plan) {
    arena_release(&plan->arena);
    *plan = (Plan){0};
}
