#include "analysis/run_links.h"

#include "results/metric_samples.h"

typedef struct {
    const Run *run;
    double share; /* of the case's samples */
} RunShare;

/* Where one case's values of one metric were taken. */
typedef struct RunSpread {
    RunLevels *levels;
    const Variant *variant;
    LIST(RunShare) runs; /* oldest first; empty if the case lacks the metric */
    const Run *home;     /* the one that took most of them */
    /* The values as they would have been in that run. NULL if some run is not linked to it. */
    const Distribution *at_home;
    /* The values with only the machine's shifts taken out, which are the same for every case. */
    const Distribution *levelled;
} RunSpread;

static bool shift_home(const RunSpread *spread, const Run *run, Shift *shift) {
    return run_levels_shift(spread->levels, spread->variant, run, spread->home, shift);
}

static bool shift_with_machine(const RunSpread *spread, const Run *run, Shift *shift) {
    shift->log_factor = -run_levels_of_machine(spread->levels, run);
    return true;
}

/* Gives NULL if some run has no shift. */
static const Distribution *shifted(Arena *arena, const RunSpread *spread, const Samples *samples,
                                   MetricId metric,
                                   bool (*shift_of)(const RunSpread *, const Run *, Shift *)) {
    double *values = arena_array(arena, samples->count, sizeof *values);
    Shift shift = {0};
    for (size_t i = 0; i < samples->count; i++) {
        const Sample *sample = &samples->items[i];
        if ((!i || sample->run != sample[-1].run) && !shift_of(spread, sample->run, &shift))
            return NULL;
        values[i] = sample->values[metric] * exp(shift.log_factor);
    }
    Distribution *result = arena_new(arena, Distribution);
    *result = distribution_of(values, samples->count);
    distribution_set_step(result, samples_step(samples, metric) * exp(shift.log_factor));
    return result;
}

static RunSpread spread_of(Analysis *analysis, const Summary *summary, MetricId metric) {
    const Distribution *values = &summary->values[metric];
    RunSpread spread = {.levels = &analysis->run_levels[metric],
                        .variant = summary->sweep_case->variant,
                        .at_home = values};
    Arena scratch SCOPED(arena_release) = {0};
    Samples samples = samples_for_metric(&scratch, summary->sweep, summary->result, metric);
    size_t most = 0;
    for (size_t from = 0, to = 0; from < samples.count; from = to) {
        const Run *run = samples.items[from].run;
        while (to < samples.count && samples.items[to].run == run)
            to++;
        list_push(&analysis->arena, &spread.runs,
                  (RunShare){run, (double)(to - from) / (double)samples.count});
        if (to - from > most) {
            most = to - from;
            spread.home = run;
        }
    }
    if (spread.runs.count > 1) {
        spread.at_home = shifted(&analysis->arena, &spread, &samples, metric, shift_home);
        spread.levelled = shifted(&analysis->arena, &spread, &samples, metric, shift_with_machine);
    }
    return spread;
}

static void spread_all(Analysis *analysis, Summaries *summaries, MetricId metric) {
    LIST_EACH (summary, *summaries) {
        if (!summary->spreads)
            summary->spreads =
                arena_array(&analysis->arena, analysis->sweep->metrics.count, sizeof(RunSpread *));
        if (!summary->values[metric].count)
            continue;
        RunSpread *spread = arena_new(&analysis->arena, RunSpread);
        *spread = spread_of(analysis, summary, metric);
        summary->spreads[metric] = spread;
    }
}

void run_links_analyse(Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    analysis->run_levels = arena_array(&analysis->arena, sweep->metrics.count, sizeof(RunLevels));
    for (MetricId id = 0; id < sweep->metrics.count; id++) {
        if (id < BUILTIN_METRICS && !sweep_has_measure(sweep, id))
            continue;
        run_levels_build(&analysis->run_levels[id], sweep, &analysis->dataset->versions, id);
        spread_all(analysis, &analysis->cases, id);
        spread_all(analysis, &analysis->limits, id);
    }
}

const Distribution *summary_without_drift(const Summary *summary, MetricId metric) {
    const RunSpread *spread = summary->spreads[metric];
    return spread && spread->at_home ? spread->at_home : &summary->values[metric];
}

double summary_drift(const Summary *summary, MetricId metric, const Run *from, const Run *to) {
    const RunSpread *spread = summary->spreads[metric];
    Shift shift;
    return spread && run_levels_shift(spread->levels, spread->variant, from, to, &shift) &&
                   !(shift.margin > WIDEST_LINK_MARGIN)
               ? exp(shift.log_factor)
               : 1;
}

