/* What holds over all the benchmarks of a suite. Nothing here depends on their order. */
#include "report/topics/suite.h"

#include "config/names.h"
#include "report/chart/figure.h"
#include "report/columns/grid.h"
#include "report/export/csv.h"
#include "report/table/cells.h"
#include "report/topics/topic.h"
#include "report/words/names.h"

#include <string.h>

enum { MOST_VARIANTS_FOUND = 3, MOST_BAR_GROUPS = 30 };

/* One variant with one value on every axis but the suite's. */
typedef struct {
    const Case *example; /* one of its cases */
    SuiteMean mean;      /* by the sweep's measure */
} SuiteRow;

typedef LIST(SuiteRow) SuiteRows;

/* There are none unless an axis lists benchmarks. */
static SuiteRows suite_rows(Arena *arena, const Analysis *analysis) {
    int axis = benchmark_axis(analysis->sweep);
    SuiteRows rows = {0};
    if (axis < 0)
        return rows;
    SummaryRefs cases = {0};
    LIST_EACH (summary, analysis->cases)
        if (summary->sweep_case->values[axis])
            list_push(arena, &cases, summary);
    uint32_t others = ~axes_derived(analysis->sweep) & ~(1u << axis);
    Grid grid =
        grid_of(arena, &cases,
                (GridRequest){columns_of_axes(arena, analysis->sweep, others),
                              .columns = columns_of_axes(arena, analysis->sweep, 1u << axis)});
    LIST_EACH (row, grid.rows) {
        SummaryRefs benchmarks = grid_cases_of_row(&grid, *row);
        list_push(arena, &rows,
                  (SuiteRow){(*row)->example->sweep_case,
                             suite_mean(arena, &benchmarks, analysis->measure)});
    }
    return rows;
}

static const char *flags_text(Arena *arena, const SuiteMean *mean, const char *separator) {
    Text names = {0};
    flags_describe(&names, mean->flags, separator);
    return text_finish(&names, arena);
}

/* A value that is derived from the benchmark is not one value for the row. */
static uint32_t axes_of_row(const Sweep *sweep) {
    uint32_t suite = 1u << benchmark_axis(sweep), axes = 0;
    for (size_t i = 0; i < sweep->axes.count; i++)
        axes |= (uint32_t) !(sweep->axes.items[i].derived_from & suite) << i;
    return axes & ~suite;
}

static MetricIds csv_metrics(Arena *arena, const Sweep *sweep) {
    MetricIds metrics = {0};
    list_push(arena, &metrics, METRIC_KERNEL);
    list_push(arena, &metrics, METRIC_E2E);
    for (MetricId id = 0; id < sweep->metrics.count; id++)
        if (id != METRIC_KERNEL && id != METRIC_E2E &&
            (metric_is_user_defined(&sweep->metrics.items[id]) || sweep_has_measure(sweep, id)))
            list_push(arena, &metrics, id);
    return metrics;
}

static void add_csv_header(Text *out, Arena *arena, const Sweep *sweep, const MetricIds *metrics) {
    static const char *const parts[] = {"", "_lo", "_hi"};
    Strings names = {0};
    list_push(arena, &names, "variant");
    for (size_t i = 0; i < sweep->axes.count; i++)
        if (set_has(axes_of_row(sweep), i))
            name_claim(arena, &names, sweep->axes.items[i].name, "axis_");
    name_claim(arena, &names, "problems", "suite_");
    LIST_EACH (id, *metrics)
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            name_claim(
                arena, &names,
                arena_printf(arena, "%s%s", speedup_column_name(arena, sweep, *id), parts[i]),
                "suite_");
    name_claim(arena, &names, "left_out", "suite_");
    name_claim(arena, &names, "flags", "suite_");
    LIST_EACH (name, names)
        csv_add_text(out, *name);
    csv_end_row(out);
}

void suite_write_csv(Text *out, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Arena arena SCOPED(arena_release) = {0};
    MetricIds metrics = csv_metrics(&arena, sweep);
    SuiteRows rows = suite_rows(&arena, analysis);
    add_csv_header(out, &arena, sweep, &metrics);
    LIST_EACH (row, rows) {
        const Case *first = row->example;
        csv_add_text(out, first->variant->name);
        for (size_t i = 0; i < sweep->axes.count; i++)
            if (set_has(axes_of_row(sweep), i))
                csv_add_text(out, first->values[i] ? first->values[i]->text : NULL);
        csv_add_number(out, (double)row->mean.covered.count);
        LIST_EACH (id, metrics)
            csv_add_estimate(out, suite_mean_beside(&arena, &row->mean, *id));
        csv_add_text(out, suite_left_out(&arena, sweep, &row->mean));
        csv_add_text(out, flags_text(&arena, &row->mean, " "));
        csv_end_row(out);
    }
}

