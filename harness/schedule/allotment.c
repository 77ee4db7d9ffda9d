/* The samples so far go through the report's own analysis, so the run and the report agree on what
 * is precise enough. Each median's margin is taken to shrink with the root of its count. A baseline
 * serves all the speedups on its problem, so its count is chosen together with theirs: of all the
 * counts that keep the promise, the cheapest. */
#include "schedule/allotment.h"

#include "analysis/analysis.h"
#include "analysis/lag.h"
#include "analysis/promise.h"

/* More samples of a cheap case cost little, and spare it a borrowed interval. */
static const double CHEAP_SHARE = 0.05;
enum { MOST_WHEN_CHEAP = 30 };
/* A case with no smaller problem to borrow from must show its own scatter. */
enum { LEAST_ALONE = 8 };
/* Where one side can get no more samples, the other is not pressed below this part of the aim. */
static const double LEAST_ROOM = 0.6;
/* Printed digits and links between runs widen an interval, and samples may not make up for them.
 * So they can raise the counts only this many times. */
static const double MOST_INFLATION = 4;
/* A margin that is read off ranks is itself noisy, and a run that trusted it would stop on lucky
 * ones. So it counts as no less than the samples' mean distance from their median suggests, up to
 * this factor, beyond which that distance is the work of outliers. */
static const double MOST_DISTRUST = 2;

/* A run learns the noise as it goes, which costs more than if it had been known. */
static const double GUESS_MARGIN = 1.07;

/* One case, or with "paired" its pairs. */
typedef struct Side {
    PlannedCase *planned;
    const Summary *summary;
    double cost_s;
    double variance; /* of one sample's logarithm */
    double lent;     /* the degrees of freedom that it borrows */
    int has;         /* the samples in its interval */
    int least, most, count;
    double aim;            /* the margin that its figure may have; 0 if it need not be narrowed */
    struct Side *baseline; /* the other side of that figure, or NULL */
    LIST(struct Side *) dependents;
    bool is_divisor; /* some promised speedup rests on it */
} Side;

typedef struct {
    Plan *plan;
    const Forecast *forecast;
    LIST(Side) sides;   /* parallel to the analysis's cases */
    Side **by_position; /* NULL for a limit */
    Arena arena;
} Allotment;

/* A margin from ranks is about that of a scatter with one degree of freedom more than samples. */
static double margin_at(const Side *side, int count) {
    double lent = count < MIN_SAMPLES_FOR_INTERVAL ? side->lent : 2;
    double freedom = fmax(1, lent + count - 1);
    return scatter_margin((Scatter){side->variance * freedom, freedom},
                          (size_t)MAX(count, MIN_SAMPLES_WITH_SCATTER));
}

/* The fewest samples that give the side this margin, or else its most. */
static int count_for(const Side *side, double margin) {
    static const double FEWEST_PER_VARIANCE = 6; /* 1.96 squared, times pi / 2 */
    double fewest = FEWEST_PER_VARIANCE * side->variance / (margin * margin);
    int count = (int)fmax(side->least, fmin(fewest, side->most));
    while (count < side->most && margin_at(side, count) > margin)
        count++;
    return count;
}

/* Makes the side's variance that which gives its present samples this margin. */
static void match_margin(Side *side, double margin) {
    side->variance = 1;
    side->variance = pow(margin / margin_at(side, side->has), 2);
}

static double mean_of(Margins margins) {
    return (margins.below + margins.above) / 2;
}

static Side *side_of(const Allotment *allotment, const Case *sweep_case) {
    return allotment->by_position[sweep_case->position];
}

static bool will_be_measured(const PlannedCase *planned) {
    return plan_may_run(planned) && !quota_taken(&planned->quota) && !planned->quota.misread;
}

