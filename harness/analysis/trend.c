#include "analysis/trend.h"

#include "analysis/suite.h"
#include "analysis/tuning.h"
#include "cases/cases.h"
#include "cases/growth.h"

#include <string.h>

/* Over a narrower range of sizes, a fitted exponent is mostly noise. */
static const double NARROWEST_SPAN = 1.5;

int main_axis(const Sweep *sweep) {
    int longest = -1;
    for (int i = 0; i < (int)sweep->axes.count; i++) {
        const Axis *axis = &sweep->axes.items[i];
        if (axis->tuning || axis->derived_from || axis->role == AXIS_IS_MACHINE ||
            axis->role == AXIS_IS_REVISION || axis->values.count < 2)
            continue;
        if (axis->role == AXIS_IS_SIZE)
            return i;
        if (longest < 0 || axis->values.count > sweep->axes.items[longest].values.count)
            longest = i;
    }
    return longest;
}

bool axis_is_numeric(const Axis *axis) {
    LIST_EACH (value, axis->values)
        if (isnan((*value)->number))
            return false;
    return true;
}

static const Summary *any_good_case(const ProblemSummary *on_problem) {
    LIST_EACH (tunings, on_problem->variants)
        if (tunings->best)
            return tunings->best;
    return NULL;
}

typedef struct {
    const ProblemSummary *on_problem;
    double place;
} PlacedProblem;

static int by_place(const void *a, const void *b) {
    const PlacedProblem *left = a, *right = b;
    if (left->place != right->place)
        return left->place < right->place ? -1 : 1;
    return (left->on_problem > right->on_problem) - (left->on_problem < right->on_problem);
}

/* The problems that have a good result and a value on the axis, in the order of those values. */
static size_t place_problems(PlacedProblem *placed, const Analysis *analysis, int axis) {
    bool numeric = axis >= 0 && axis_is_numeric(&analysis->sweep->axes.items[axis]);
    size_t count = 0;
    LIST_EACH (on_problem, analysis->problems) {
        const AxisValue *value = axis < 0 ? NULL : on_problem->problem->values[axis];
        if (!any_good_case(on_problem) || (axis >= 0 && !value))
            continue;
        double place = !value ? 0 : numeric ? value->number : (double)value->position;
        placed[count++] = (PlacedProblem){on_problem, place};
    }
    qsort(placed, count, sizeof *placed, by_place);
    return count;
}

Slices slices_along(Arena *arena, const Analysis *analysis, int axis) {
    PlacedProblem *placed = memory_zeroed(analysis->problems.count, sizeof *placed);
    size_t count = place_problems(placed, analysis, axis);
    Slices slices = {.items = arena_array(arena, count, sizeof(Slice))};
    HashIndex index SCOPED(hash_index_release) = {0};
    for (size_t i = 0; i < count; i++) {
        const ProblemSummary *on_problem = placed[i].on_problem;
        Hash key =
            values_key(any_good_case(on_problem)->result->machine->class_hash, analysis->sweep,
                       on_problem->problem->values, axis < 0 ? ALL_AXES : ~(1u << axis));
        Slice *slice = hash_index_get(&index, key);
        if (!slice) {
            slice = &slices.items[slices.count++];
            slice->axis = axis;
            hash_index_set(&index, key, slice);
        }
        list_push(arena, &slice->problems, on_problem);
    }
    free(placed);
    return slices;
}

bool problem_is_larger(const Sweep *sweep, const Problem *a, const Problem *b) {
    double first = problem_size(sweep, a), second = problem_size(sweep, b);
    if (first != second)
        return first > second;
    /* By name, so that the order in which a config lists its benchmarks changes no finding. */
    int suite = benchmark_axis(sweep);
    if (suite >= 0 && a->values[suite] && b->values[suite] && a->values[suite] != b->values[suite])
        return strcmp(a->values[suite]->text, b->values[suite]->text) < 0;
    return a->position > b->position;
}

/* A problem scores 0 without a good result, 1 with one, and 2 if some case has a speedup over
 * another. */
static int problem_interest(const ProblemSummary *on_problem) {
    LIST_EACH (tunings, on_problem->variants)
        LIST_EACH (summary, tunings->cases)
            if (summary->baseline != summary && estimate_exists(summary->speedup[METRIC_E2E]))
                return 2;
    return any_good_case(on_problem) != NULL;
}

