/* How near each variant comes to the machine's measured limits. */
#include "analysis/limits.h"
#include "analysis/trend.h"
#include "report/topics/topic.h"

enum { MOST_ROOFS = 4 };

typedef struct {
    const Summary *flops, *bytes;
} Roof;

static double roof_rate(const Summary *limit, RateKind kind) {
    return limit->rate[kind].value / 1e9;
}

static Rounded in_billions(Estimate rate) {
    return rounded_number(estimate_scaled(rate, 1e-9));
}

static double ridge_of(const Roof *roof) {
    return roof_rate(roof->flops, RATE_FLOPS) / roof_rate(roof->bytes, RATE_BYTES);
}

static const char *roof_label(Arena *arena, const Sweep *sweep, const Roof *roof) {
    const AxisValue *threads = case_threads(sweep, roof->flops->sweep_case);
    size_t count = threads ? (size_t)threads->number : 1;
    return roof->flops->sweep_case->variant->gpu
               ? "limit, GPU"
               : arena_printf(arena, "limit, %zu thread%s", count, plural(count));
}

static void add_roofs(Chart *chart, const Sweep *sweep, const Roof *roofs, size_t count,
                      double least, double most) {
    for (size_t i = 0; i < count; i++) {
        least = fmin(least, ridge_of(&roofs[i]));
        most = fmax(most, ridge_of(&roofs[i]));
    }
    for (size_t i = 0; i < count; i++) {
        const Roof *roof = &roofs[i];
        Series *series =
            chart_add_series(chart, roof_label(chart->arena, sweep, roof), MARK_GUIDE, "#444444");
        series->dash = (Dash)(DASH_NONE + i);
        chart_add_plain_point(chart, series, least / 3,
                              least / 3 * roof_rate(roof->bytes, RATE_BYTES));
        chart_add_plain_point(chart, series, ridge_of(roof), roof_rate(roof->flops, RATE_FLOPS));
        chart_add_plain_point(chart, series, most * 3, roof_rate(roof->flops, RATE_FLOPS));
    }
}

static void charts_add_roofline(Arena *arena, Charts *charts, const Analysis *analysis) {
    const ProblemSummary *on_problem = headline_problem(analysis);
    if (!on_problem)
        return;
    Chart *chart = chart_new(arena, "roofline", "Roofline");
    Roof roofs[MOST_ROOFS];
    size_t count = 0, left_out = 0;
    double least = INFINITY, most = 0;
    LIST_EACH (tunings, on_problem->variants) {
        const Summary *best = tunings->best;
        if (!best || !best->limit[RATE_FLOPS] || !best->limit[RATE_BYTES])
            continue;
        size_t roof = 0;
        while (roof < count && roofs[roof].flops != best->limit[RATE_FLOPS])
            roof++;
        if (roof == MOST_ROOFS || chart->series.count == MOST_SERIES) {
            left_out++;
            continue;
        }
        roofs[roof] = (Roof){best->limit[RATE_FLOPS], best->limit[RATE_BYTES]};
        count += roof == count;
        double intensity = best->rate[RATE_FLOPS].value / best->rate[RATE_BYTES].value;
        const char *label =
            case_name(arena, analysis->sweep, best->sweep_case,
                      analysis->sweep->scaling.axis < 0 ? 0 : 1u << analysis->sweep->scaling.axis,
                      VOICE_LISTED);
        chart_add_point(chart, chart_add_variant(chart, label, MARK_POINTS, tunings->variant),
                        intensity, estimate_scaled(best->rate[RATE_FLOPS], 1e-9));
        least = fmin(least, intensity);
        most = fmax(most, intensity);
    }
    add_roofs(chart, analysis->sweep, roofs, count, least, most);
    chart->subtitle = problem_name(arena, analysis->sweep, on_problem->problem, 0);
    chart->caption = "Each variant at its best tuning. Under the slope of its limit a variant is "
                     "bound by memory, under the flat part by arithmetic.";
    chart_note_left_out(chart, left_out);
    chart->x = (ChartAxis){.label = "Arithmetic intensity (FLOP/byte)", .scale = SCALE_LOG};
    chart->y = (ChartAxis){.label = "Rate (GFLOP/s)", .scale = SCALE_LOG};
    chart_finish(chart, charts);
}

