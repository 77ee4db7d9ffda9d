/* How far each variant scales, and what the data say about why it stops. */
#include "analysis/scaling.h"
#include "analysis/lost_efficiency.h"
#include "analysis/suite.h"
#include "model/revision.h"
#include "report/topics/topic.h"
#include "report/words/marks.h"

enum { MOST_VARIANTS = 2 };
static const double GOOD_EFFICIENCY = 0.9, NEAR_THE_LIMIT = 0.8, CLOSE_FIT = 0.1;

/* The last point with no more threads than the machine has CPUs for. */
static const Summary *last_with_room(const Curve *curve) {
    const Summary *last = NULL;
    LIST_EACH (point, curve->points)
        if (!summary_is_oversubscribed(*point))
            last = *point;
    return last;
}

/* The interval of the Karp-Flatt fraction follows from that of the speedup. */
static bool overhead_grows(const Curve *curve, const Summary *early, const Summary *late) {
    double highest_early = karp_flatt(early->own_speedup.lo, curve_growth(curve, early));
    double lowest_late = karp_flatt(late->own_speedup.hi, curve_growth(curve, late));
    return lowest_late > 0 && lowest_late > 1.5 * highest_early;
}

/* The efficiency with a thread on each of the best cores; NAN unless `last` has more threads. */
static double efficiency_on_cores(const Sweep *sweep, const Curve *curve, const Summary *last) {
    int cores = machine_best_cores(last->result->machine);
    if (sweep->axes.items[sweep->scaling.axis].role != AXIS_IS_THREADS || cores < 2)
        return NAN;
    LIST_EACH (point, curve->points)
        if (scaling_count(sweep, *point) == cores && scaling_count(sweep, last) > cores)
            return (*point)->efficiency.value;
    return NAN;
}

static void add_cause(Text *text, const Sweep *sweep, const Curve *curve, const Summary *last) {
    double on_cores = efficiency_on_cores(sweep, curve, last);
    Fit fit = curve->fit;
    if (last->limit_share >= NEAR_THE_LIMIT)
        text_printf(text, " There it %s at %s of the measured %s.",
                    last->bound == RATE_BYTES ? "moves data" : "computes",
                    percent_text(last->limit_share).string,
                    last->bound == RATE_BYTES ? "memory bandwidth" : "arithmetic limit");
    else if (on_cores >= GOOD_EFFICIENCY && last->result->machine->fast_cores)
        text_printf(text, " It keeps %s on the %d fast cores; further threads get slower ones.",
                    percent_text(on_cores).string, last->result->machine->fast_cores);
    else if (on_cores >= GOOD_EFFICIENCY)
        text_printf(text, " It keeps %s on the %d physical cores; further threads share those.",
                    percent_text(on_cores).string, last->result->machine->cores);
    else if (fit.points >= FEWEST_POINTS_TO_FIT && fit.misfit <= CLOSE_FIT && fit.parameter > 0)
        text_printf(text, " Its %s%zu points fit %s law with a serial fraction of %s.",
                    fit.points < curve->points.count ? "first " : "", fit.points,
                    sweep->scaling.weak ? "Gustafson's" : "Amdahl's",
                    percent_text(fit.parameter).string);
    else if (!sweep->scaling.weak && curve->points.count > 1 &&
             overhead_grows(curve, curve->points.items[1], last))
        text_printf(text,
                    " Its Karp-Flatt fraction rises from %s to %s, which points to a growing "
                    "overhead rather than a fixed serial part.",
                    percent_text(curve->points.items[1]->karp_flatt).string,
                    percent_text(last->karp_flatt).string);
}

/* A weak curve has many problems, but is of one revision. */
static const char *at_curve(Arena *arena, const Sweep *sweep, const Case *point) {
    if (!sweep->scaling.weak)
        return at_problem(arena, sweep, point->problem);
    const AxisValue *revision =
        sweep_revisions(sweep).count > 1 ? case_revision(sweep, point) : NULL;
    return revision ? arena_printf(arena, " at %s", revision_name(arena, revision)) : "";
}