/* A smaller problem that another Slurm task measures has nothing to lend here. */
static int least_samples(const Allotment *allotment, const Summary *summary) {
    if (!summary->smaller)
        return LEAST_ALONE;
    const PlannedCase *lender = side_of(allotment, summary->smaller->sweep_case)->planned;
    bool lends = case_is_promised(summary->sweep, lender->sweep_case)
                     ? summary_is_ok(summary->smaller) || will_be_measured(lender)
                     : summary->smaller->samples >= MIN_SAMPLES_FOR_INTERVAL;
    return lends ? MIN_SAMPLES_WITH_SCATTER : MIN_SAMPLES_FOR_INTERVAL;
}

/* It is taken from the samples where there are any, so that every run finds the same. */
static double sample_seconds(const Allotment *allotment, const Summary *summary) {
    double sum_s = 0;
    LIST_EACH (sample, summary->result->samples)
        sum_s += sample_counts(sample) ? sample_cost_s(sample) : 0;
    double cost_s = summary->samples ? sum_s / (double)summary->samples
                                     : forecast_guess(allotment->forecast, summary->sweep_case);
    return cost_s > 0 ? cost_s : 1e-3;
}

static void describe_noise(const Allotment *allotment, Side *side, MetricId measure) {
    const Distribution *values = &side->summary->values[measure];
    double margin = mean_of(distribution_margins(values));
    side->has = (int)values->count;
    if (isnan(margin)) {
        double guess =
            GUESS_MARGIN * forecast_noise(allotment->forecast, side->planned->sweep_case);
        side->variance = guess * guess;
        side->lent = side->summary->smaller ? MOST_BORROWED_FREEDOM : 0;
        return;
    }
    side->lent = fmax(0, values->scatter.freedom - (side->has - 1));
    match_margin(side, margin);
    if (side->has < MIN_SAMPLES_FOR_INTERVAL)
        return;
    double variance = pow(distribution_unrest(values), 2) * M_PI / 2 * side->has / (side->has - 1);
    side->variance = fmax(side->variance, fmin(variance, pow(MOST_DISTRUST, 2) * side->variance));
}

static void describe_side(const Allotment *allotment, Side *side) {
    const Sweep *sweep = allotment->plan->sweep;
    const Summary *summary = side->summary;
    const Case *own = summary->sweep_case;
    side->cost_s = sample_seconds(allotment, summary);
    describe_noise(allotment, side, summary_measure(summary));
    int least = MAX(MIN(least_samples(allotment, summary), sweep->sampling.max_repeats),
                    own->variant->least_repeats);
    side->least = case_is_promised(sweep, own) ? least : own->repeats;
    side->planned->is_sharpened |= quota_counted(&side->planned->quota) < side->least;
    bool is_open = case_is_promised(sweep, own) && plan_may_run(side->planned);
    side->most = is_open ? sweep->sampling.max_repeats : 0;
}

static bool will_have_figure(const Side *side) {
    return summary_is_ok(side->summary) || will_be_measured(side->planned);
}

/* Pairs are one side. Until they have an interval, they are taken to be no steadier than two
 * samples far apart. */
static void take_as_pairs(Side *side, const Side *partner, const Ratio *ratio) {
    side->cost_s += partner->cost_s;
    side->has = ratio->pairs ? (int)ratio->pairs : side->planned->quota.pairs;
    side->variance += partner->variance;
    if (ratio->pairs && estimate_has_interval(ratio->estimate))
        match_margin(side, fmax(mean_of(ratio->noise), 2 * sqrt(ratio->spread.variance)));
}

/* The margin that the sides' own noise may come to, given what else the interval has in it. */
static double aim_of(const Side *side, Ratio ratio, double aim) {
    double fixed = mean_of(ratio.fixed), width = estimate_half_width(ratio.estimate);
    if (isnan(width) || fixed >= aim)
        return aim;
    double own = hypot(margin_at(side, side->has),
                       side->baseline ? margin_at(side->baseline, side->baseline->has) : 0);
    double shrunk = width - fixed > own ? own / (width - fixed) : 1;
    return fmax((aim - fixed) * shrunk, aim / sqrt(MOST_INFLATION));
}

