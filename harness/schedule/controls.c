#include "schedule/controls.h"

#include "cases/cases.h"
#include "cases/resources.h"
#include "model/revision.h"
#include "results/tuned.h"

/* Controls have a quarter of the time, which is a third of what the other samples take. */
static const double CONTROL_TIME_PER_OTHER = 1.0 / 3;
/* A ratio without a link is worth little. So for their first samples the links may take as long as
 * the other samples do, and this much more, which nobody minds. */
static const double GRACE_S = 2;
/* A control may take longer than it is expected to, and must still keep to its share. */
static const double COST_MARGIN = 1.15;

enum {
    LEAST_REPEATS = 4, /* a case with fewer has no interval, and earns no control */
    FIRST_CONTROLS = 2,
    ENOUGH_CONTROLS = 4 /* with this many affordable, likeness matters more than number */
};

typedef struct {
    PlannedCase *planned;
    const Run *anchor;
    struct ControlLink *link;
    size_t samples;
    double cost_s;
} Stored;

typedef LIST(Stored *) StoredList;

/* What joins this run to one linked group of a variant's runs. */
typedef struct ControlLink {
    StoredList candidates;
    const Case *example; /* one of the cases that need it; NULL while none does */
    Stored *control;     /* NULL while none can be afforded */
    bool has_chosen;
    int wanted, taken;
    /* The candidates' ordinary samples in this run link it as controls do. */
    int ordinary_planned, ordinary_taken;
} ControlLink;

/* Two ways to link a case to a stored one. The first is NULL if its variant cannot. */
typedef struct {
    ControlLink *own, *theirs;
} Need;

typedef LIST(Need) Needs;

/* A case that is stored, or that this run measures. */
typedef struct {
    const Stored *stored; /* or NULL */
    const Needs *needs;   /* NULL before its first sample */
    int samples;
} Sampled;

/* Finds the index's entry, or adds one that is zeroed. */
static void *entry_of(Controls *controls, HashIndex *index, Hash key, size_t size) {
    void *entry = hash_index_get(index, key);
    if (!entry)
        hash_index_set(index, key, entry = arena_array(&controls->arena, 1, size));
    return entry;
}

static Sampled *sampled_of(Controls *controls, const Case *sweep_case) {
    return entry_of(controls, &controls->sampled_by_case, sweep_case->identity, sizeof(Sampled));
}

static Hash group_key(const Controls *controls, const Variant *variant, const Run *run) {
    const RunLevel *level = run_level(&controls->levels, variant, run);
    return hash_string(hash_word(0, variant->position), (level ? level->group->run : run)->id);
}

/* Weak scaling divides cases of different problems, so there all problems are as one. A history
 * does so with its revisions. */
static Hash problem_key(const Sweep *sweep, const Case *sweep_case) {
    uint32_t axes = sweep->scaling.weak ? 0 : axes_of_problem(sweep);
    return values_digest(sweep, sweep_case->values,
                         axes & ~axes_behind(sweep, sweep_revision_axis(sweep)));
}

static void add_costs(Stored *stored, const Samples *samples) {
    LIST_EACH (sample, *samples) {
        if (sample_counts(sample)) {
            stored->samples++;
            stored->cost_s +=
                (COST_MARGIN * sample_cost_s(sample) - stored->cost_s) / (double)stored->samples;
        }
    }
}

static bool is_tried_only(const CaseVersion *version) {
    return !samples_reference(&version->samples) && !version_fresh_batch(version).count;
}

/* Makes the case a candidate for the control of its group. Gives NULL if it has nothing to link. */
static Stored *add_candidate(Controls *controls, PlannedCase *planned) {
    const Run *anchor = version_anchor(planned->version);
    if (!anchor)
        return NULL;
    Hash group = group_key(controls, planned->sweep_case->variant, anchor);
    ControlLink *link = entry_of(controls, &controls->links_by_group, group, sizeof *link);
    Stored *stored = arena_new(&controls->arena, Stored);
    *stored = (Stored){planned, anchor, .link = link};
    add_costs(stored, &planned->version->samples);
    add_costs(stored, &planned->version->extras);
    list_push(&controls->arena, &link->candidates, stored);
    return stored;
}

