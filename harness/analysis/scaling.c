/* Cases that differ only in their number of workers form a family, whose members are compared with
 * the one that has the fewest, not with the baseline. A family is usually one curve. Where the
 * scaling axis is derived, as CPUs are from ranks and threads, it is a curve over ranks for each
 * number of threads.
 *
 * Every ok case gets a key for its family and one for its curve. Sorted by those and then by count,
 * the cases of a family, and within it those of a curve, lie together. */
#include "analysis/scaling.h"

#include "analysis/trend.h"
#include "analysis/work_count.h"
#include "cases/cases.h"
#include "model/unit.h"

typedef struct {
    Hash family, curve;
    double count;
    Summary *summary;
} CurvePoint;

typedef LIST(CurvePoint) CurvePoints;

double scaling_count(const Sweep *sweep, const Summary *summary) {
    const AxisValue *value =
        sweep->scaling.axis < 0 ? NULL : summary->sweep_case->values[sweep->scaling.axis];
    return value && value->number > 0 ? value->number : NAN;
}

bool summary_is_oversubscribed(const Summary *summary) {
    return set_has(summary->result->flags, FLAG_OVERSUBSCRIBED);
}

const Summary *curve_peak(const Curve *curve) {
    const Summary *peak = curve->points.items[0];
    LIST_EACH (point, curve->points)
        if ((*point)->own_speedup.value > peak->own_speedup.value)
            peak = *point;
    return peak;
}

const Case *curve_start(const Curve *curve) {
    return curve->points.items[0]->sweep_case;
}

double curve_growth(const Curve *curve, const Summary *point) {
    return scaling_count(point->sweep, point) / scaling_count(point->sweep, curve->reference);
}

uint32_t axes_along_curves(const Sweep *sweep) {
    uint32_t behind = axes_behind_count(sweep), varying = 0;
    for (size_t i = 0; i < sweep->axes.count; i++)
        varying |= (uint32_t)(sweep->axes.items[i].values.count > 1 &&
                              sweep->axes.items[i].role != AXIS_IS_THREADS)
                   << i;
    uint32_t along = behind & varying ? 1u << __builtin_ctz(behind & varying) : behind;
    return along | 1u << sweep->scaling.axis;
}

bool curve_is_faster(const Curve *a, const Curve *b) {
    const Summary *first = curve_peak(a), *second = curve_peak(b);
    return summaries_ratio(first, second, summaries_measure(first, second)).value < 1;
}

const Problem *scaling_headline(const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    size_t *variants = memory_zeroed(sweep->problems.count, sizeof *variants);
    HashIndex counted SCOPED(hash_index_release) = {0};
    LIST_EACH (curve, analysis->curves) {
        const Case *start = curve->reference->sweep_case;
        Hash pair = hash_word(hash_word(0, start->problem->position), start->variant->position);
        variants[start->problem->position] += hash_index_add(&counted, pair);
    }
    const Problem *best = NULL;
    size_t most = 1;
    LIST_EACH (problem, sweep->problems) {
        size_t count = variants[(*problem)->position];
        if (count > most ||
            (count == most && (!best || problem_is_larger(sweep, *problem, best)))) {
            best = *problem;
            most = count;
        }
    }
    free(variants);
    return best;
}

/* With a derived count, a curve may have one point, which shows nothing of scaling. */
static bool curve_leads(const Curve *a, const Curve *b) {
    if ((a->points.count > 1) != (b->points.count > 1))
        return a->points.count > 1;
    return curve_is_faster(a, b);
}

CurveRefs curves_leading(Arena *arena, const Analysis *analysis, const Problem *problem) {
    CurveRefs curves = {0};
    LIST_EACH (curve, analysis->curves) {
        if (curve->reference->sweep_case->problem != problem)
            continue;
        const Curve **last = curves.count ? &curves.items[curves.count - 1] : NULL;
        if (!last || curve_start(*last)->variant != curve_start(curve)->variant)
            list_push(arena, &curves, curve);
        else if (curve_leads(curve, *last))
            *last = curve;
    }
    return curves;
}

static Hash listed_key(const Sweep *sweep, const Case *sweep_case, uint32_t left_out) {
    uint32_t axes = (axes_of_problem(sweep) | axes_of_tuning(sweep)) & ~left_out;
    Hash key = hash_word(0, sweep_case->variant->position);
    if (sweep_case->ungrown) {
        axes &= ~(1u << sweep->scaling.grown_axis);
        key = hash_string(key, sweep_case->ungrown->text);
    }
    return values_key(key, sweep, sweep_case->values, axes);
}

/* In weak scaling a curve crosses problems, which need not be from one class of machine. No
 * curve joins a stale case with a current one. */
static Hash key_without(const Sweep *sweep, const Summary *summary, uint32_t left_out) {
    Hash key = listed_key(sweep, summary->sweep_case, left_out);
    return hash_word(hash_word(key, summary->result->machine->class_hash), summary->result->stale);
}

