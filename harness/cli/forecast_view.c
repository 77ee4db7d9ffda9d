#include "cli/forecast_view.h"

#include "cases/cases.h"
#include "cli/progress.h"
#include "model/naming.h"
#include "schedule/forecast/reach.h"

#include <math.h>

enum { MOST_LISTED = 5 };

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
                       ? " (more if the pilots are noisy)\n"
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
    } top[MOST_LISTED + 1] = {{0}};
    LIST_EACH (planned, forecast->plan->cases) {
        double cost_s = forecast_cost(forecast, planned);
        size_t at = MOST_LISTED;
        for (; at > 0 && cost_s > top[at - 1].cost_s; at--)
            top[at] = top[at - 1];
        top[at].planned = planned;
        top[at].cost_s = cost_s;
    }
    double total_s = forecast_outlook(forecast).seconds;
    for (size_t i = 0; i < MOST_LISTED && top[i].planned; i++) {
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
                        : kind >= REACH_FEW ? MOST_LISTED
                                            : 0);
        free(reaches);
    }
}
