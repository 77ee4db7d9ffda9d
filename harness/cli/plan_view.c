#include "cli/plan_view.h"

#include "cases/cases.h"

#include "cli/progress.h"
#include "model/naming.h"
#include "record/editions.h"
#include "schedule/forecast/reach.h"

#include <math.h>

enum { FEW_LISTED = 5, MOST_LISTED = 20 };

static double warm_up_seconds(const Forecast *forecast) {
    const Sweep *sweep = forecast->plan->sweep;
    bool *counted = memory_zeroed(sweep->variants.count, sizeof *counted);
    double seconds = 0;
    LIST_EACH (planned, forecast->plan->cases) {
        const Variant *variant = planned->sweep_case->variant;
        if (counted[variant->position] || !forecast_samples(forecast, planned))
            continue;
        counted[variant->position] = true;
        seconds += variant->warmups *
                   fmax(0, forecast_guess(forecast, variant_smallest_case(sweep, variant)));
    }
    free(counted);
    return seconds;
}

void forecast_add_outlook(Text *text, const Forecast *forecast) {
    const Plan *plan = forecast->plan;
    Outlook outlook = forecast_outlook(forecast);
    size_t reread = 0;
    LIST_EACH (planned, plan->cases)
        reread += planned->version->reread;
    if (reread)
        text_printf(text,
                    "%zu samples were read again from their output, with the present metrics.\n",
                    reread);
    text_printf(text, "Samples: %zu stored, %zu to measure", outlook.done, outlook.remaining);
    text_add(text, outlook.remaining && plan->sweep->sampling.precision > 0
                       ? " (as the noise so far suggests)\n"
                       : "\n");
    if (!outlook.remaining)
        return;
    outlook.seconds += warm_up_seconds(forecast);
    text_add(text, "Time left: ");
    outlook_add_time(text, &outlook);
    if (outlook.unknown && !forecast->probed)
        text_add(text, "; `sweepbench plan --probe` estimates it within a minute");
    else if (outlook.unknown || outlook.errs_low)
        text_add(text, "; some cases failed, or were too long for the probe");
    text_add_char(text, '\n');
}

void forecast_add_costliest(Text *text, const Forecast *forecast) {
    struct {
        const PlannedCase *planned;
        double cost_s;
    } top[FEW_LISTED + 1] = {{0}};
    LIST_EACH (planned, forecast->plan->cases) {
        double cost_s = forecast_cost(forecast, planned);
        size_t at = FEW_LISTED;
        for (; at > 0 && cost_s > top[at - 1].cost_s; at--)
            top[at] = top[at - 1];
        top[at].planned = planned;
        top[at].cost_s = cost_s;
    }
    double total_s = forecast_outlook(forecast).seconds;
    for (size_t i = 0; i < FEW_LISTED && top[i].planned; i++) {
        const Case *sweep_case = top[i].planned->sweep_case;
        text_printf(text, "%s  %9s %3.0f%%  ", i ? "" : "Costliest cases:\n",
                    duration_text(top[i].cost_s).string, 100 * top[i].cost_s / total_s);
        case_describe(text, forecast->plan->sweep, sweep_case);
        text_add(text,
                 forecast_expects_timeout(forecast, sweep_case) ? " (likely to time out)\n" : "\n");
    }
}

static void add_reached(Text *text, const Plan *plan, const Reach *reaches, Reach kind,
                        size_t most) {
    static const char *const meanings[REACH_KINDS] = {
        [REACH_ALL] = "would get all samples",
        [REACH_INTERVAL] = "would get enough samples for an interval",
        [REACH_FEW] = "would get too few samples for an interval",
        [REACH_NOTHING] = "would not be reached"};
    Text names SCOPED(text_release) = {0};
    size_t count = 0;
    LIST_EACH (planned, plan->cases) {
        if (reaches[planned->sweep_case->position] != kind || planned->sweep_case->variant->limit ||
            ++count > most)
            continue;
        text_add(&names, "      ");
        case_describe(&names, plan->sweep, planned->sweep_case);
        text_add_char(&names, '\n');
    }
    if (most && count > most)
        text_printf(&names, "      and %zu more; --verbose lists them\n", count - most);
    if (count)
        text_printf(text, "  %zu case%s %s%s\n%s", count, plural(count), meanings[kind],
                    most ? ":" : "", text_string(&names));
}

void forecast_add_reach(Text *text, const Forecast *forecast, const char *budget, double seconds,
                        bool verbose) {
    Outlook outlook = forecast_outlook(forecast);
    if (!outlook.remaining)
        return;
    if (outlook.unknown) {
        text_printf(text, "%s cannot be judged until every variant has been timed.\n", budget);
    } else if (outlook.seconds + warm_up_seconds(forecast) <= seconds) {
        text_printf(text, "%s %s enough for all of it.\n", budget,
                    outlook.errs_low ? "may be" : "is");
    } else {
        text_printf(text, "%s is not enough for all of it:\n", budget);
        Reach *reaches = reach_within(forecast, seconds);
        for (Reach kind = REACH_ALL; kind < REACH_KINDS; kind++)
            add_reached(text, forecast->plan, reaches, kind,
                        verbose             ? SIZE_MAX
                        : kind >= REACH_FEW ? FEW_LISTED
                                            : 0);
        free(reaches);
    }
}