static int by_curve_then_count(const void *a, const void *b) {
    const CurvePoint *left = a, *right = b;
    if (left->family != right->family)
        return left->family < right->family ? -1 : 1;
    if (left->curve != right->curve)
        return left->curve < right->curve ? -1 : 1;
    return (left->count > right->count) - (left->count < right->count);
}

static int by_first_case(const void *a, const void *b) {
    const Summary *left = ((const Curve *)a)->points.items[0];
    const Summary *right = ((const Curve *)b)->points.items[0];
    return (left > right) - (left < right);
}

/* Sizes are whole numbers, so a grown problem is seldom an exact multiple of the first. */
double scaling_work_ratio(const Sweep *sweep, const Case *sweep_case, const Case *first) {
    SweepScaling scaling = sweep->scaling;
    if (sweep_case->variant->growing)
        return NAN;
    int axis = sweep_case->ungrown ? scaling.grown_axis : scaling.per_axis;
    if (axis < 0 || !sweep_case->values[axis])
        return 1;
    return pow(sweep_case->values[axis]->number / first->values[axis]->number,
               scaling.growth_power);
}

double scaling_uncounted_work(const Summary *point, const Summary *first, MetricId metric) {
    bool is_judged = point->reference && metric == point->scaling_measure;
    if (is_judged && point->work_count == WORK_IN_DOUBT)
        return NAN;
    bool is_counted = is_judged ? point->work_count == WORK_COUNTED
                                : metric_counts_work(&point->sweep->metrics.items[metric]);
    return is_counted ? 1 : scaling_work_ratio(point->sweep, point->sweep_case, first->sweep_case);
}

/* Threads on shared cores or efficiency cores are not the equal processors that the laws speak of,
 * so they stay out of a fit that can do without them. */
static double most_to_fit(const Sweep *sweep, const Curve *curve) {
    double cores = machine_best_cores(curve->reference->result->machine);
    bool threads = sweep->axes.items[sweep->scaling.axis].role == AXIS_IS_THREADS;
    return threads && curve->points.count > 2 &&
                   scaling_count(sweep, curve->points.items[2]) <= cores
               ? cores
               : INFINITY;
}

/* Amdahl's law is for work that stays the same, and Gustafson's for work that keeps pace. */
static bool suits_the_law(const Curve *curve, const Summary *point) {
    const Sweep *sweep = point->sweep;
    double work = scaling_work_ratio(sweep, point->sweep_case, curve->reference->sweep_case);
    return sweep->scaling.weak
               ? point->sweep_case->ungrown || fabs(work / curve_growth(curve, point) - 1) < 1e-9
               : work == 1;
}

static Fit fit_curve(const Sweep *sweep, const Curve *curve) {
    double most = most_to_fit(sweep, curve);
    FitPoint *points = memory_zeroed(curve->points.count, sizeof *points);
    size_t used = 0;
    LIST_EACH (point, curve->points)
        if (scaling_count(sweep, *point) <= most && estimate_exists((*point)->efficiency) &&
            !summary_is_oversubscribed(*point) && suits_the_law(curve, *point))
            points[used++] = (FitPoint){curve_growth(curve, *point), (*point)->own_speedup.value};
    Fit fit = fit_serial_fraction(points, used, sweep->scaling.weak);
    free(points);
    return fit;
}

static void compare_with_reference(const Curve *curve, Summary *summary) {
    double growth = curve_growth(curve, summary);
    Ratio ratio = summaries_compare(curve->reference, summary, curve->measure);
    summary->scaling_flags = ratio.flags;
    /* Its time is read against its reference's, even if its baseline ran beside it. */
    summary->flags |= ratio.flags & 1u << FLAG_OTHER_RUN;
    summary->own_speedup = estimate_scaled(
        ratio.estimate, scaling_uncounted_work(summary, curve->reference, curve->measure));
    if (summary == curve->reference)
        summary->own_speedup.lo = summary->own_speedup.hi = NAN;
    summary->efficiency = estimate_scaled(summary->own_speedup, 1 / growth);
    if (!summary->sweep->scaling.weak && suits_the_law(curve, summary))
        summary->karp_flatt = karp_flatt(summary->own_speedup.value, growth);
}

/* Workers are meant to divide the time that passes, and not the memory, energy or CPU time used.
 * An amount of which more is better may be what a program gets done in a fixed time. */
static bool may_be_speed(const Sweep *sweep, MetricId id) {
    const Metric *metric = &sweep->metrics.items[id];
    if (metric_is_user_defined(metric))
        return metric->higher_is_better || !unit_is_amount(metric->unit);
    return metric_is_time(metric) && id != METRIC_USER_TIME && id != METRIC_SYSTEM_TIME &&
           id != METRIC_CPU_TIME;
}

