/* Why an OpenMP program stops scaling: the efficiency that it loses, split by cause. */
#include "analysis/lost_efficiency.h"
#include "analysis/scaling.h"
#include "model/observed.h"
#include "report/topics/topic.h"

enum { MOST_CURVES = 6, MANY_REGIONS = 100 };

static const struct {
    const char *label, *in_a_sentence, *colour;
} causes[LOSS_CAUSES] = {
    [LOSS_SERIAL] = {"serial part", "its serial part", "#EE8866"},
    [LOSS_IMBALANCE] = {"imbalance", "load imbalance", "#EEDD88"},
    [LOSS_WAITING] = {"waiting", "waiting", "#FFAABB"},
    [LOSS_SLOWER_WORK] = {"slower work", "the same work getting slower", "#99DDFF"},
};

static double observed_median(const Summary *summary, ObservedId id) {
    return summary->values[observed_id(summary->sweep, id)].median.value;
}

static void add_remedy(Text *text, const LossPoint *point, LossCause cause) {
    const Summary *summary = point->summary;
    if (cause == LOSS_SERIAL)
        text_add(text,
                 "Threads stand idle outside its parallel regions. Make more of the timed part "
                 "parallel, or give it a larger problem.");
    else if (cause == LOSS_IMBALANCE)
        text_printf(text,
                    "The average thread has %s of the busiest one's work. schedule(dynamic), or "
                    "smaller chunks, usually mends that.",
                    percent_text(observed_median(summary, OBSERVED_LOAD_BALANCE)).string);
    else if (cause == LOSS_SLOWER_WORK)
        text_add(text, "Its threads are busy, but compete for memory bandwidth, cache lines or "
                       "cores (SMT), or run at lower clocks. Moving less data, and keeping each "
                       "thread's data apart, usually helps most.");
    else if (point->lock_share >= 0.5)
        text_add(text, "Its threads queue for locks or critical sections. A reduction, private "
                       "copies or finer locks usually mend that.");
    else if (point->waits_for_starts && observed_median(summary, OBSERVED_REGIONS) >= MANY_REGIONS)
        text_printf(text,
                    "It starts and joins its threads for %.0f regions. Fewer and larger ones "
                    "usually mend that.",
                    observed_median(summary, OBSERVED_REGIONS));
    else
        text_add(
            text,
            "Neither locks nor the starting of regions account for it. Its threads sleep, or wait "
            "for I/O, for a CPU or at many barriers; the observer cannot tell which.");
}

static const char *finding_for(Arena *arena, const LossCurve *curve, const LossPoint *point) {
    const Summary *summary = point->summary;
    const Sweep *sweep = summary->sweep;
    LossCause cause = losses_largest(&point->losses);
    Text text = {0};
    text_printf(&text,
                "With %s%s, %s loses %s of its %s efficiency, and the largest cause is %s "
                "(%s). ",
                workers_name(arena, summary),
                at_problem(arena, sweep, summary->sweep_case->problem), curve_name(arena, summary),
                percent_text(1 - point->losses.efficiency).string,
                measure_name(sweep, curve->timer), causes[cause].in_a_sentence,
                percent_text(point->losses.lost[cause]).string);
    add_remedy(&text, point, cause);
    if (set_has(summary->result->flags, FLAG_OTHER_LOAD) && cause != LOSS_IMBALANCE)
        text_add(&text, " Other work on the machine may be part of the cause.");
    return text_finish(&text, arena);
}

typedef LIST(LossCurve) LossCurves;

/* The curve of the leader's variant and problem that loses most to a cause other than the leader's.
 * It has no points if there is none. */
static LossCurve differently_losing(Arena *arena, const Analysis *analysis, const Curve *leader,
                                    const LossPoint *leaders) {
    LossCurve worst = {0};
    double least_efficiency = INFINITY;
    LIST_EACH (curve, analysis->curves) {
        if (curve_start(curve)->variant != curve_start(leader)->variant ||
            curve->reference->sweep_case->problem != leader->reference->sweep_case->problem)
            continue;
        LossCurve losses = curve_losses(arena, analysis->sweep, curve);
        const LossPoint *point = losses_notable_point(&losses);
        if (!point || point->losses.efficiency >= least_efficiency ||
            (leaders && losses_largest(&leaders->losses) == losses_largest(&point->losses)))
            continue;
        worst = losses;
        least_efficiency = point->losses.efficiency;
    }
    return worst;
}

/* Each observed variant's fastest curve on the largest problem, and after it one that tells of
 * another cause, as a static schedule does beside a dynamic one. */
static LossCurves leading_losses(Arena *arena, const Analysis *analysis) {
    LossCurves all = {0};
    if (!analysis->sweep->first_observed)
        return all;
    CurveRefs curves = curves_leading(arena, analysis, scaling_headline(analysis));
    LIST_EACH (curve, curves) {
        LossCurve losses = curve_losses(arena, analysis->sweep, *curve);
        if (!losses.points.count)
            continue;
        list_push(arena, &all, losses);
        LossCurve other =
            differently_losing(arena, analysis, *curve, losses_notable_point(&losses));
        if (other.points.count)
            list_push(arena, &all, other);
    }
    return all;
}

