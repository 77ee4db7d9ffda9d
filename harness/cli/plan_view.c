#include "cli/plan_view.h"

#include "model/naming.h"

enum { MOST_LISTED = 20 };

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