const ProblemSummary *headline_problem(const Analysis *analysis) {
    const ProblemSummary *best = NULL;
    int most = 0;
    LIST_EACH (on_problem, analysis->problems) {
        int interest = problem_interest(on_problem);
        if (interest > most ||
            (best && interest == most &&
             problem_is_larger(analysis->sweep, on_problem->problem, best->problem))) {
            best = on_problem;
            most = interest;
        }
    }
    return best;
}

/* Who is held against whom: any two variants, or a CPU's and a GPU's with that approach. */
typedef struct {
    bool across_sides;
    Approach approach;
} Contest;

static bool are_rivals(Contest contest, const Variant *a, const Variant *b) {
    if (!contest.across_sides)
        return a != b;
    return a->gpu != b->gpu && variant_approach(a) == contest.approach &&
           variant_approach(b) == contest.approach;
}

static bool has_rival(const ProblemSummary *on_problem, Contest contest, const Summary *summary,
                      const AxisValue *size) {
    LIST_EACH (tunings, on_problem->variants) {
        if (!are_rivals(contest, tunings->variant, summary->tunings->variant))
            continue;
        LIST_EACH (rival, tunings->cases)
            if (summary_is_ok(rival) && case_own_size(rival->sweep, rival->sweep_case) == size)
                return true;
    }
    return false;
}

static const AxisValue *contested_own_size(const ProblemSummary *on_problem, Contest contest) {
    const Summary *any = any_good_case(on_problem);
    if (!any || !axes_of_any_own_size(any->sweep))
        return NULL;
    const AxisValue *best = NULL;
    int most = -1;
    LIST_EACH (tunings, on_problem->variants) {
        LIST_EACH (summary, tunings->cases) {
            const AxisValue *size = case_own_size(summary->sweep, summary->sweep_case);
            if (!summary_is_ok(summary))
                continue;
            int interest = 2 * has_rival(on_problem, contest, summary, size) +
                           !set_has(summary->result->flags, FLAG_OVERSUBSCRIBED);
            if (interest > most ||
                (interest == most && size && (!best || size->number > best->number))) {
                best = size;
                most = interest;
            }
        }
    }
    return best;
}

const AxisValue *headline_own_size(const ProblemSummary *on_problem) {
    return contested_own_size(on_problem, (Contest){0});
}

const AxisValue *own_size_carried(const AxisValue *size, const ProblemSummary *from,
                                  const ProblemSummary *to) {
    LIST_EACH (tunings, from->variants) {
        const VariantSummary *others = problem_variant(to, tunings->variant);
        LIST_EACH (model, tunings->cases) {
            const Sweep *sweep = model->sweep;
            if (!others || case_own_size(sweep, model->sweep_case) != size)
                continue;
            LIST_EACH (other, others->cases)
                if (!(axes_that_differ(sweep, model->sweep_case, other->sweep_case) &
                      axes_of_own_size(sweep, tunings->variant)))
                    return case_own_size(sweep, other->sweep_case);
        }
    }
    return size;
}

static const Problem *last_problem(const Slice *slice) {
    return slice->problems.items[slice->problems.count - 1]->problem;
}

const Slice *headline_slice(const Sweep *sweep, const Slices *slices) {
    const Slice *best = NULL;
    LIST_EACH (slice, *slices)
        if (!best || slice->problems.count > best->problems.count ||
            (slice->problems.count == best->problems.count &&
             problem_is_larger(sweep, last_problem(slice), last_problem(best))))
            best = slice;
    return best;
}

/* Each point follows from the last by the ratio of two neighbouring problems. Unless `across_runs`,
 * a step that includes an unknown drift is left out. */