/* Says of each leading curve that scales badly, and whose loss cannot be split, why not. */
static void add_gaps(Arena *arena, Strings *findings, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    CurveRefs curves = curves_leading(arena, analysis, scaling_headline(analysis));
    size_t before = findings->count;
    LIST_EACH (curve, curves) {
        const Summary *last = (*curve)->points.items[(*curve)->points.count - 1];
        LossCurve losses = curve_losses(arena, sweep, *curve);
        if (losses.gap && efficiency_is_poor(last->efficiency) &&
            findings->count - before < MOST_CURVES)
            strings_printf(arena, findings, "Why %s loses %s efficiency could not be seen: %s.",
                           curve_name(arena, last), measure_name(sweep, losses.timer), losses.gap);
    }
}

static void add_findings(Arena *arena, Strings *findings, const Analysis *analysis) {
    LossCurves curves = leading_losses(arena, analysis);
    size_t before = findings->count;
    LIST_EACH (curve, curves) {
        const LossPoint *point = losses_notable_point(curve);
        if (point && findings->count - before < MOST_CURVES)
            list_push(arena, findings, finding_for(arena, curve, point));
    }
    if (analysis->sweep->first_observed)
        add_gaps(arena, findings, analysis);
}

static void add_chart(Section *section, const Sweep *sweep, const LossCurve *curve) {
    Arena *arena = section->arena;
    const Summary *first = curve->points.items[0].summary;
    Chart *chart =
        chart_new(arena, chart_name(arena, "lost-efficiency", section->charts.count + 1),
                  arena_printf(arena, "Where %s loses efficiency", curve_name(arena, first)));
    chart->subtitle =
        sweep->scaling.weak ? NULL : problem_name(arena, sweep, first->sweep_case->problem, 0);
    chart->caption = arena_printf(arena, "What becomes of the threads' %s time.",
                                  measure_name(sweep, curve->timer));
    chart->stacked = true;
    chart->x.label = capitalised(arena, axis_label(&sweep->axes.items[sweep->scaling.axis]));
    chart->y = (ChartAxis){.label = "Share of thread time (%)",
                           .scale = SCALE_LINEAR,
                           .range = {.has_most = true, .most = 100}};
    Series *kept = chart_add_series(chart, "efficiency", MARK_BARS, "#4477AA"), *lost[LOSS_CAUSES];
    for (LossCause cause = 0; cause < LOSS_CAUSES; cause++)
        lost[cause] = chart_add_series(chart, causes[cause].label, MARK_BARS, causes[cause].colour);
    LIST_EACH (point, curve->points) {
        const AxisValue *count = point->summary->sweep_case->values[sweep->scaling.axis];
        double at = chart_add_category(chart, &chart->x, count->text);
        chart_add_plain_point(chart, kept, at, 100 * fmin(1, point->losses.efficiency));
        for (LossCause cause = 0; cause < LOSS_CAUSES; cause++)
            chart_add_plain_point(chart, lost[cause], at, 100 * point->losses.lost[cause]);
    }
    chart_finish(chart, &section->charts);
}

static void add_share(Table *table, const char *heading, double share) {
    table_add_number(table, heading, arena_printf(table->arena, "%.0f%%", 100 * share), share);
}

static Table loss_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Table table = {arena, .title = "Lost efficiency by cause"};
    LIST_EACH (curve, analysis->curves) {
        LossCurve losses = curve_losses(arena, sweep, curve);
        LIST_EACH (point, losses.points) {
            const Summary *summary = point->summary;
            table_add_case(&table, summary, axes_worth_naming(sweep), point == losses.points.items);
            table_add_text(&table, "time", measure_name(sweep, losses.timer));
            add_share(&table, "efficiency", point->losses.efficiency);
            for (LossCause cause = 0; cause < LOSS_CAUSES; cause++)
                add_share(&table, causes[cause].label, point->losses.lost[cause]);
            table_add_text(&table, "notes",
                           summary_is_oversubscribed(summary) ? "oversubscribed" : NULL);
        }
    }
    return table;
}

static void fill_section(Section *section, const Analysis *analysis) {
    section->introduction =
        "Each case's median observed sample is held against that with the fewest threads, so the "
        "efficiency here can differ a little from that of the timed samples.";
    LossCurves curves = leading_losses(section->arena, analysis);
    for (size_t i = 0; i < curves.count && i < MOST_CURVES; i++)
        add_chart(section, analysis->sweep, &curves.items[i]);
    section_add_table(section, loss_table, OPEN_IF_SHORT);
}

const Topic topic_lost_efficiency = {"lost-efficiency", "Lost efficiency", add_findings,
                                     fill_section};
