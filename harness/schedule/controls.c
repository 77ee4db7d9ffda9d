#include "schedule/controls.h"

#include "cases/resources.h"

#include <math.h>

/* Controls have at most a quarter of the time, which is a third of what the other samples take. */
static const double CONTROL_TIME_PER_OTHER = 1.0 / 3;

/* A control may take longer than it is expected to, and must still keep to that share. */
static const double COST_MARGIN = 1.15;

enum {
    LEAST_REPEATS = 4,  /* a case with fewer does not earn one control of its own length */
    ENOUGH_CONTROLS = 4 /* with this many affordable, likeness matters more than number */
};

static bool has_good_samples(const PlannedCase *planned) {
    return (planned->state == PLAN_STORED || planned->state == PLAN_PARTIAL) && !planned->blocked &&
           !planned->quota.misread;
}

/* The timed samples that the case will have in the end, as far as that is known yet. */
static int final_samples(const PlannedCase *planned) {
    const Quota *quota = &planned->quota;
    return MAX(quota->taken[ROLE_TIMED],
               fmax(quota->wanted[ROLE_TIMED], quota->wanted[ROLE_PILOT]));
}

/* The share of those that will be from the given run. */
static double share_from(const PlannedCase *planned, const Run *run) {
    int count = 0;
    LIST_EACH (sample, planned->version->samples)
        count += sample->run == run && sample_counts(sample) &&
                 !(planned->retakes && sample_is_disturbed(sample));
    return (double)count / final_samples(planned);
}

/* Returns the stored case's run if the other case is about to be measured so much later that half
 * or more of its samples will have no counterpart in that run. Otherwise it returns NULL. */
static const Run *run_to_link(const PlannedCase *stored, const PlannedCase *adding) {
    if (!has_good_samples(stored) || !plan_remaining(adding) || adding->state == PLAN_SKIPPED ||
        final_samples(adding) < LEAST_REPEATS ||
        adding->quota.taken[ROLE_TIMED] == final_samples(adding))
        return NULL;
    const Run *run = samples_main_run(&stored->version->samples);
    return share_from(stored, run) - share_from(adding, run) > 0.499 ? run : NULL;
}

static void need_link(Controls *controls, const Case *example, const Variant *against,
                      const Run *earlier, int wanted) {
    LIST_EACH (link, controls->links)
        if (link->example->variant == example->variant && link->earlier == earlier)
            return;
    list_push(&controls->arena, &controls->links,
              (ControlLink){
                  .example = example, .against = against, .earlier = earlier, .wanted = wanted});
}

void controls_begin(Controls *controls, const Plan *plan) {
    *controls = (Controls){0};
    if (!plan->sweep->sampling.controls)
        return;
    LIST_EACH (planned, plan->cases) {
        controls->expected_samples += plan_remaining(planned);
        /* This is the case to whose run analysis/run_shift.c brings the others. */
        const Case *against = plan->sweep->scaling.weak ? plan->cases.items[0].sweep_case
                                                        : planned->sweep_case->answer_baseline;
        if (!against)
            continue;
        const PlannedCase *other = &plan->cases.items[against->position];
        const Run *earlier = run_to_link(other, planned);
        if (!earlier)
            earlier = run_to_link(planned, other);
        if (earlier)
            need_link(controls, planned->sweep_case, against->variant, earlier,
                      MAX(final_samples(planned), final_samples(other)));
    }
}

void controls_release(Controls *controls) {
    arena_release(&controls->arena);
}

void controls_note(Controls *controls, const Case *sweep_case, SampleRole role, double wall_s,
                   bool good) {
    wall_s = isnan(wall_s) ? 0 : wall_s;
    if (role != ROLE_CONTROL) {
        controls->other_s += wall_s;
        controls->other_samples += role != ROLE_WARM_UP;
        return;
    }
    controls->control_s += wall_s;
    LIST_EACH (link, controls->links) {
        if (!link->control || link->control->sweep_case != sweep_case)
            continue;
        link->taken = good ? link->taken + 1 : link->wanted;
        /* The expected cost rises at once, and falls by halves. */
        link->cost_s = fmax(COST_MARGIN * wall_s, (link->cost_s + COST_MARGIN * wall_s) / 2);
    }
}

/* What makes one stored case a better control than another, the weightiest first. */
typedef struct {
    double merits[4];
} Suitability;

static Suitability suitability(const Controls *controls, const ControlLink *link,
                               const Sweep *sweep, const Case *candidate, double cost_s) {
    return (Suitability){{fmin(ENOUGH_CONTROLS, floor(controls->share_s / cost_s)),
                          candidate->variant == link->example->variant,
                          -fabs(log((double)case_resources(sweep, candidate).cpus /
                                    case_resources(sweep, link->example).cpus)),
                          cost_s /* A longer sample is less a measure of start-up. */}};
}

static bool is_more_suitable(const Suitability *a, const Suitability *b) {
    for (size_t i = 0; i < COUNT_OF(a->merits); i++)
        if (a->merits[i] != b->merits[i])
            return a->merits[i] > b->merits[i];
    return false;
}

static void choose_control(const Controls *controls, ControlLink *link, const Forecast *forecast) {
    Suitability best = {{-1}};
    LIST_EACH (planned, forecast->plan->cases) {
        const Case *candidate = planned->sweep_case;
        if ((candidate->variant != link->example->variant && candidate->variant != link->against) ||
            !has_good_samples(planned) || !planned->selected || planned->set_aside)
            continue;
        double cost_s = COST_MARGIN * forecast_guess(forecast, candidate);
        Suitability its = suitability(controls, link, forecast->plan->sweep, candidate, cost_s);
        if (cost_s <= controls->share_s * (double)controls->links.count &&
            is_more_suitable(&its, &best) &&
            samples_main_run(&planned->version->samples) == link->earlier) {
            best = its;
            link->control = planned;
            link->cost_s = cost_s;
        }
    }
}

/* What the run will take becomes clearer as it goes, so a link that has no sample yet chooses again
 * each time that the number of samples has doubled. */
static void choose_controls(Controls *controls, const Forecast *forecast, double seconds_left) {
    double run_s = controls->other_s + fmin(forecast_outlook(forecast).seconds, seconds_left);
    controls->share_s = run_s * CONTROL_TIME_PER_OTHER / (double)controls->links.count;
    controls->choose_again_at = 2 * controls->other_samples;
    LIST_EACH (link, controls->links)
        if (!link->taken)
            choose_control(controls, link, forecast);
}

PlannedCase *controls_next(Controls *controls, const Forecast *forecast, double seconds_left) {
    if (!controls->links.count || controls->other_s == 0)
        return NULL;
    if (controls->other_samples >= controls->choose_again_at)
        choose_controls(controls, forecast, seconds_left);
    double credit_s = controls->other_s * CONTROL_TIME_PER_OTHER - controls->control_s;
    double progress = fmin(1, fmax(controls->other_samples / controls->expected_samples,
                                   controls->other_s / (controls->other_s + seconds_left)));
    /* Time is saved up for the link with the fewest samples, unless that has had its share. */
    const ControlLink *next = NULL;
    LIST_EACH (link, controls->links)
        if (link->control && !link->control->set_aside && link->taken < progress * link->wanted &&
            link->cost_s <= fmax(credit_s, controls->share_s) &&
            (!next || link->taken < next->taken))
            next = link;
    return next && next->cost_s <= credit_s ? next->control : NULL;
}
