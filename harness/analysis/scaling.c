/* Every ok case that has a count on the scaling axis gets a key, which it shares with the cases
 * that differ from it only in that count. Sorted by key and then by count, the cases fall into
 * runs, and each run is a curve. A curve's points are compared with its first point, not with the
 * baseline. */
#include "analysis/scaling.h"

#include "analysis/trend.h"

typedef struct {
    Hash curve;
    double count;
    Summary *summary;
} CurvePoint;

typedef LIST(CurvePoint) CurvePoints;

double scaling_count(const Sweep *sweep, const Summary *summary) {
    const AxisValue *value =
        sweep->scaling_axis < 0 ? NULL : summary->sweep_case->values[sweep->scaling_axis];
    return value && value->number > 0 ? value->number : NAN;
}

bool summary_is_oversubscribed(const Summary *summary) {
    return summary->result->flags >> FLAG_OVERSUBSCRIBED & 1;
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

bool curve_is_faster(const Curve *a, const Curve *b) {
    const Summary *first = curve_peak(a), *second = curve_peak(b);
    return summaries_ratio(first, second, summaries_measure(first, second)).value < 1;
}

const Problem *scaling_headline(const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    size_t *variants = memory_zeroed(sweep->problems.count, sizeof *variants);
    HashIndex counted = {0};
    LIST_EACH (curve, analysis->curves) {
        const Case *start = curve_start(curve);
        Hash pair = hash_word(hash_word(0, start->problem->position), start->variant->position);
        variants[start->problem->position] += !hash_index_get(&counted, pair);
        hash_index_set(&counted, pair, variants);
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
    hash_index_release(&counted);
    free(variants);
    return best;
}

CurveRefs curves_leading(Arena *arena, const Analysis *analysis, const Problem *problem) {
    CurveRefs curves = {0};
    LIST_EACH (curve, analysis->curves) {
        if (curve_start(curve)->problem != problem)
            continue;
        const Curve **last = curves.count ? &curves.items[curves.count - 1] : NULL;
        if (!last || curve_start(*last)->variant != curve_start(curve)->variant)
            list_push(arena, &curves, curve);
        else if (curve_is_faster(curve, *last))
            *last = curve;
    }
    return curves;
}

/* In weak scaling a curve crosses problems, which need not be from one class of machine. No
 * curve joins a stale case with a current one. */
static Hash curve_key(const Sweep *sweep, const Summary *summary) {
    const Case *sweep_case = summary->sweep_case;
    uint32_t axes = ~(1u << sweep->scaling_axis);
    Hash key = hash_word(sweep_case->variant->position, summary->result->machine->class_hash);
    key = hash_word(key, summary->result->stale);
    if (sweep_case->ungrown) {
        axes &= ~(1u << sweep->grown_axis);
        key = hash_string(key, sweep_case->ungrown->text);
    }
    return values_key(key, sweep, sweep_case->values, axes);
}

static int by_curve_then_count(const void *a, const void *b) {
    const CurvePoint *left = a, *right = b;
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
    if (!sweep_case->ungrown)
        return 1;
    return pow(sweep_case->values[sweep->grown_axis]->number /
                   first->values[sweep->grown_axis]->number,
               sweep->growth_power);
}

/* Threads that share a core are not the processors that the laws speak of, so they stay out of a
 * fit that can do without them. */
static double most_to_fit(const Sweep *sweep, const CurvePoint *members, size_t count) {
    double cores = members[0].summary->result->machine->cores;
    bool threads = sweep->axes.items[sweep->scaling_axis].role == AXIS_IS_THREADS;
    return threads && count > 2 && members[2].count <= cores ? cores : INFINITY;
}

static Fit fit_curve(const Sweep *sweep, const CurvePoint *members, size_t count) {
    double most = most_to_fit(sweep, members, count);
    FitPoint *points = memory_zeroed(count, sizeof *points);
    size_t used = 0;
    for (size_t i = 0; i < count && members[i].count <= most; i++) {
        const Summary *summary = members[i].summary;
        if (estimate_exists(summary->efficiency) && !summary_is_oversubscribed(summary))
            points[used++] = (FitPoint){members[i].count, summary->own_speedup.value};
    }
    Fit fit = sweep->weak ? fit_gustafson(points, used) : fit_amdahl(points, used);
    free(points);
    return fit;
}

static void add_curve(Analysis *analysis, const CurvePoint *members, size_t count) {
    const Sweep *sweep = analysis->sweep;
    const Summary *first = members[0].summary;
    Curve curve = {.measure = sweep->measures.items[0]};
    for (size_t i = 0; i < count; i++)
        curve.measure = summary_measure_from(members[i].summary, curve.measure);
    for (size_t i = 0; i < count; i++) {
        Summary *summary = members[i].summary;
        summary->own_speedup =
            estimate_scaled(summaries_ratio(first, summary, curve.measure),
                            scaling_work_ratio(sweep, summary->sweep_case, first->sweep_case));
        if (i == 0)
            summary->own_speedup.lo = summary->own_speedup.hi = NAN;
        if (members[0].count == 1)
            summary->efficiency = estimate_scaled(summary->own_speedup, 1 / members[i].count);
        if (members[0].count == 1 && !sweep->weak)
            summary->karp_flatt = karp_flatt(summary->own_speedup.value, members[i].count);
        if (count > 1)
            list_push(&analysis->arena, &curve.points, summary);
    }
    if (count > 1) {
        curve.fit = fit_curve(sweep, members, count);
        list_push(&analysis->arena, &analysis->curves, curve);
    }
}

void scaling_analyse(Analysis *analysis) {
    CurvePoints members = {0};
    LIST_EACH (summary, analysis->cases) {
        double count = scaling_count(analysis->sweep, summary);
        if (summary_is_ok(summary) && !isnan(count))
            list_push(NULL, &members,
                      (CurvePoint){curve_key(analysis->sweep, summary), count, summary});
    }
    if (!members.count)
        return;
    qsort(members.items, members.count, sizeof *members.items, by_curve_then_count);
    for (size_t start = 0, end = 0; start < members.count; start = end) {
        while (end < members.count && members.items[end].curve == members.items[start].curve)
            end++;
        add_curve(analysis, members.items + start, end - start);
    }
    free(members.items);
    if (analysis->curves.count)
        qsort(analysis->curves.items, analysis->curves.count, sizeof(Curve), by_first_case);
}