/* `seen` keeps a problem's list to one case for each variant and run. */
static void add_stored(Controls *controls, PlannedCase *planned, HashIndex *seen) {
    const Case *sweep_case = planned->sweep_case;
    /* A try may have been lucky, so it links nothing once its case has better samples. */
    if (plan_remaining(planned) && is_tried_only(planned->version))
        return;
    Stored *stored = add_candidate(controls, planned);
    if (!stored)
        return;
    const Quota *quota = &planned->quota;
    if (plan_remaining(planned))
        stored->link->ordinary_planned +=
            MAX(0, quota->wanted[ROLE_TIMED] - quota->taken[ROLE_TIMED]);
    sampled_of(controls, sweep_case)->stored = stored;

    Hash problem = problem_key(controls->plan->sweep, sweep_case);
    StoredList *list = entry_of(controls, &controls->stored_by_problem, problem, sizeof *list);
    Hash variant_on_problem = hash_word(problem, sweep_case->variant->position);
    if (hash_index_add(seen, hash_string(variant_on_problem, stored->anchor->id)))
        list_push(&controls->arena, list, stored);
}

void controls_begin(Controls *controls, const Plan *plan) {
    *controls = (Controls){.plan = plan};
    if (!plan->stored.count)
        return;
    run_levels_build(&controls->levels, plan->sweep, &plan->versions, METRIC_E2E);
    HashIndex seen SCOPED(hash_index_release) = {0};
    LIST_EACH (planned, plan->stored)
        add_stored(controls, planned, &seen);
}

void controls_release(Controls *controls) {
    run_levels_release(&controls->levels);
    hash_index_release(&controls->links_by_group);
    hash_index_release(&controls->stored_by_problem);
    hash_index_release(&controls->needs_by_problem);
    hash_index_release(&controls->sampled_by_case);
    hash_index_release(&controls->warm_variants);
    arena_release(&controls->arena);
}

static void add_needs(Controls *controls, Needs *needs, const Variant *variant, Hash problem,
                      HashIndex *seen) {
    const StoredList *list = hash_index_get(&controls->stored_by_problem, problem);
    for (size_t i = 0; list && i < list->count; i++) {
        const Stored *stored = list->items[i];
        Hash own = group_key(controls, variant, stored->anchor);
        if (hash_index_add(seen, hash_word(own, (uintptr_t)stored->link)))
            list_push(&controls->arena, needs,
                      (Need){hash_index_get(&controls->links_by_group, own), stored->link});
    }
}

/* The cases of one variant on one problem share their needs. A baseline that lacks some axis is on
 * a problem of its own. */
static const Needs *needs_of(Controls *controls, const Case *sweep_case) {
    const Sweep *sweep = controls->plan->sweep;
    Hash problem = problem_key(sweep, sweep_case);
    Needs *needs = entry_of(controls, &controls->needs_by_problem,
                            hash_word(problem, sweep_case->variant->position), sizeof *needs);
    if (needs->count)
        return needs;
    HashIndex seen SCOPED(hash_index_release) = {0};
    add_needs(controls, needs, sweep_case->variant, problem, &seen);
    if (sweep_case->baseline && sweep_case->baseline->problem != sweep_case->problem)
        add_needs(controls, needs, sweep_case->variant, problem_key(sweep, sweep_case->baseline),
                  &seen);
    return needs;
}

static int samples_of(const ControlLink *link) {
    return link->taken + MAX(link->ordinary_planned, link->ordinary_taken);
}

static void ask_for(Controls *controls, ControlLink *link, const Case *sweep_case, int samples) {
    link->wanted = MAX(link->wanted, samples);
    if (link->example || samples_of(link) >= link->wanted)
        return;
    link->example = sweep_case;
    list_push(&controls->arena, &controls->links, link);
    controls->choose_again_at = 0;
}

static void note_ordinary(Controls *controls, const Case *sweep_case) {
    Sampled *sampled = sampled_of(controls, sweep_case);
    if (sampled->stored)
        sampled->stored->link->ordinary_taken++;
    sampled->samples++;
    if (sweep_case->variant->limit || MAX(sweep_case->repeats, sampled->samples) < LEAST_REPEATS)
        return;
    sampled->needs = sampled->needs ? sampled->needs : needs_of(controls, sweep_case);
    LIST_EACH (need, *sampled->needs) {
        ControlLink *own = need->own;
        if (own)
            ask_for(controls, own, sweep_case, sampled->samples);
        if (!own || (own->has_chosen && !own->control && !samples_of(own)))
            ask_for(controls, need->theirs, sweep_case, sampled->samples);
    }
}

