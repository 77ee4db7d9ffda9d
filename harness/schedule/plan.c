#include "schedule/plan.h"

#include "analysis/estimate.h"
#include "cases/cases.h"
#include "output/verify.h"
#include "schedule/forecast.h"

#include <math.h>

/* Stein's two-stage rule: Student's t for the pilot's 4 degrees of freedom allows for how little
 * it knows of the spread, and a median scatters sqrt(pi / 2) times as much as a mean. */
double repeats_for_precision(const Samples *pilots, double precision) {
    static const double t_95 = 2.776, median_factor = 1.2533;
    double sum = 0, squares = 0;
    for (size_t i = 0; i < PILOT_SAMPLES; i++) {
        const Sample *pilot = &pilots->items[i];
        double time = log(isnan(pilot->values[METRIC_KERNEL]) ? pilot->values[METRIC_E2E]
                                                              : pilot->values[METRIC_KERNEL]);
        sum += time;
        squares += time * time;
    }
    double variance = fmax(0, (squares - sum * sum / PILOT_SAMPLES) / (PILOT_SAMPLES - 1));
    return ceil(variance * pow(t_95 * median_factor / precision, 2));
}

/* Output that cannot be read gives no spread, so such a case settles for its plain repeats. */
bool plan_needs_pilot(const Plan *plan, const PlannedCase *planned) {
    return plan->sweep->precision > 0 && !planned->sweep_case->excepted &&
           planned->version->pilots.count < PILOT_SAMPLES && !planned->misread;
}

static void choose_wanted(const Plan *plan, PlannedCase *planned) {
    const Sweep *sweep = plan->sweep;
    planned->wanted = planned->sweep_case->repeats;
    if (sweep->precision > 0 && !planned->sweep_case->excepted &&
        planned->version->pilots.count >= PILOT_SAMPLES) {
        double needed = fmax(MIN_SAMPLES_FOR_INTERVAL,
                             repeats_for_precision(&planned->version->pilots, sweep->precision));
        planned->wanted = (int)fmax(planned->wanted, fmin(sweep->max_repeats, needed));
    }
}

int plan_remaining(const Plan *plan, const PlannedCase *planned) {
    if (!planned->selected || planned->blocked || planned->set_aside)
        return 0;
    int pilots =
        plan_needs_pilot(plan, planned) ? PILOT_SAMPLES - (int)planned->version->pilots.count : 0;
    return pilots + (planned->wanted > planned->done ? planned->wanted - planned->done : 0);
}

void plan_note_sample(Plan *plan, PlannedCase *planned, const Sample *sample) {
    if (sample->provisional || sample_is_discarded(sample))
        return;
    /* A pattern can be mended afterwards, so the samples that it fails are still worth taking. */
    if (sample->status == STATUS_OK || sample->misread)
        planned->done += !sample->pilot;
    else
        planned->blocked = true;
    planned->misread = planned->misread || sample->misread;
    forecast_note_sample(plan, planned, sample);
    choose_wanted(plan, planned);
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
    } else if (last && last->provisional && planned->done < planned->wanted) {
        planned->state = last->status == STATUS_SKIPPED ? PLAN_SKIPPED : PLAN_UNSTARTED;
        planned->why = last->reason;
    } else if (planned->done || version->pilots.count) {
        planned->state = planned->done < planned->wanted || plan_needs_pilot(plan, planned)
                             ? PLAN_PARTIAL
                             : PLAN_STORED;
    } else if (version->unreadable) {
        planned->state = PLAN_STALE;
        planned->why =
            "its metrics have changed, and too little of its output was kept to read it again";
    } else {
        planned->state = PLAN_NEW;
        note_older_version(planned, record);
    }
}

/* All are judged before any samples are dropped, since a wrong answer is judged by the baseline's.
 */
static void choose_what_to_redo(Plan *plan, const PlanChoices *choices) {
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
            version_forget(planned->version, !planned->binding.fresh);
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
    choose_what_to_redo(plan, choices);
    forecast_begin(plan);
    LIST_EACH (planned, plan->cases) {
        choose_wanted(plan, planned);
        LIST_EACH (sample, planned->version->pilots)
            plan_note_sample(plan, planned, sample);
        LIST_EACH (sample, planned->version->samples)
            plan_note_sample(plan, planned, sample);
        settle_state(plan, planned, record);
        planned->ignores_smaller_timeouts = choices->retry_failed && planned->state == PLAN_SKIPPED;
    }
    return true;
}

void plan_release(Plan *plan) {
    arena_release(&plan->arena);
    *plan = (Plan){0};
}
