#include "commands/try.h"

#include "cases/cases.h"
#include "model/observed.h"

#include <math.h>

/* Gives NULL unless the baseline ran well on the case's problem. */
static const Sample *reference_for(const Case *sweep_case, const Attempt *baseline) {
    bool comparable = baseline->sweep_case && sweep_case != baseline->sweep_case &&
                      sweep_case->answer_baseline == baseline->sweep_case &&
                      baseline->entry.sample.status == STATUS_OK;
    return comparable ? &baseline->entry.sample : NULL;
}

static bool take_timed(Job *job, const Case *sweep_case, TriedVariant *tried, Error *error) {
    arena_release(&tried->timed.arena);
    text_release(&tried->trace);
    tried->timed = (Attempt){.sweep_case = sweep_case,
                             .role = ROLE_TIMED,
                             .deadline_s = INFINITY,
                             .trace = &tried->trace};
    return sampler_take(&job->runner, &tried->timed, error);
}

/* A run will find the files that this leaves, and cannot tell then that they spare it the work. So
 * a second process must show that here. */
static bool needs_second_process(Job *job, const Attempt *first) {
    const Sample *sample = &first->entry.sample;
    return sample->status == STATUS_OK && !first->changed_file &&
           !set_has(sample->flags, FLAG_FIRST_RUN_DIFFERS) &&
           likeness_left_files(watch_inputs(&job->runner.watch, first->sweep_case));
}

static bool try_case(Job *job, const Case *sweep_case, const Attempt *baseline, TriedVariant *tried,
                     Error *error) {
    const Sample *sample = &tried->timed.entry.sample;
    if (!take_timed(job, sweep_case, tried, error) ||
        (needs_second_process(job, &tried->timed) && !take_timed(job, sweep_case, tried, error)))
        return false;
    if (sample->status != STATUS_OK)
        return true;
    if (!tried->timed.changed_file)
        tried->verified = verify_sample(&job->sweep, sweep_case->variant, sample,
                                        reference_for(sweep_case, baseline), &tried->why_wrong);
    if (!observers_for_role(&job->sweep, sweep_case->variant, ROLE_OBSERVED))
        return true;
    tried->observed =
        (Attempt){.sweep_case = sweep_case, .role = ROLE_OBSERVED, .deadline_s = INFINITY};
    return sampler_take(&job->runner, &tried->observed, error);
}

static void tried_release(TriedVariant *tried) {
    text_release(&tried->trace);
    text_release(&tried->why_wrong);
    arena_release(&tried->timed.arena);
    arena_release(&tried->observed.arena);
}

typedef struct {
    Job job;
    TriedVariant baseline;
    ShowTried *show;
    void *context;
} TrySession;

static bool try_variant(TrySession *session, const Variant *variant, TriedVariant *tried,
                        Error *error) {
    Job *job = &session->job;
    const Case *smallest = variant_smallest_case(&job->sweep, variant);
    if (!smallest || !variant_is_chosen(variant, &job->request.choices.only))
        return true;
    if (!try_case(job, smallest, &session->baseline.timed, tried, error))
        return false;
    session->show(session->context, &job->sweep, tried);
    return true;
}

bool try_sweep(JobRequest request, ShowTried *show, void *context, Error *error) {
    /* Nothing is stored, so no folder is the wrong one. */
    request.location.dir = request.location.dir ? request.location.dir : ".";
    request.is_last_pass = true;
    TrySession session = {.show = show, .context = context};
    const Sweep *sweep = &session.job.sweep;
    bool ok = job_read_config(&session.job, request, error) &&
              job_open(&session.job, JOB_TO_TRY, NULL, error);
    /* Only a trace shows some of the mistakes for which a run would fail the case. */
    if (ok)
        job_begin_watch(&session.job);
    ok = ok && try_variant(&session, sweep->baseline, &session.baseline, error);
    LIST_EACH (variant, sweep->variants) {
        TriedVariant tried = {0};
        if (ok && *variant != sweep->baseline)
            ok = try_variant(&session, *variant, &tried, error);
        tried_release(&tried);
    }
    tried_release(&session.baseline);
    job_release(&session.job);
    return ok;
}
