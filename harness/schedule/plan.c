#include "schedule/plan.h"

#include "cases/cases.h"
#include "output/verify.h"
#include "record/reader.h"

int plan_remaining(const PlannedCase *planned) {
    if (!planned->selected || planned->blocked || planned->set_aside)
        return 0;
    return quota_remaining(&planned->quota);
}

bool sample_is_disturbed(const Sample *sample) {
    return sample_counts(sample) && flags_show_disturbance(sample->flags);
}

void plan_note_sample(const Plan *plan, PlannedCase *planned, const Sample *sample) {
    if (sample->provisional || (sample_is_discarded(sample) && sample->role != ROLE_PILOT))
        return;
    /* A pattern can be mended afterwards, so the samples that it fails are still worth taking. */
    if (sample->status == STATUS_OK || sample->misread)
        quota_count(&planned->quota, plan->sweep, planned->sweep_case, sample);
    else
        planned->blocked = true;
}

const char *plan_wrong_answer(const Plan *plan, const PlannedCase *planned, const Sample *sample,
                              Arena *arena) {
    const Case *baseline = planned->sweep_case->baseline;
    if (!baseline || !sample_counts(sample))
        return NULL;
    Text why = {0};
    const Sample *reference =
        samples_reference(&plan->cases.items[baseline->position].version->samples);
    Verified verdict =
        verify_sample(plan->sweep, planned->sweep_case->variant, sample, reference, &why);
    return verdict == VERIFIED_WRONG ? text_finish(&why, arena) : NULL;
}

static const char *first_wrong_answer(Plan *plan, const PlannedCase *planned) {
    const char *why = NULL;
    LIST_EACH (sample, planned->version->samples)
        why = why ? why : plan_wrong_answer(plan, planned, sample, &plan->arena);
    return why;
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
        return "its interpreter, compiler or libraries have changed";
    return "a variant that runs the same thing was added or removed";
}

static void note_older_version(PlannedCase *planned, const Record *record) {
    for (const History *past = record_history(record, planned->sweep_case); past;
         past = past->older) {
        const Samples *samples = &past->version->samples;
        if (past->version == planned->version || !samples->count || samples->items[0].provisional)
            continue;
        planned->state = PLAN_STALE;
        planned->why = what_changed(&past->version->key, &planned->version->key);
        planned->earlier_wall_s = samples->items[0].values[METRIC_WALL];
        return;
    }
}

static void settle_state(Plan *plan, PlannedCase *planned, const Record *record) {
    const CaseVersion *version = planned->version;
    const Sample *failure = first_failure(version);
    const Sample *last =
        version->samples.count ? &version->samples.items[version->samples.count - 1] : NULL;
    planned->why = failure ? failure->reason : first_wrong_answer(plan, planned);
    if (planned->why) {
        planned->state = PLAN_FAILED;
    } else if (last && last->provisional && quota_remaining(&planned->quota)) {
        planned->state = last->status == STATUS_SKIPPED ? PLAN_SKIPPED : PLAN_UNSTARTED;
        planned->why = last->reason;
    } else if (quota_taken(&planned->quota) || planned->retakes) {
        planned->state = quota_remaining(&planned->quota) ? PLAN_PARTIAL : PLAN_STORED;
    } else if (version->unreadable) {
        planned->state = PLAN_STALE;
        planned->why =
            "its metrics have changed, and too little of its output was kept to read it again";
    } else {
        planned->state = PLAN_NEW;
        note_older_version(planned, record);
    }
}

/* Every case is judged before any samples are set aside, since a wrong answer is judged by the
 * baseline's samples. */
static void choose_what_to_redo(Plan *plan, Record *record, const PlanChoices *choices) {
    LIST_EACH (planned, plan->cases) {
        const CaseVersion *version = planned->version;
        if (!planned->selected)
            continue;
        bool more_time =
            version->timeout_s > 0 && planned->sweep_case->variant->timeout_s > version->timeout_s;
        planned->binding.fresh =
            choices->fresh || (choices->retry_failed && first_wrong_answer(plan, planned));
        planned->binding.retry = more_time || (choices->retry_failed && first_failure(version));
    }
    LIST_EACH (planned, plan->cases) {
        if (planned->binding.fresh && planned->version->samples.count)
            planned->earlier_wall_s = planned->version->samples.items[0].values[METRIC_WALL];
        if (planned->binding.fresh || planned->binding.retry)
            record_supersede(record, planned->version, !planned->binding.fresh);
    }
}

static bool is_selected(const Sweep *sweep, const Case *sweep_case, const PlanChoices *choices) {
    return (!choices->only.count || strings_contain(&choices->only, sweep_case->variant->name)) &&
           (!choices->task || string_equal(choices->task, case_task(sweep, sweep_case).string));
}

bool plan_build(Plan *plan, const Sweep *sweep, Record *record, const CaseKey *keys,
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

    LIST_EACH (planned, plan->cases) {
        planned->quota = quota_begin(sweep, planned->sweep_case);
        LIST_EACH (sample, planned->version->extras)
            plan_note_sample(plan, planned, sample);
        LIST_EACH (sample, planned->version->samples) {
            if (choices->retry_flagged && planned->selected && sample_is_disturbed(sample))
                planned->retakes++;
            else
                plan_note_sample(plan, planned, sample);
        }
        if (planned->retakes)
            quota_insist(&planned->quota, planned->retakes);
        settle_state(plan, planned, record);
        planned->ignores_smaller_timeouts = choices->retry_failed && planned->state == PLAN_SKIPPED;
    }
    return true;
}

bool plan_has_bad_case(Plan *plan) {
    LIST_EACH (planned, plan->cases)
        if (planned->selected &&
            (planned->blocked || planned->quota.misread || first_wrong_answer(plan, planned) ||
             could_not_start(planned->version)))
            return true;
    return false;
}

void plan_release(Plan *plan) {
    arena_release(&plan->arena);
    *plan = (Plan){0};
}