static Fit fit_steps(const Slice *slice, const Variant *variant, MetricId measure,
                     bool across_runs) {
    FitPoint *points = memory_zeroed(slice->problems.count, sizeof *points);
    size_t count = 0;
    const Summary *last = NULL;
    LIST_EACH (on_problem, slice->problems) {
        const Summary *best = variant_fastest(problem_variant(*on_problem, variant), measure);
        double x = slice->axis < 0 ? 0 : (*on_problem)->problem->values[slice->axis]->number;
        /* In weak scaling the threads grow with the problem, which would pass for an exponent. */
        if (!best || best->sweep_case->ungrown || !(x > 0))
            continue;
        Ratio step =
            last ? summaries_quotient(best, measure, last, measure, (Scatter){0}) : NO_RATIO;
        if (!last) {
            points[count++] = (FitPoint){1, 1};
        } else if (estimate_exists(step.estimate) && (across_runs || !step.unlinked)) {
            double growth = x / last->sweep_case->problem->values[slice->axis]->number;
            points[count] =
                (FitPoint){points[count - 1].x * growth, points[count - 1].y * step.estimate.value};
            count++;
        }
        last = best;
    }
    Fit fit = fit_power_law(points, count && points[count - 1].x >= NARROWEST_SPAN ? count : 0);
    fit.includes_drift = across_runs;
    free(points);
    return fit;
}

Fit slice_growth(const Slice *slice, const Variant *variant, MetricId measure) {
    Fit fit = fit_steps(slice, variant, measure, false);
    if (!isnan(fit.parameter) && fit.points >= FEWEST_POINTS_TO_FIT)
        return fit;
    Fit across_runs = fit_steps(slice, variant, measure, true);
    return across_runs.points > fit.points ? across_runs : fit;
}

/* Among the cases that do the work of `*size`, or among all if `size` is NULL. */
static const Summary *fastest_at(const ProblemSummary *on_problem, Side side, Approach approach,
                                 MetricId measure, const AxisValue *const *size) {
    SummaryRefs entrants = {0};
    LIST_EACH (tunings, on_problem->variants) {
        const Summary *summary =
            size ? variant_fastest_at(tunings, measure, *size) : variant_fastest(tunings, measure);
        if (!summary || variant_approach(tunings->variant) != approach ||
            (side != SIDE_ANY && tunings->variant->gpu != (side == SIDE_GPU)))
            continue;
        list_push(NULL, &entrants, summary);
    }
    const Summary *best = fastest_clean_case(&entrants, measure);
    free(entrants.items);
    return best;
}

const Summary *problem_fastest(const ProblemSummary *on_problem, Side side, Approach approach,
                               MetricId measure) {
    return fastest_at(on_problem, side, approach, measure, NULL);
}

const Summary *problem_winner(const ProblemSummary *on_problem, Approach approach,
                              MetricId measure) {
    const AxisValue *size = headline_own_size(on_problem);
    return fastest_at(on_problem, SIDE_ANY, approach, measure, &size);
}

bool lead_is_clear(Estimate lead) {
    return estimate_has_interval(lead) ? ratio_order(lead) == ORDER_ABOVE : lead.value > 1;
}

static CpuVersusGpu compare_sides(const ProblemSummary *on_problem, Approach approach) {
    const AxisValue *size = contested_own_size(on_problem, (Contest){true, approach});
    CpuVersusGpu pair = {.cpu = fastest_at(on_problem, SIDE_CPU, approach, METRIC_E2E, &size),
                         .gpu = fastest_at(on_problem, SIDE_GPU, approach, METRIC_E2E, &size)};
    pair.e2e_lead = summaries_ratio(pair.cpu, pair.gpu, METRIC_E2E);
    pair.kernel_lead = summaries_ratio(
        fastest_at(on_problem, SIDE_CPU, approach, METRIC_KERNEL, &size),
        fastest_at(on_problem, SIDE_GPU, approach, METRIC_KERNEL, &size), METRIC_KERNEL);
    return pair;
}

Crossover slice_crossover(Arena *arena, const Slice *slice, Approach approach) {
    Crossover crossover = {0};
    LIST_EACH (on_problem, slice->problems) {
        CpuVersusGpu pair = compare_sides(*on_problem, approach);
        if (estimate_exists(pair.e2e_lead))
            list_push(arena, &crossover.pairs, pair);
    }
    LIST_EACH (pair, crossover.pairs) {
        bool won = lead_is_clear(pair->e2e_lead);
        crossover.wins += won;
        if (!won || !crossover.from)
            crossover.from = won ? pair : NULL;
    }
    return crossover;
}