static void add_curve(Arena *arena, Strings *findings, const Sweep *sweep, const Curve *curve) {
    const Summary *last = last_with_room(curve), *peak = curve_peak(curve);
    if (!last || last == curve->reference || !estimate_exists(last->efficiency))
        return;
    Text text = {0};
    /* A speedup is taken to be in one of the two usual times, unless the sentence names another. */
    const char *by =
        curve->measure == METRIC_KERNEL || curve->measure == METRIC_E2E
            ? ""
            : arena_printf(arena, " by %s", measure_phrase(arena, sweep, curve->measure));
    text_printf(&text, "In %s%s%s, %s has a %s of %s with %s", scaling_kind(sweep), by,
                at_curve(arena, sweep, last->sweep_case), curve_name(arena, last),
                sweep->scaling.weak ? "scaled speedup" : "speedup",
                ratio_phrase(arena, last->own_speedup), workers_name(arena, last));
    if (scaling_count(sweep, curve->reference) != 1)
        text_printf(&text, " over %s", workers_name(arena, curve->reference));
    text_printf(&text, ": %s efficiency.", percent_text(last->efficiency.value).string);
    if (!sweep->scaling.weak && !summary_is_oversubscribed(peak) &&
        ratio_order(summaries_ratio(last, peak, curve->measure)) == ORDER_ABOVE)
        text_printf(&text, " It is %s with %s.", *by ? "better" : "faster",
                    workers_name(arena, peak));
    /* A cause that was observed has a finding of its own, which a guess must not contradict. */
    LossCurve losses = curve_losses(arena, sweep, curve);
    if (last->efficiency.value < GOOD_EFFICIENCY &&
        (!losses_notable_point(&losses) || last->limit_share >= NEAR_THE_LIMIT))
        add_cause(&text, sweep, curve, last);
    bool is_remarkable = last->efficiency.value < GOOD_EFFICIENCY || last->efficiency.lo > 1;
    if (is_remarkable && flags_show_disturbance(last->scaling_flags))
        text_add(&text, " These samples were disturbed, which may be the cause.");
    text_add(&text, scaling_remarks(arena, last));
    list_push(arena, findings, text_finish(&text, arena));
}

static void add_findings(Arena *arena, Strings *findings, const Analysis *analysis) {
    if (benchmark_axis(analysis->sweep) >= 0)
        return; /* The suite's findings are about every benchmark. */
    CurveRefs curves = curves_leading(arena, analysis, scaling_headline(analysis));
    for (size_t i = 0; i < curves.count && i < MOST_VARIANTS; i++)
        add_curve(arena, findings, analysis->sweep, curves.items[i]);
}

static Table scaling_fit_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Table table = {arena, .title = sweep->scaling.weak ? "Gustafson fits" : "Amdahl fits"};
    LIST_EACH (curve, analysis->curves) {
        if (curve_start(curve)->variant->growing)
            continue;
        const Summary *peak = curve_peak(curve);
        uint32_t axes = axes_that_vary(sweep) & ~axes_along_curves(sweep);
        table_add_case(&table, curve->points.items[0], axes, false);
        table_add_ratio(&table, "best speedup", peak->own_speedup);
        table_add_axes(&table, peak, 1u << sweep->scaling.axis);
        table_add_percent(&table, "serial fraction",
                          curve->fit.points < FEWEST_POINTS_TO_FIT ? NAN : curve->fit.parameter);
        table_add_fit_quality(&table, curve->fit);
    }
    return table;
}

static Table scaling_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    bool weak = sweep->scaling.weak;
    Table table = {arena, .title = "Scaling, point by point"};
    Strings measures = {0};
    LIST_EACH (curve, analysis->curves)
        strings_add_once(arena, &measures, measure_name(sweep, curve->measure));
    const char *heading = strings_joined(arena, &measures, " or ");
    LIST_EACH (curve, analysis->curves) {
        LIST_EACH (point, curve->points) {
            const Summary *summary = *point;
            table_add_case(&table, summary, axes_worth_naming(sweep), point == curve->points.items);
            table_add_rounded(&table, heading, rounded_median(summary, curve->measure),
                              summary->values[curve->measure].median.value);
            table_add_ratio(&table, weak ? "Gustafson speedup" : "speedup", summary->own_speedup);
            table_add_percent(&table, weak ? "weak efficiency" : "efficiency",
                              summary->efficiency.value);
            table_add_percent(&table, "Karp-Flatt", summary->karp_flatt);
            unsigned flags = (unsigned)summary_is_oversubscribed(summary) << FLAG_OVERSUBSCRIBED;
            table_add_text(&table, "notes",
                           flags_phrase(arena, flags | staleness_of_scaling(summary), ", "));
        }
    }
    return table;
}

static void fill_section(Section *section, const Analysis *analysis) {
    bool weak = analysis->sweep->scaling.weak;
    section->heading = capitalised(section->arena, scaling_kind(analysis->sweep));
    section->introduction =
        weak ? "The problem grows with the number of workers, so ideally the time stays "
               "the same. Gustafson's speedup is the work done in a given time."
             : "The fits suppose that the problem stays the same while workers are added. A level "
               "Karp-Flatt fraction is a fixed serial part; a rising one is growing overhead.";
    charts_add_scaling(section->arena, &section->charts, analysis);
    section_add_table(section, scaling_fit_table, OPEN_IF_SHORT);
    section_add_table(section, scaling_table, OPEN_IF_SHORT);
}

const Topic topic_scaling = {"scaling", "Scaling", add_findings, fill_section};