/* The share of either case's samples that has a counterpart from the same run in the other. */
static double share_in_common(const RunSpread *a, const RunSpread *b) {
    double common = 0;
    for (size_t i = 0, j = 0; i < a->runs.count && j < b->runs.count;) {
        const RunShare *first = &a->runs.items[i], *second = &b->runs.items[j];
        bool is_one = runs_are_one(first->run, second->run);
        bool first_is_older = first->run->time < second->run->time;
        common += is_one ? fmin(first->share, second->share) : 0;
        i += is_one || first_is_older;
        j += is_one || !first_is_older;
    }
    return common;
}

/* A run that is killed within a round leaves some cases a sample ahead. One stray sample moves a
 * median by less than its interval allows for. */
static bool are_spread_alike(const RunSpread *a, const RunSpread *b, size_t fewer_samples) {
    double apart = 1 - share_in_common(a, b);
    return apart < 0.499 && apart * (double)fewer_samples < 1.001;
}

/* Sets the factor by which the values at home would have been greater in the run. A case's samples
 * are moved along links that they share, so the margins of its runs add up in full. */
static bool shift_to(const RunSpread *spread, const Run *run, Shift *shift) {
    if (!spread->at_home ||
        !run_levels_shift(spread->levels, spread->variant, spread->home, run, shift))
        return false;
    shift->margin = 0;
    LIST_EACH (own, spread->runs) {
        Shift part;
        run_levels_shift(spread->levels, spread->variant, own->run, run, &part);
        shift->margin += own->share * part.margin;
    }
    return true;
}

static Footing footing_in(const RunSpread *a, const RunSpread *b, const Run *run) {
    Shift first, second;
    if (!run || !shift_to(a, run, &first) || !shift_to(b, run, &second))
        return (Footing){.kind = FOOTING_UNLINKED};
    if (hypot(first.margin, second.margin) > WIDEST_LINK_MARGIN)
        return (Footing){.kind = FOOTING_UNLINKED};
    return (Footing){FOOTING_LINKED,
                     a->at_home,
                     b->at_home,
                     {second.log_factor - first.log_factor, hypot(first.margin, second.margin)},
                     run};
}

/* A link without a margin is better than none, and worse than any other. */
static double doubt_of(const Footing *footing) {
    static const double WITHOUT_MARGIN = 1e9;
    return footing->kind == FOOTING_UNLINKED ? INFINITY
                                             : fmin(footing->shift.margin, WITHOUT_MARGIN);
}

static const Run *third_run(const RunSpread *a, const RunSpread *b) {
    const RunLevel *first = run_level(a->levels, a->variant, a->home);
    const RunLevel *second = run_level(b->levels, b->variant, b->home);
    return first && second ? run_levels_meet(a->levels, first, second) : NULL;
}

/* The earlier home is preferred, so that a case which is added later is shown as it would have run
 * beside the stored ones. */
static Footing best_footing(const RunSpread *a, const RunSpread *b) {
    bool a_is_older = a->home->time < b->home->time;
    Footing earlier = footing_in(a, b, a_is_older ? a->home : b->home);
    Footing later = footing_in(a, b, a_is_older ? b->home : a->home);
    Footing best = 2 * doubt_of(&later) < doubt_of(&earlier) ? later : earlier;
    return best.kind == FOOTING_LINKED ? best : footing_in(a, b, third_run(a, b));
}

Footing summaries_footing(const Summary *a, MetricId a_metric, const Summary *b,
                          MetricId b_metric) {
    const RunSpread *first = a->spreads[a_metric], *second = b->spreads[b_metric];
    Footing plain = {FOOTING_SAME_RUNS, &a->values[a_metric], &b->values[b_metric], NO_SHIFT, NULL};
    if (!first || !second)
        return plain;
    /* Two records hold two editions of a variant. Its own samples would take the very change that
     * is being looked for to be the machine's, so they link nothing. */
    bool is_one_record = first->levels == second->levels;
    if (are_spread_alike(first, second, MIN(plain.a->count, plain.b->count)))
        return is_one_record && first->levelled && second->levelled
                   ? (Footing){FOOTING_SAME_RUNS, first->levelled, second->levelled, NO_SHIFT, NULL}
                   : plain;
    Footing linked =
        is_one_record ? best_footing(first, second) : (Footing){.kind = FOOTING_UNLINKED};
    return linked.kind == FOOTING_LINKED
               ? linked
               : (Footing){FOOTING_UNLINKED, plain.a, plain.b, UNKNOWN_SHIFT, NULL};
}