static MetricId measure_of_scaling(const SummaryRefs *cases) {
    MetricId measure = common_measure(cases->items, cases->count);
    if (may_be_speed(cases->items[0]->sweep, measure))
        return measure;
    LIST_EACH (summary, *cases)
        if (summary_timer(*summary) != METRIC_KERNEL)
            return METRIC_E2E;
    return METRIC_KERNEL;
}

/* A curve without points, with the family's measure and reference. Of several cases with the fewest
 * workers the fastest is the reference, so that no efficiency is flattered. */
static Curve curve_of_family(const CurvePoint *members, size_t count) {
    SummaryRefs cases = {0};
    for (size_t i = 0; i < count; i++)
        list_push(NULL, &cases, members[i].summary);
    Curve curve = {.measure = measure_of_scaling(&cases)};
    free(cases.items);
    const CurvePoint *least = members;
    for (const CurvePoint *member = members; member < members + count; member++)
        if (member->count < least->count ||
            (member->count == least->count &&
             summary_is_faster(member->summary, least->summary, curve.measure)))
            least = member;
    curve.reference = least->summary;
    return curve;
}

/* The member with the most work shows best what the measure counts. */
static WorkCount work_count_in(const Curve *family, const CurvePoint *members, size_t count) {
    const Summary *first = family->reference, *last = first;
    double most = 1;
    for (const CurvePoint *member = members; member < members + count; member++) {
        double work =
            scaling_work_ratio(first->sweep, member->summary->sweep_case, first->sweep_case);
        if (work > most || (isnan(work) && member->count > scaling_count(last->sweep, last))) {
            most = work;
            last = member->summary;
        }
    }
    return work_count_of(first, last, family->measure, most, curve_growth(family, last));
}

static void add_family(Analysis *analysis, const CurvePoint *members, size_t count) {
    const Curve empty = curve_of_family(members, count);
    bool grows = false;
    for (size_t i = 0; i < count; i++)
        grows = grows || members[i].count != members[0].count;
    /* One count says nothing of scaling, though one worker is efficient by definition. */
    if (!grows && members[0].count != 1)
        return;
    /* A weak sweep can hold cases on one problem, such as those stored by a strong one. Their
     * efficiency would pass for a weak one. */
    if (grows && analysis->sweep->scaling.grown_axis >= 0 && !empty.reference->sweep_case->ungrown)
        return;
    WorkCount work_count = work_count_in(&empty, members, count);
    for (size_t i = 0; i < count; i++) {
        members[i].summary->reference = empty.reference;
        members[i].summary->scaling_measure = empty.measure;
        members[i].summary->work_count = work_count;
    }
    if (isnan(scaling_uncounted_work(empty.reference, empty.reference, empty.measure)))
        return;
    Curve curve = empty;
    for (size_t i = 0; i < count; i++) {
        compare_with_reference(&curve, members[i].summary);
        list_push(&analysis->arena, &curve.points, members[i].summary);
        if (grows && (i + 1 == count || members[i + 1].curve != members[i].curve)) {
            curve.fit = fit_curve(analysis->sweep, &curve);
            list_push(&analysis->arena, &analysis->curves, curve);
            curve = empty;
        }
    }
}

/* A family's case with the sweep's fewest workers may have failed, be left out, or be of another
 * version or machine. Its efficiencies then stand beside others that have another reference. */
static void find_missing_references(Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    const Summary *fewest = NULL;
    LIST_EACH (summary, analysis->cases)
        if (scaling_count(sweep, summary) < (fewest ? scaling_count(sweep, fewest) : INFINITY))
            fewest = summary;
    LIST_EACH (summary, analysis->cases)
        if (fewest && summary->reference &&
            scaling_count(sweep, fewest) < scaling_count(sweep, summary->reference))
            summary->missing_reference = fewest;
}

void scaling_analyse(Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    if (sweep->scaling.axis < 0)
        return;
    uint32_t behind = axes_behind_count(sweep), along = axes_along_curves(sweep);
    CurvePoints members = {0};
    LIST_EACH (summary, analysis->cases) {
        double count = scaling_count(sweep, summary);
        if (summary->values[analysis->measure].count &&
            summary->values[summary->tunings->measure].count && !isnan(count))
            list_push(NULL, &members,
                      (CurvePoint){key_without(sweep, summary, behind),
                                   key_without(sweep, summary, along), count, summary});
    }
    if (!members.count)
        return;
    qsort(members.items, members.count, sizeof *members.items, by_curve_then_count);
    for (size_t start = 0, end = 0; start < members.count; start = end) {
        while (end < members.count && members.items[end].family == members.items[start].family)
            end++;
        add_family(analysis, members.items + start, end - start);
    }
    free(members.items);
    find_missing_references(analysis);
    if (analysis->curves.count)
        qsort(analysis->curves.items, analysis->curves.count, sizeof(Curve), by_first_case);
}