/* The first such limit stands for all; the table of limits marks each. */
static void add_unreliable(Arena *arena, Strings *findings, const Analysis *analysis) {
    LIST_EACH (limit, analysis->limits) {
        if (!limit->exceeded_by)
            continue;
        RateKind kind = limit_rate_kind(limit);
        const char *unit = kind == RATE_FLOPS ? "GFLOP/s" : "GB/s";
        strings_printf(
            arena, findings,
            "The limit that %s measured, %s %s, is unreliable: %s reaches %s. Measure it again "
            "on a quiet machine, and check the count of work that the case reports.",
            tuned_name(arena, limit, VOICE_SPOKEN), in_billions(limit->rate[kind]).value, unit,
            tuned_name(arena, limit->exceeded_by, VOICE_SPOKEN),
            in_billions(limit->exceeded_by->rate[kind]).value);
        return;
    }
}

static void add_findings(Arena *arena, Strings *findings, const Analysis *analysis) {
    add_unreliable(arena, findings, analysis);
    const ProblemSummary *on_problem = headline_problem(analysis);
    if (!on_problem)
        return;
    Text text = {0};
    for (Side side = SIDE_CPU; side <= SIDE_GPU; side++) {
        const Summary *best = problem_fastest(on_problem, side, APPROACH_FULL, analysis->measure);
        if (!best || isnan(best->limit_share))
            continue;
        bool flops = best->bound == RATE_FLOPS;
        text_printf(&text, "%sOn the %s, %s runs at %s %s: %s of the measured %s.",
                    text.length ? " " : "", side == SIDE_GPU ? "GPU" : "CPU",
                    tuned_name(arena, best, VOICE_SPOKEN),
                    in_billions(best->rate[best->bound]).value, flops ? "GFLOP/s" : "GB/s",
                    percent_text(best->limit_share).string,
                    flops ? "arithmetic limit" : "memory bandwidth");
        if (!flops && best->limit_share > WHOLE_LIMIT)
            text_add(&text, " That suggests that its data stay in cache; if they cannot, the limit "
                            "is unreliable.");
    }
    if (text.length)
        list_push(arena, findings, text_finish(&text, arena));
}

static void add_rates(Table *table, Estimate flops, Estimate bytes) {
    table_add_rounded(table, "GFLOP/s", in_billions(flops), flops.value);
    table_add_rounded(table, "GB/s", in_billions(bytes), bytes.value);
}

static Table limit_table(Arena *arena, const Analysis *analysis) {
    Table table = {arena, .title = "Measured limits"};
    LIST_EACH (limit, analysis->limits) {
        if (!summary_is_ok(limit))
            continue;
        bool flops = limit_rate_kind(limit) == RATE_FLOPS;
        table_add_case(&table, limit, axes_of_tuning(analysis->sweep), false);
        add_rates(&table, flops ? limit->rate[RATE_FLOPS] : NO_ESTIMATE,
                  flops ? NO_ESTIMATE : limit->rate[RATE_BYTES]);
        table_add_text(&table, "notes", limit->exceeded_by ? "unreliable" : NULL);
    }
    return table;
}

static Table rate_table(Arena *arena, const Analysis *analysis) {
    Table table = {arena, .title = "Rates of every case"};
    LIST_EACH (summary, analysis->cases) {
        Estimate flops = summary->rate[RATE_FLOPS], bytes = summary->rate[RATE_BYTES];
        if (!estimate_exists(flops) && !estimate_exists(bytes))
            continue;
        table_add_case(&table, summary, axes_worth_naming(analysis->sweep), false);
        add_rates(&table, flops, bytes);
        table_add_percent(&table, "of limit", summary->limit_share);
        const char *bound = summary->bound == RATE_FLOPS ? "arithmetic" : "memory";
        table_add_text(&table, "nearer limit", isnan(summary->limit_share) ? NULL : bound);
    }
    return table;
}

static void fill_section(Section *section, const Analysis *analysis) {
    if (!analysis->limits.count)
        section->heading = "Rates";
    charts_add_roofline(section->arena, &section->charts, analysis);
    section_add_table(section, limit_table, OPEN_IF_SHORT);
    section_add_table(section, rate_table, OPEN_NEVER);
}

const Topic topic_limits = {"limits", "Limits", add_findings, fill_section};