Table suite_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    SuiteRows rows = suite_rows(arena, analysis);
    if (!rows.count)
        return (Table){0};
    uint32_t axes = axes_of_row(sweep) & axes_worth_naming(sweep);
    const Axis *suite = &sweep->axes.items[benchmark_axis(sweep)];
    Table table = table_of_cases(
        arena, arena_printf(arena, "%s: geometric means over %s", sweep->name, suite->name), sweep,
        axes);
    table_add_column(&table, "benchmarks", true);
    LIST_EACH (measure, sweep->measures)
        table_add_column(&table, arena_printf(arena, "%s speedup", measure_name(sweep, *measure)),
                         true);
    table_add_column(&table, "left out", false);
    table_add_column(&table, "notes", false);
    LIST_EACH (row, rows) {
        if (!row->mean.covered.count)
            continue;
        table_add_case(&table, sweep, row->example, axes, false);
        table_add_count(&table, row->mean.covered.count);
        LIST_EACH (measure, sweep->measures)
            table_add_speedup(&table, suite_mean_beside(arena, &row->mean, *measure));
        table_add_text(&table, suite_left_out(arena, sweep, &row->mean));
        table_add_text(&table, flags_text(arena, &row->mean, ", "));
    }
    table_drop_empty_columns(&table);
    return table;
}

/* A row leads by covering more benchmarks, then by a larger problem, then by its mean. Where the
 * baseline is matched on threads, the largest count stands for them all, not the luckiest. */
static bool leads(const Sweep *sweep, const SuiteRow *a, const SuiteRow *b) {
    uint32_t sized =
        (axes_of_problem(sweep) | sweep->baseline_match) & ~(1u << benchmark_axis(sweep));
    double a_size = values_product(sweep, a->example->values, sized),
           b_size = values_product(sweep, b->example->values, sized);
    if (a->mean.covered.count != b->mean.covered.count)
        return a->mean.covered.count > b->mean.covered.count;
    return a_size != b_size ? a_size > b_size : a->mean.speedup.value > b->mean.speedup.value;
}

/* The row that stands for each variant in the findings and the chart. */
static SuiteRows leaders_of(Arena *arena, const Analysis *analysis) {
    SuiteRows rows = suite_rows(arena, analysis);
    SuiteRow *by_variant = arena_array(arena, analysis->sweep->variants.count, sizeof *by_variant);
    LIST_EACH (row, rows) {
        SuiteRow *leader = &by_variant[row->example->variant->position];
        if (row->mean.covered.count && (!leader->example || leads(analysis->sweep, row, leader)))
            *leader = *row;
    }
    SuiteRows leaders = {0};
    for (size_t i = 0; i < analysis->sweep->variants.count; i++)
        if (by_variant[i].example)
            list_push(arena, &leaders, by_variant[i]);
    return leaders;
}

static bool is_baseline(const SuiteRow *leader) {
    const Summary *first = leader->mean.covered.items[0];
    return first->baseline == first;
}

typedef struct {
    const char *benchmark;
    Estimate figure;
} Extreme;

typedef struct {
    Extreme least, most;
} Extremes;

/* Ties go to the first name in the alphabet. */
static void extreme_offer(Extreme *extreme, Extreme offer, double sign) {
    double lead = sign * (offer.figure.value - extreme->figure.value);
    if (!extreme->benchmark || lead > 0 ||
        (lead == 0 && strcmp(offer.benchmark, extreme->benchmark) < 0))
        *extreme = offer;
}

static void extremes_offer(Extremes *extremes, const AxisValue *benchmark, Estimate figure) {
    if (!estimate_exists(figure))
        return;
    extreme_offer(&extremes->least, (Extreme){benchmark->text, figure}, -1);
    extreme_offer(&extremes->most, (Extreme){benchmark->text, figure}, 1);
}

static uint32_t axes_of_leader(const Sweep *sweep) {
    return (axes_of_problem(sweep) | axes_of_tuning(sweep)) & axes_worth_naming(sweep) &
           ~(1u << benchmark_axis(sweep));
}

static const char *leader_name(Arena *arena, const Sweep *sweep, const Case *sweep_case) {
    return case_name(arena, sweep, sweep_case, axes_of_leader(sweep), VOICE_SPOKEN);
}

