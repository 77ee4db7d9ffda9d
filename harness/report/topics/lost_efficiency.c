/* Why an OpenMP or MPI program stops scaling: the efficiency that it loses, split by cause. */
#include "analysis/lost_efficiency.h"
#include "analysis/scaling.h"
#include "model/observed.h"
#include "report/topics/topic.h"
#include "report/words/marks.h"
#include "results/metric_samples.h"

enum { MOST_CURVES = 6, MANY_REGIONS = 100 };

static const double LEAST_IN_CALLS = 0.05;

static const struct {
    const char *label, *in_a_sentence, *colour;
} causes[LOSS_CAUSES] = {
    [LOSS_SERIAL] = {"serial part", "its serial part", "#EE8866"},
    [LOSS_IMBALANCE] = {"imbalance", "load imbalance", "#EEDD88"},
    [LOSS_WAITING] = {"waiting", "waiting", "#FFAABB"},
    [LOSS_SLOWER_WORK] = {"slower work", "the same work getting slower", "#99DDFF"},
    [LOSS_RANK_IMBALANCE] = {"rank imbalance", "imbalance between its ranks", "#AAAA00"},
    [LOSS_COMMUNICATION] = {"communication", "time that all its ranks spend in MPI", "#44BB99"},
    [LOSS_START_UP] = {"start-up", "the time up to MPI_Init and from MPI_Finalize on", "#AA88CC"},
    [LOSS_UNSEEN] = {"not seen", NULL, "#DDDDDD"},
};

static double observed_median(const Summary *summary, ObservedId id) {
    return summary->values[observed_id(summary->sweep, id)].median.value;
}

static void add_remedy_for_ranks(Arena *arena, Text *text, const Summary *summary,
                                 LossCause cause) {
    const Sample *sample = median_seen_by(arena, summary->sweep, summary->result, OBSERVER_MPI);
    const NamedRows *calls = &sample->observed->rows[OBSERVER_MPI];
    if (cause == LOSS_RANK_IMBALANCE)
        text_printf(text,
                    "The average rank has %s of the busiest one's work. Divide the problem more "
                    "evenly, and share out what one rank does alone.",
                    percent_text(observed_median(summary, OBSERVED_RANK_BALANCE)).string);
    else if (cause == LOSS_COMMUNICATION)
        text_printf(text,
                    "Even its busiest rank spends %s of its time there. That is communication, or "
                    "imbalance that moves from rank to rank; the observer cannot tell which.",
                    percent_text(1 - observed_median(summary, OBSERVED_COMM_EFFICIENCY)).string);
    else if (cause == LOSS_START_UP)
        text_add(text,
                 "That is launching, MPI_Init and MPI_Finalize, and whatever the program or a "
                 "script does before and after them; the observer cannot tell which. Time the "
                 "part between them, or give it a larger problem.");
    else
        text_add(text,
                 "Together its ranks work for longer: they repeat work, or compete for memory "
                 "bandwidth or cores (SMT).");
    /* Ranks that wait for the last one in MPI_Finalize have no costly call. */
    if (calls->count && (cause == LOSS_RANK_IMBALANCE || cause == LOSS_COMMUNICATION) &&
        observed_median(summary, OBSERVED_MPI) >=
            LEAST_IN_CALLS * observed_median(summary, OBSERVED_MPI_SPAN))
        text_printf(text, " The costliest call is %s.", calls->items->names[0]);
}