static const char *const state_names[PLAN_STATES] = {
    [PLAN_STORED] = "stored", [PLAN_PARTIAL] = "partial", [PLAN_NEW] = "new",
    [PLAN_STALE] = "stale",   [PLAN_SKIPPED] = "skipped", [PLAN_UNSTARTED] = "unstarted",
    [PLAN_FAILED] = "failed"};

void plan_add_counts(Text *text, const Plan *plan) {
    size_t counts[PLAN_STATES] = {0}, total = 0, limits = 0;
    /* As in the report, the cases that measure the machine's limits are counted apart. */
    LIST_EACH (planned, plan->cases) {
        bool is_limit = planned->sweep_case->variant->limit != LIMIT_NONE;
        counts[planned->state] += planned->selected && !is_limit;
        total += planned->selected && !is_limit;
        limits += planned->selected && is_limit;
    }
    text_printf(text, "%s: %zu case%s", plan->sweep->name, total, plural(total));
    for (PlanState state = 0; state < PLAN_STATES; state++)
        if (counts[state] || state == PLAN_STORED || state == PLAN_NEW || state == PLAN_STALE)
            text_printf(text, "%s %zu %s", state ? "," : ":", counts[state], state_names[state]);
    if (limits)
        text_printf(text, "; %zu more for the machine's limits", limits);
    text_add_char(text, '\n');
}

static void add_case(Text *text, const Plan *plan, const PlannedCase *planned) {
    text_printf(text, "  %-9s ", state_names[planned->state]);
    case_describe(text, plan->sweep, planned->sweep_case);
    if (planned->why) {
        text_add(text, ": ");
        text_add_one_line(text, planned->why);
    } else if (planned->state == PLAN_PARTIAL) {
        text_printf(text, ": %d of %d samples", planned->quota.taken[ROLE_TIMED] + planned->retakes,
                    planned->quota.wanted[ROLE_TIMED]);
        int observed = planned->quota.wanted[ROLE_OBSERVED] - planned->quota.taken[ROLE_OBSERVED] +
                       planned->quota.wanted[ROLE_METERED] - planned->quota.taken[ROLE_METERED];
        if (observed)
            text_printf(text, ", and %d more to be observed", observed);
        if (planned->retakes)
            text_printf(text, ", %d to be taken again", planned->retakes);
    }
    text_add_char(text, '\n');
}

typedef struct {
    const PlannedCase *first;
    size_t cases;
} SkippedGroup;

static void add_skipped_groups(Text *text, const Plan *plan) {
    Arena arena SCOPED(arena_release) = {0};
    HashIndex by_reason SCOPED(hash_index_release) = {0};
    LIST(SkippedGroup *) groups = {0};
    LIST_EACH (planned, plan->cases) {
        if (!planned->selected || planned->state != PLAN_SKIPPED)
            continue;
        Hash reason = hash_string(planned->sweep_case->variant->position, planned->why);
        SkippedGroup *group = hash_index_get(&by_reason, reason);
        if (!group) {
            group = arena_new(&arena, SkippedGroup);
            group->first = planned;
            hash_index_set(&by_reason, reason, group);
            list_push(&arena, &groups, group);
        }
        group->cases++;
    }
    for (size_t i = 0; i < groups.count && i < MOST_LISTED; i++) {
        const PlannedCase *first = groups.items[i]->first;
        if (groups.items[i]->cases == 1) {
            add_case(text, plan, first);
            continue;
        }
        text_printf(text, "  %-9s %s, %zu cases: ", state_names[PLAN_SKIPPED],
                    first->sweep_case->variant->name, groups.items[i]->cases);
        text_add_one_line(text, first->why);
        text_add_char(text, '\n');
    }
    if (groups.count > MOST_LISTED)
        text_add(text, "  and more skipped; --verbose lists them\n");
}

void plan_add_cases(Text *text, const Plan *plan, unsigned states, bool verbose) {
    for (PlanState state = 0; state < PLAN_STATES; state++) {
        if (state == PLAN_SKIPPED && set_has(states, state) && !verbose) {
            add_skipped_groups(text, plan);
            continue;
        }
        size_t count = 0;
        LIST_EACH (planned, plan->cases)
            if (set_has(states, state) && planned->selected && planned->state == state &&
                (++count <= MOST_LISTED || verbose))
                add_case(text, plan, planned);
        if (count > MOST_LISTED && !verbose)
            text_printf(text, "  and %zu more %s; --verbose lists them\n", count - MOST_LISTED,
                        state_names[state]);
    }
}

void plan_add_disturbed(Text *text, const Plan *plan) {
    size_t cases = 0, samples = 0;
    LIST_EACH (planned, plan->cases) {
        size_t before = samples;
        LIST_EACH (sample, planned->version->samples)
            samples += planned->selected && !planned->retakes && !planned->blocked &&
                       sample_is_disturbed(sample);
        cases += samples > before;
    }
    if (cases)
        text_printf(
            text, "Disturbed: %zu sample%s of %zu case%s; `run --retry-flagged` takes them again\n",
            samples, plural(samples), cases, plural(cases));
}

void plan_add_input_notes(Text *text, const Plan *plan) {
    Arena arena SCOPED(arena_release) = {0};
    CaseVersions versions = {0};
    Strings notes = {0};
    LIST_EACH (planned, plan->cases)
        if (planned->selected)
            list_push(&arena, &versions, planned->version);
    editions_add_notices(&versions, &arena, &notes);
    LIST_EACH (note, notes) {
        text_add_one_line(text, *note);
        text_add_char(text, '\n');
    }
}
