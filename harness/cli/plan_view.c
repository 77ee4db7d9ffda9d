#include "cli/plan_view.h"

#include "cli/progress.h"

enum { MOST_LISTED = 20 };

static const char *const state_names[PLAN_STATES] = {
    [PLAN_STORED] = "stored", [PLAN_PARTIAL] = "partial", [PLAN_NEW] = "new",
    [PLAN_STALE] = "stale",   [PLAN_SKIPPED] = "skipped", [PLAN_UNSTARTED] = "unstarted",
    [PLAN_FAILED] = "failed"};

void plan_add_counts(Text *text, const Plan *plan) {
    size_t counts[PLAN_STATES] = {0}, total = 0;
    LIST_EACH (planned, plan->cases) {
        counts[planned->state] += planned->selected;
        total += planned->selected;
    }
    text_printf(text, "%s: %zu case%s", plan->sweep->name, total, total == 1 ? "" : "s");
    for (PlanState state = 0; state < PLAN_STATES; state++)
        if (counts[state] || state == PLAN_STORED || state == PLAN_NEW || state == PLAN_STALE)
            text_printf(text, "%s %zu %s", state ? "," : ":", counts[state], state_names[state]);
    text_add_char(text, '\n');
}

static void add_case(Text *text, const Plan *plan, const PlannedCase *planned) {
    text_printf(text, "  %-9s ", state_names[planned->state]);
    case_describe(text, plan->sweep, planned->sweep_case);
    if (planned->why) {
        text_add(text, ": ");
        text_add_one_line(text, planned->why);
    } else if (planned->state == PLAN_PARTIAL) {
        text_printf(text, ": %d of %d samples", planned->quota.taken[ROLE_TIMED],
                    planned->quota.wanted[ROLE_TIMED]);
    }
    text_add_char(text, '\n');
}

void plan_add_cases(Text *text, const Plan *plan, unsigned states, bool verbose) {
    for (PlanState state = 0; state < PLAN_STATES; state++) {
        size_t count = 0;
        LIST_EACH (planned, plan->cases)
            if (states >> state & 1 && planned->selected && planned->state == state &&
                (++count <= MOST_LISTED || verbose))
                add_case(text, plan, planned);
        if (count > MOST_LISTED && !verbose)
            text_printf(text, "  and %zu more %s; --verbose lists them\n", count - MOST_LISTED,
                        state_names[state]);
    }
}

void plan_add_outlook(Text *text, const Plan *plan) {
    Forecast forecast;
    forecast_begin(&forecast, plan);
    Outlook outlook = forecast_outlook(&forecast);
    forecast_release(&forecast);
    size_t reread = 0;
    LIST_EACH (planned, plan->cases)
        reread += planned->version->reread;
    if (reread)
        text_printf(text,
                    "%zu samples were read again from their output, with the present metrics.\n",
                    reread);
    text_printf(text, "Samples: %zu stored, %zu to measure", outlook.done, outlook.remaining);
    text_add(text, outlook.remaining && plan->sweep->precision > 0
                       ? " (more if the pilots are noisy)\n"
                       : "\n");
    if (!outlook.remaining)
        return;
    text_add(text, "Time left: ");
    outlook_add_time(text, &outlook);
    if (outlook.unknown)
        text_add(
            text,
            "; a variant can be estimated once it has a sample, which `run --budget 1m` gives");
    text_add_char(text, '\n');
}