static void note_control(Controls *controls, ControlLink *link, double wall_s, bool good) {
    Stored *control = link->control;
    /* The expected cost rises at once, and falls by halves. */
    control->cost_s = fmax(COST_MARGIN * wall_s, (control->cost_s + COST_MARGIN * wall_s) / 2);
    link->taken += good;
    if (good)
        return;
    /* Its variant may be unable to run here, and then no other case of it would do better. */
    link->candidates.count = 0;
    link->control = NULL;
    controls->choose_again_at = 0;
}

void controls_note(Controls *controls, const Case *sweep_case, SampleRole role, double wall_s,
                   bool good) {
    if (!controls->plan->stored.count)
        return;
    wall_s = isnan(wall_s) ? 0 : wall_s;
    hash_index_add(&controls->warm_variants, hash_word(0, sweep_case->variant->position));
    *(controls->due ? &controls->control_s : &controls->other_s) += wall_s;
    if (role == ROLE_CONTROL && controls->due) {
        note_control(controls, controls->due, wall_s, good);
        controls->due = NULL;
    } else if (role != ROLE_WARM_UP) {
        controls->other_samples++;
        if (good && role_traits[role].counts)
            note_ordinary(controls, sweep_case);
    }
}

/* What makes one stored case a better control than another, the weightiest first. */
typedef struct {
    double merits[5];
} Suitability;

static Suitability suitability(const Controls *controls, const ControlLink *link,
                               const Stored *stored, double share_s) {
    const Sweep *sweep = controls->plan->sweep;
    const Case *candidate = stored->planned->sweep_case;
    const RunLevel *level = run_level(&controls->levels, candidate->variant, stored->anchor);
    double cpus = case_resources(sweep, candidate).cpus;
    return (Suitability){{
        stored->samples >= MIN_SAMPLES_FOR_INTERVAL,
        fmin(ENOUGH_CONTROLS, floor(share_s / stored->cost_s)),
        level ? -(double)level->depth : 0, /* Each link in a chain adds its margin. */
        -fabs(log(cpus / case_resources(sweep, link->example).cpus)),
        /* A longer sample is less a measure of start-up, if there is time for it. */
        stored->cost_s < share_s ? stored->cost_s : -stored->cost_s,
    }};
}

static bool is_more_suitable(const Suitability *a, const Suitability *b) {
    for (size_t i = 0; i < COUNT_OF(a->merits); i++)
        if (a->merits[i] != b->merits[i])
            return a->merits[i] > b->merits[i];
    return false;
}

/* What the next sample of it may take, with the warm-ups that its variant has yet to have. */
static double next_cost_s(const Controls *controls, const Stored *stored) {
    const Variant *variant = stored->planned->sweep_case->variant;
    bool is_warm = hash_index_get(&controls->warm_variants, hash_word(0, variant->position));
    return stored->cost_s * (is_warm ? 1 : 1 + variant->warmups);
}

/* The time that controls may have taken, once the other samples have taken `other_s`. */
static double allowance_s(const ControlLink *link, double other_s) {
    return samples_of(link) < FIRST_CONTROLS ? other_s + GRACE_S : other_s * CONTROL_TIME_PER_OTHER;
}

static void choose_control(const Controls *controls, ControlLink *link) {
    double share_s = controls->run_s * CONTROL_TIME_PER_OTHER / (double)controls->links.count;
    double most_s = allowance_s(link, controls->run_s) - controls->control_s;
    Suitability best = {{-1}};
    link->has_chosen = true;
    link->control = NULL;
    LIST_EACH (stored, link->candidates) {
        Suitability its = suitability(controls, link, *stored, share_s);
        if (next_cost_s(controls, *stored) <= most_s && is_more_suitable(&its, &best)) {
            best = its;
            link->control = *stored;
        }
    }
}

/* What the run will take becomes clearer as it goes, so a link that has no control sample yet
 * chooses again each time that the number of samples has doubled. */
static void choose_controls(Controls *controls, const Forecast *forecast, double seconds_left) {
    controls->run_s = controls->other_s + fmin(forecast_outlook(forecast).seconds, seconds_left);
    controls->choose_again_at = 2 * controls->other_samples;
    LIST_EACH (link, controls->links)
        if (!(*link)->taken)
            choose_control(controls, *link);
}

static bool goes_before(const ControlLink *a, const ControlLink *b) {
    return samples_of(a) != samples_of(b) ? samples_of(a) < samples_of(b)
                                          : a->control->cost_s < b->control->cost_s;
}