static void add_remedy_for_threads(Text *text, const LossPoint *point, LossCause cause) {
    const Summary *summary = point->summary;
    if (cause == LOSS_SERIAL)
        text_printf(
            text,
            "Threads stand idle outside its parallel regions%s. Make more of the timed part "
            "parallel, or give it a larger problem.",
            observed_median(summary, OBSERVED_SINGLE) > 0
                ? ", or while one is in a single or master block"
                : "");
    else if (cause == LOSS_IMBALANCE)
        text_printf(text,
                    "The average thread has %s of the busiest one's work. schedule(dynamic), or "
                    "smaller chunks, usually mends that, unless one thread works alone in a single "
                    "or master block.",
                    percent_text(observed_median(summary, OBSERVED_LOAD_BALANCE)).string);
    else if (cause == LOSS_SLOWER_WORK)
        text_add(text, "Its threads are busy, but compete for memory bandwidth, cache lines or "
                       "cores (SMT), or run at lower clocks. Moving less data, and keeping each "
                       "thread's data apart, usually helps most.");
    else if (point->lock_share >= 0.5)
        text_add(text, "Its threads queue for locks or critical sections. A reduction, private "
                       "copies or finer locks usually mend that.");
    else if (point->lock_share >= 0.1)
        text_printf(text,
                    "Locks and critical sections are %s of that. For the rest, its threads wait "
                    "for a CPU, for I/O or at barriers.",
                    percent_text(point->lock_share).string);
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

static const char *unseen_finding(Arena *arena, const Summary *summary, MetricId timer,
                                  const char *why) {
    return arena_printf(arena, "Why %s loses %s efficiency could not be seen: %s.",
                        curve_name(arena, summary), measure_name(summary->sweep, timer), why);
}

static const char *finding_for(Arena *arena, const LossCurve *curve, const LossPoint *point) {
    const Summary *summary = point->summary;
    const Sweep *sweep = summary->sweep;
    LossCause cause = losses_largest(&point->losses);
    if (cause == LOSS_UNSEEN)
        return unseen_finding(arena, summary, curve->timer, point->why_unseen);
    Text text = {0};
    text_printf(&text,
                "With %s%s, %s loses %s of its %s efficiency, and the largest cause is %s "
                "(%s). ",
                workers_name(arena, summary),
                at_problem(arena, sweep, summary->sweep_case->problem), curve_name(arena, summary),
                percent_text(1 - point->losses.efficiency).string,
                measure_name(sweep, curve->timer), causes[cause].in_a_sentence,
                percent_text(point->losses.lost[cause]).string);
    if (cause >= LOSS_RANK_IMBALANCE || (cause == LOSS_SLOWER_WORK && point->is_of_ranks))
        add_remedy_for_ranks(arena, &text, summary, cause);
    else
        add_remedy_for_threads(&text, point, cause);
    if (point->had_load && cause != LOSS_IMBALANCE)
        text_add(&text, " Other work on the machine may be part of the cause.");
    text_add(&text, scaling_remarks(arena, summary));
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
    CurveRefs curves = curves_leading(arena, analysis, scaling_headline(analysis));
    size_t before = findings->count;
    LIST_EACH (curve, curves) {
        const Summary *last = (*curve)->points.items[(*curve)->points.count - 1];
        LossCurve losses = curve_losses(arena, analysis->sweep, *curve);
        if (losses.gap && efficiency_is_poor(last->efficiency) &&
            findings->count - before < MOST_CURVES)
            list_push(arena, findings, unseen_finding(arena, last, losses.timer, losses.gap));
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

static unsigned causes_of(const LossCurve *curve) {
    unsigned all = 0;
    LIST_EACH (point, curve->points)
        all |= point->causes;
    return all;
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
    Series *kept = chart_add_series(chart, "efficiency", MARK_BARS, "#4477AA");
    Series *lost[LOSS_CAUSES] = {0};
    for (LossCause cause = 0; cause < LOSS_CAUSES; cause++)
        if (set_has(causes_of(curve), cause))
            lost[cause] =
                chart_add_series(chart, causes[cause].label, MARK_BARS, causes[cause].colour);
    LIST_EACH (point, curve->points) {
        const AxisValue *count = point->summary->sweep_case->values[sweep->scaling.axis];
        double at = chart_add_category(chart, &chart->x, count->text);
        chart_add_plain_point(chart, kept, at, 100 * fmin(1, point->losses.efficiency));
        for (LossCause cause = 0; cause < LOSS_CAUSES; cause++)
            if (lost[cause])
                chart_add_plain_point(chart, lost[cause], at, 100 * point->losses.lost[cause]);
    }
    chart_finish(chart, &section->charts);
}

static void add_share(Table *table, const char *heading, double share) {
    table_add_number(table, heading,
                     isnan(share) ? "" : arena_printf(table->arena, "%.0f%%", 100 * share), share);
}

static Table loss_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Table table = {arena, .title = "Lost efficiency by cause"};
    LossCurves curves = {0};
    unsigned shown = 0;
    LIST_EACH (curve, analysis->curves) {
        LossCurve losses = curve_losses(arena, analysis->sweep, curve);
        list_push(arena, &curves, losses);
        shown |= causes_of(&losses);
    }
    LIST_EACH (losses, curves) {
        LIST_EACH (point, losses->points) {
            const Summary *summary = point->summary;
            table_add_case(&table, summary, axes_worth_naming(sweep),
                           point == losses->points.items);
            table_add_text(&table, "time", measure_name(sweep, losses->timer));
            add_share(&table, "efficiency", point->losses.efficiency);
            for (LossCause cause = 0; cause < LOSS_CAUSES; cause++)
                if (set_has(shown, cause))
                    add_share(&table, causes[cause].label,
                              set_has(point->causes, cause) ? point->losses.lost[cause] : NAN);
            unsigned flags = summary_is_oversubscribed(summary)
                                 ? 1u << FLAG_OVERSUBSCRIBED
                                 : (unsigned)point->had_load << FLAG_OTHER_LOAD;
            table_add_text(&table, "notes",
                           flags_phrase(arena, flags | staleness_of_scaling(summary), ", "));
        }
    }
    return table;
}

static void fill_section(Section *section, const Analysis *analysis) {
    section->introduction =
        "The efficiency is that of the scaling table. What is lost is shared out by how each "
        "case's "
        "median observed sample differs from that of the case with the fewest workers.";
    LossCurves curves = leading_losses(section->arena, analysis);
    for (size_t i = 0; i < curves.count && i < MOST_CURVES; i++)
        add_chart(section, analysis->sweep, &curves.items[i]);
    section_add_table(section, loss_table, OPEN_IF_SHORT);
}

const Topic topic_lost_efficiency = {"lost-efficiency", "Lost efficiency", add_findings,
                                     fill_section};
