#include "results/case_result.h"

#include "model/observed.h"
#include "results/tuned.h"

#include <math.h>

static bool is_fresh(const Sample *sample) {
    return role_traits[sample->role].fresh && !sample_is_discarded(sample);
}

FreshBatch version_fresh_batch(const CaseVersion *version) {
    FreshBatch batch = {0};
    LIST_EACH (sample, version->extras) {
        if (!is_fresh(sample))
            continue;
        if (sample->opens_batch || !batch.first)
            batch = (FreshBatch){.first = sample};
        batch.count++;
        batch.last = sample;
    }
    return batch;
}

static const Sample *last_that_counts(const Samples *samples) {
    const Sample *last = NULL;
    LIST_EACH (sample, *samples)
        last = sample_counts(sample) ? sample : last;
    return last;
}

/* Divides the version's samples between the result's two lists. A fresh batch counts alone, unless
 * `run` has measured the case since. A case with neither has its figures from the search, and a
 * flag that says so. */
static void choose_samples(CaseResult *result, const CaseVersion *version, Arena *arena) {
    FreshBatch batch = version_fresh_batch(version);
    const Sample *timed = last_that_counts(&version->samples);
    result->version = version;
    result->samples = version->samples;
    result->extras = version->extras;
    if (!last_that_counts(&version->extras) ||
        (timed && (!batch.last || timed->order > batch.last->order)))
        return;
    result->samples = result->extras = (Samples){0};
    LIST_EACH (sample, version->extras) {
        bool chosen = batch.first ? sample >= batch.first && is_fresh(sample)
                                  : role_serves_tuning(sample->role);
        list_push(arena, chosen ? &result->samples : &result->extras, *sample);
    }
    LIST_EACH (sample, version->samples)
        list_push(arena, sample->status == STATUS_OK ? &result->extras : &result->samples, *sample);
    if (!batch.last)
        result->flags |= 1u << FLAG_SEARCH_ONLY;
}

static void settle(CaseResult *result, Status status, const char *reason, const Sample *sample) {
    result->pending = false;
    result->status = status;
    result->reason = reason;
    result->bad_sample = status == STATUS_OK || status == STATUS_SKIPPED ? NULL : sample;
    result->machine = &sample->run->machine;
    result->flags |= (unsigned)result->stale << FLAG_OLD_VERSION;
}

/* The first bad sample decides. Without one, a case is ok if any sample is, and else skipped. */
static void settle_by_samples(CaseResult *result) {
    const Sample *bad = NULL, *skipped = NULL;
    size_t good = 0;
    LIST_EACH (sample, result->samples) {
        if (sample_is_discarded(sample)) {
            result->flags |= (unsigned)sample_was_paused(sample) << FLAG_REMEASURED;
        } else if (sample->status == STATUS_OK) {
            result->flags |= sample->flags;
            good++;
        } else if (sample->status == STATUS_SKIPPED) {
            skipped = sample;
        } else if (!bad) {
            bad = sample;
        }
    }
    /* What disturbed the samples that give its kernel time is in its speedup too. */
    LIST_EACH (sample, result->extras)
        if (result->sweep_case->variant->kernel_from && sample->role == ROLE_OBSERVED &&
            sample->status == STATUS_OK && !sample_is_discarded(sample))
            result->flags |= sample->flags;
    const Sample *decisive = bad ? bad : good ? NULL : skipped;
    if (decisive)
        settle(result, decisive->status, decisive->reason, decisive);
    else if (good)
        settle(result, STATUS_OK, NULL, &result->samples.items[result->samples.count - 1]);
}

static bool has_coarse_timer(const Samples *samples, MetricId metric) {
    static const double MOST_SHARE = 0.01;
    double step = samples_step(samples, metric);
    size_t counted = 0, coarse = 0;
    for (size_t i = 0; step > 0 && i < samples->count; i++) {
        counted += sample_counts(&samples->items[i]);
        coarse += sample_counts(&samples->items[i]) &&
                  step > MOST_SHARE * fabs(samples->items[i].values[metric]);
    }
    return 2 * coarse > counted;
}

static void flag_timers(CaseResult *result, const Sweep *sweep) {
    LIST_EACH (measure, sweep->measures)
        if (!observer_giving(sweep, result->sweep_case->variant, *measure))
            result->flags |= (unsigned)has_coarse_timer(&result->samples, *measure)
                             << FLAG_COARSE_TIMER;
}

static Samples mark_wrong(const Samples *stored, const Sweep *sweep, const Case *sweep_case,
                          const AnswerVerdict *verdict, Arena *arena) {
    Samples marked = {0};
    Text ignored SCOPED(text_release) = {0};
    LIST_EACH (original, *stored) {
        Sample sample = *original;
        text_truncate(&ignored, 0);
        if (sample.status == STATUS_OK &&
            (verdict->disputed || answer_check(sweep, sweep_case, &sample, verdict->references,
                                               &ignored) == VERIFIED_WRONG)) {
            sample.status = STATUS_WRONG;
            sample.reason = verdict->why;
        }
        list_push(arena, &marked, sample);
    }
    return marked;
}

CaseResult case_result(const Sweep *sweep, const Case *sweep_case, const CaseVersion *version,
                       bool stale, const AnswerVerdict *verdict, Arena *arena) {
    CaseResult result = {.sweep_case = sweep_case,
                         .status = STATUS_SKIPPED,
                         .pending = true,
                         .stale = stale,
                         .reason = "not measured yet"};
    if (!version)
        return result;
    result.preview = version->preview;
    result.verified = verdict->verified;
    result.flags = (unsigned)verdict->one_sided << FLAG_UNCHECKED;
    result.flags |= (unsigned)(version->inputs && version->inputs->unknown) << FLAG_FILES_UNKNOWN;
    choose_samples(&result, version, arena);
    settle_by_samples(&result);
    flag_timers(&result, sweep);
    if (!verdict->wrong)
        return result;
    result.samples = mark_wrong(&result.samples, sweep, sweep_case, verdict, arena);
    result.extras = mark_wrong(&result.extras, sweep, sweep_case, verdict, arena);
    if (result.status == STATUS_OK || result.status == STATUS_SKIPPED)
        settle(&result, STATUS_WRONG, verdict->why, verdict->wrong);
    return result;
}

Answer result_answer(const CaseResult *result) {
    return (Answer){result->sweep_case->variant, result->status == STATUS_WRONG
                                                     ? result->bad_sample
                                                     : samples_reference(&result->samples)};
}