PlannedCase *controls_next(Controls *controls, const Forecast *forecast, double seconds_left) {
    if (controls->links.count && controls->other_samples >= controls->choose_again_at)
        choose_controls(controls, forecast, seconds_left);
    /* Time is saved up for the link with the fewest samples, unless the run will not afford it. */
    double run_s = fmax(controls->run_s, controls->other_s);
    ControlLink *next = NULL;
    LIST_EACH (each, controls->links) {
        ControlLink *link = *each;
        if (link->control && samples_of(link) < link->wanted &&
            next_cost_s(controls, link->control) <=
                fmin(seconds_left, allowance_s(link, run_s) - controls->control_s) &&
            (!next || goes_before(link, next)))
            next = link;
    }
    bool is_paid_for = next && controls->control_s + next_cost_s(controls, next->control) <=
                                   allowance_s(next, controls->other_s);
    controls->due = is_paid_for ? next : NULL;
    return is_paid_for ? next->control->planned : NULL;
}

/* The run of the newest sample, which is this one if it has taken any. */
static const Run *newest_run(const Plan *plan) {
    const Sample *newest = NULL;
    LIST_EACH (planned, plan->cases) {
        const Samples *lists[] = {&planned->version->samples, &planned->version->extras};
        for (size_t i = 0; i < COUNT_OF(lists); i++) {
            const Sample *last = lists[i]->count ? &lists[i]->items[lists[i]->count - 1] : NULL;
            newest = last && (!newest || last->order > newest->order) ? last : newest;
        }
    }
    return newest ? newest->run : NULL;
}

/* The tunings of one variant on one problem. */
typedef struct {
    StoredList cases;
    bool is_split; /* they are in more than one linked group */
    bool is_selected;
} Rivals;

typedef LIST(Rivals *) RivalsList;

/* Forgets the links, and lists the candidates again by the samples that they have now. */
static RivalsList list_rivals(Controls *controls) {
    const Plan *plan = controls->plan;
    run_levels_release(&controls->levels);
    run_levels_build(&controls->levels, plan->sweep, &plan->versions, METRIC_E2E);
    hash_index_release(&controls->links_by_group);
    controls->links.count = 0;
    RivalsList all = {0};
    HashIndex by_problem SCOPED(hash_index_release) = {0};
    LIST_EACH (planned, plan->cases) {
        const Case *sweep_case = planned->sweep_case;
        if (planned->blocked || planned->set_aside || planned->state == PLAN_FAILED ||
            sweep_case->variant->limit || sweep_case->repeats < LEAST_REPEATS)
            continue;
        PlannedCase *copy = arena_new(&controls->arena, PlannedCase);
        *copy = (PlannedCase){.sweep_case = sweep_case, .version = planned->version};
        Stored *stored = add_candidate(controls, copy);
        if (!stored)
            continue;
        Hash key =
            hash_word(hash_word(0, sweep_case->variant->position), (uintptr_t)sweep_case->problem);
        Rivals *rivals = entry_of(controls, &by_problem, key, sizeof *rivals);
        if (!rivals->cases.count)
            list_push(&controls->arena, &all, rivals);
        list_push(&controls->arena, &rivals->cases, stored);
        rivals->is_split |= stored->link != rivals->cases.items[0]->link;
        rivals->is_selected |= planned->selected;
    }
    return all;
}

static double cheapest_control_s(const Controls *controls, const ControlLink *link) {
    double least_s = INFINITY;
    LIST_EACH (stored, link->candidates)
        least_s = fmin(least_s, next_cost_s(controls, *stored));
    return least_s;
}

void controls_ask_for_missing(Controls *controls) {
    if (!controls->plan->stored.count)
        return;
    const Run *this_run = controls->other_samples ? newest_run(controls->plan) : NULL;
    RivalsList all = list_rivals(controls);
    LIST_EACH (rivals, all) {
        if (!(*rivals)->is_split || !(*rivals)->is_selected)
            continue;
        LIST_EACH (stored, (*rivals)->cases) {
            const Case *sweep_case = (*stored)->planned->sweep_case;
            const Variant *variant = sweep_case->variant;
            if (!this_run || group_key(controls, variant, this_run) !=
                                 group_key(controls, variant, (*stored)->anchor))
                ask_for(controls, (*stored)->link, sweep_case, MIN_SAMPLES_FOR_INTERVAL);
        }
    }
    /* A call with nothing else to measure has earned no time, so it is granted some. */
    if (!this_run) {
        controls->other_s = GRACE_S;
        LIST_EACH (link, controls->links)
            controls->other_s += FIRST_CONTROLS * cheapest_control_s(controls, *link);
    }
}