static const char *mean_finding(Arena *arena, const Analysis *analysis, const SuiteRow *leader) {
    const Sweep *sweep = analysis->sweep;
    const SuiteMean *mean = &leader->mean;
    int axis = benchmark_axis(sweep);
    size_t count = mean->covered.count, all = sweep->axes.items[axis].values.count;
    Extremes range = {0};
    LIST_EACH (summary, mean->covered)
        extremes_offer(&range, (*summary)->sweep_case->values[axis],
                       (*summary)->speedup[analysis->measure]);
    Text text = {0};
    if (count == all)
        text_printf(&text, "Over all %zu benchmarks, ", all);
    else
        text_printf(&text, "Over %zu of the %zu benchmarks (without %s), ", count, all,
                    suite_left_out(arena, sweep, mean));
    text_printf(&text, "%s has a geometric mean %s speedup of ",
                leader_name(arena, sweep, leader->example), measure_name(sweep, analysis->measure));
    text_add_ratio(&text, mean->speedup);
    text_printf(
        &text, " over %s",
        tuned_name(arena, sweep, mean->covered.items[0]->baseline->sweep_case, VOICE_SPOKEN));
    if (range.least.benchmark != range.most.benchmark)
        text_printf(&text, ", from %s\u00D7 on %s to %s\u00D7 on %s",
                    rounded_ratio(range.least.figure).value, range.least.benchmark,
                    rounded_ratio(range.most.figure).value, range.most.benchmark);
    text_add_char(&text, '.');
    if (set_has(mean->flags, FLAG_OLD_VERSION))
        text_add(&text, " That rests on samples of an old version.");
    return text_finish(&text, arena);
}

static void add_scaling_finding(Arena *arena, Strings *findings, const Sweep *sweep,
                                const SuiteRow *leader) {
    int axis = benchmark_axis(sweep);
    Extremes range = {0};
    LIST_EACH (summary, leader->mean.covered)
        if (estimate_has_interval((*summary)->own_speedup) || (*summary)->efficiency.value != 1)
            extremes_offer(&range, (*summary)->sweep_case->values[axis], (*summary)->efficiency);
    if (range.least.benchmark != range.most.benchmark)
        list_push(arena, findings,
                  arena_printf(arena, "The efficiency of %s runs from %s on %s to %s on %s.",
                               leader_name(arena, sweep, leader->example),
                               percent_text(range.least.figure.value).string, range.least.benchmark,
                               percent_text(range.most.figure.value).string, range.most.benchmark));
}

/* No variant may come first by failing the benchmarks on which it would have gained least. */
static int by_falling_mean(const void *a, const void *b) {
    const SuiteRow *left = a, *right = b;
    if (left->mean.covered.count != right->mean.covered.count)
        return left->mean.covered.count > right->mean.covered.count ? -1 : 1;
    if (left->mean.speedup.value != right->mean.speedup.value)
        return left->mean.speedup.value > right->mean.speedup.value ? -1 : 1;
    return left->example->variant->position < right->example->variant->position ? -1 : 1;
}

static void add_findings(Arena *arena, Strings *findings, const Analysis *analysis) {
    SuiteRows leaders = leaders_of(arena, analysis);
    if (!leaders.count)
        return;
    qsort(leaders.items, leaders.count, sizeof *leaders.items, by_falling_mean);
    size_t found = 0;
    LIST_EACH (leader, leaders)
        if (!is_baseline(leader) && found++ < MOST_VARIANTS_FOUND)
            list_push(arena, findings, mean_finding(arena, analysis, leader));
    add_scaling_finding(arena, findings, analysis->sweep, leaders.items);
}

static void add_chart(Section *section, const Analysis *analysis) {
    Arena *arena = section->arena;
    const Sweep *sweep = analysis->sweep;
    const Axis *axis = &sweep->axes.items[benchmark_axis(sweep)];
    SummaryColumn value = speedup_column(arena, sweep, analysis->measure);
    const char *title =
        arena_printf(arena, "%s by %s", capitalised(arena, value.label), axis->name);
    Figure figure =
        figure_along(arena, sweep, benchmark_axis(sweep),
                     (FigureRequest){"suite", .kind = FIGURE_BARS, .title = title, .x_label = ""});
    figure_add_value(&figure, value);
    figure_split(&figure, true, 0);
    SuiteRows leaders = leaders_of(arena, analysis);
    LIST_EACH (leader, leaders) {
        figure_rename_variant(
            &figure, leader->example->variant,
            case_name(arena, sweep, leader->example, axes_of_leader(sweep), VOICE_LISTED));
        LIST_EACH (summary, leader->mean.covered)
            figure_add_case(&figure, *summary);
    }
    figure.caption = "Each variant has one tuning for all benchmarks.";
    figure.fewest_in_mean = 1;
    figure.request.y_label = speedup_axis_label(arena, &figure.cases);
    if (figure.request.y_label && axis->values.count <= MOST_BAR_GROUPS)
        chart_finish(figure_draw(&figure), &section->charts);
}

static void fill_section(Section *section, const Analysis *analysis) {
    if (benchmark_axis(analysis->sweep) < 0)
        return;
    section->introduction = "A geometric mean gives every benchmark the same weight. Its interval "
                            "covers the noise in these benchmarks, not the choice of them.";
    add_chart(section, analysis);
    section_add_table(section, suite_table, OPEN_UNLESS_HUGE);
}

const Topic topic_suite = {"suite", "The suite", add_findings, fill_section};