/* A figure that was precise enough when the run began is left alone, unless the run widens it. */
static void set_aim(Allotment *allotment, Side *side, const Summary *other) {
    const Sweep *sweep = allotment->plan->sweep;
    Side *partner = other ? side_of(allotment, other->sweep_case) : NULL;
    Ratio ratio = promised_ratio(side->summary, other);
    if (partner && side->planned->quota.has_partners) {
        take_as_pairs(side, partner, &ratio);
    } else if (partner) {
        MetricId measure = summaries_measure(side->summary, other);
        if (summary_is_ok(other) && measure != summary_measure(side->summary))
            describe_noise(allotment, side, measure);
        side->baseline = partner;
        list_push(&allotment->arena, &partner->dependents, side);
    }
    side->planned->is_sharpened |= !is_precise(sweep, ratio.estimate);
    if (side->planned->is_sharpened && side->most)
        side->aim = aim_of(side, ratio, sweep->sampling.precision);
    /* A link between runs has a margin only if some case shows its own noise. */
    if (side->most && set_has(ratio.flags, FLAG_OTHER_RUN) && side->has >= side->least &&
        estimate_exists(ratio.estimate) && !estimate_has_interval(ratio.estimate))
        side->least = MAX(side->least, MIN(side->most, MIN_SAMPLES_FOR_INTERVAL));
}

/* The case that it is divided by, or NULL if its time is what is promised. */
static const Summary *divisor_of(const Allotment *allotment, const Side *side) {
    const Case *own = side->planned->sweep_case, *others[] = {own->baseline, own->counterpart};
    for (size_t i = 0; i < (allotment->plan->sweep->sampling.paired ? 2 : 1); i++)
        if (others[i] && others[i] != own && will_have_figure(side_of(allotment, others[i])))
            return side_of(allotment, others[i])->summary;
    return NULL;
}

static bool has_promise(const Allotment *allotment, const Side *side) {
    return will_have_figure(side) &&
           case_is_promised(allotment->plan->sweep, side->planned->sweep_case);
}

static double room_beside(double aim, double other_margin) {
    return sqrt(fmax(0, aim * aim - other_margin * other_margin));
}

/* What the speedups cost if the baseline has this count. It is infinite if more samples of the
 * baseline must and can help one of them. */
static double count_dependents(const Side *baseline, int count) {
    double cost_s = 0, margin = margin_at(baseline, count);
    LIST_EACH (each, baseline->dependents) {
        Side *side = *each;
        if (side->aim == 0)
            continue;
        double room = room_beside(side->aim, margin), least_room = LEAST_ROOM * side->aim;
        if (count >= baseline->most)
            room = fmax(room, least_room);
        else if (margin > least_room && margin_at(side, side->most) >= room)
            return INFINITY;
        side->count = count_for(side, room);
        cost_s += side->count * side->cost_s;
    }
    return cost_s;
}

static void count_with_baseline(Side *baseline) {
    double least_s = INFINITY;
    for (int count = baseline->count; count * baseline->cost_s < least_s;) {
        double cost_s = count * baseline->cost_s + count_dependents(baseline, count);
        if (cost_s < least_s) {
            least_s = cost_s;
            baseline->count = count;
        }
        if (count == baseline->most)
            break;
        count = MIN(baseline->most, count + 1 + count / 10);
    }
    count_dependents(baseline, baseline->count);
}

static void set_aims(Allotment *allotment) {
    LIST_EACH (side, allotment->sides)
        describe_side(allotment, side);
    LIST_EACH (side, allotment->sides) {
        const Summary *divisor = has_promise(allotment, side) ? divisor_of(allotment, side) : NULL;
        if (divisor) {
            side_of(allotment, divisor->sweep_case)->is_divisor = true;
            set_aim(allotment, side, divisor);
        }
    }
    LIST_EACH (side, allotment->sides)
        if (has_promise(allotment, side) && !side->is_divisor && !divisor_of(allotment, side))
            set_aim(allotment, side, NULL);
}

static void set_counts(Allotment *allotment) {
    double patience_s = allotment->plan->sweep->sampling.patience_s;
    LIST_EACH (side, allotment->sides) {
        if (patience_s > 0)
            side->most = (int)fmin(side->most, patience_s / side->cost_s);
        side->count = side->least = MAX(side->least, side->has);
        side->most = MAX(side->most, side->least);
        if (side->aim > 0 && !side->baseline)
            side->count = count_for(side, side->aim);
    }
    LIST_EACH (side, allotment->sides)
        if (side->dependents.count)
            count_with_baseline(side);
}

static void favour_cheap_cases(Allotment *allotment) {
    double total_s = 0, cases = 0;
    LIST_EACH (side, allotment->sides) {
        total_s += will_have_figure(side) ? side->count * side->cost_s : 0;
        cases += will_have_figure(side);
    }
    LIST_EACH (side, allotment->sides) {
        double affordable = CHEAP_SHARE * total_s / cases / side->cost_s;
        bool only_accompanies = allotment->plan->sweep->sampling.paired && side->is_divisor &&
                                !side->planned->quota.has_partners;
        if (side->planned->is_sharpened && will_have_figure(side) && !only_accompanies)
            side->count =
                (int)fmax(side->count, fmin(affordable, MIN(MOST_WHEN_CHEAP, side->most)));
    }
}

static const Run *last_run(const Side *side) {
    const Samples *samples = &side->summary->result->samples;
    return samples->count ? samples->items[samples->count - 1].run : NULL;
}

/* A side that has all it needs goes on with the other, if drift would fall on that one alone. */
static void keep_in_step(Side *side, Side *baseline) {
    if (!side->planned->is_sharpened || last_run(side) != last_run(baseline))
        return;
    MetricId measure = summaries_measure(side->summary, baseline->summary);
    Lag lag = summaries_lag(side->summary, measure, baseline->summary, measure, last_run(side));
    Side *earlier = lag.earlier == side->summary ? side : baseline;
    if (lag.earlier)
        earlier->count = MAX(earlier->count, MIN(earlier->has + 1, earlier->most));
}

/* The quota may count other samples than the analysis does, as when some are to be taken again. */
static void hand_over(const Side *side, const Sweep *sweep) {
    Quota *quota = &side->planned->quota;
    int counted = quota_counted(quota), more = side->count - side->has;
    int least = MIN(side->count, sweep->sampling.max_repeats);
    quota->allotted = counted < side->has || !side->has
                          ? least
                          : MIN(counted + more, MAX(counted, sweep->sampling.max_repeats));
}

static void list_sides(Allotment *allotment, const Analysis *analysis) {
    const Plan *plan = allotment->plan;
    allotment->sides.items = arena_array(&allotment->arena, analysis->cases.count, sizeof(Side));
    allotment->by_position = arena_array(&allotment->arena, plan->cases.count, sizeof(Side *));
    LIST_EACH (summary, analysis->cases) {
        size_t position = summary->sweep_case->position;
        Side *side = &allotment->sides.items[allotment->sides.count++];
        *side = (Side){.planned = &plan->cases.items[position], .summary = summary};
        allotment->by_position[position] = side;
    }
}

void allot_samples(Plan *plan, const Forecast *forecast) {
    Allotment allotment = {plan, forecast, .arena = {0}};
    Arena *arena = &allotment.arena;
    const CaseVersion **versions = arena_array(arena, plan->cases.count, sizeof(CaseVersion *));
    LIST_EACH (planned, plan->cases)
        versions[planned->sweep_case->position] = planned->version;
    Dataset dataset;
    Analysis analysis;
    dataset_of_versions(&dataset, plan->sweep, versions, &plan->versions);
    analysis_build_speedups(&analysis, &dataset);
    list_sides(&allotment, &analysis);
    set_aims(&allotment);
    set_counts(&allotment);
    favour_cheap_cases(&allotment);
    LIST_EACH (side, allotment.sides)
        if (side->baseline)
            keep_in_step(side, side->baseline);
    LIST_EACH (side, allotment.sides)
        hand_over(side, plan->sweep);
    analysis_release(&analysis);
    dataset_release(&dataset);
    arena_release(arena);
}
