/* What holds over all the benchmarks of a suite. Nothing here depends on their order. */
#include "analysis/suite.h"
#include "config/names.h"
#include "report/columns/grid.h"
#include "report/export/csv.h"
#include "report/topics/topic.h"

#include <string.h>

enum { MOST_VARIANTS_FOUND = 3, MOST_BAR_GROUPS = 30 };

/* One variant with one value on every axis but the suite's. */
typedef struct {
    const Summary *example; /* one of its cases */
    SuiteMean mean;         /* by the sweep's measure */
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
                  (SuiteRow){(*row)->example, suite_mean(arena, &benchmarks, analysis->measure)});
    }
    return rows;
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

void suite_write_csv(Text *out, Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    MetricIds metrics = csv_metrics(arena, sweep);
    SuiteRows rows = suite_rows(arena, analysis);
    add_csv_header(out, arena, sweep, &metrics);
    LIST_EACH (row, rows) {
        const Case *first = row->example->sweep_case;
        csv_add_text(out, first->variant->name);
        for (size_t i = 0; i < sweep->axes.count; i++)
            if (set_has(axes_of_row(sweep), i))
                csv_add_text(out, first->values[i] ? first->values[i]->text : NULL);
        csv_add_number(out, (double)row->mean.covered.count);
        LIST_EACH (id, metrics)
            csv_add_estimate(out, suite_mean_beside(arena, &row->mean, *id));
        csv_add_text(out, suite_left_out(arena, sweep, &row->mean));
        csv_add_text(out, flags_phrase(arena, row->mean.flags, " "));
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
    Table table = {arena, .title = arena_printf(arena, "%s: geometric means over %s", sweep->name,
                                                suite->name)};
    LIST_EACH (row, rows) {
        if (!row->mean.covered.count)
            continue;
        table_add_case(&table, row->example, axes, false);
        table_add_decimal(&table, "benchmarks", (double)row->mean.covered.count, 0);
        LIST_EACH (measure, sweep->measures)
            table_add_ratio(&table,
                            arena_printf(arena, "%s speedup", measure_name(sweep, *measure)),
                            suite_mean_beside(arena, &row->mean, *measure));
        table_add_text(&table, "left out", suite_left_out(arena, sweep, &row->mean));
        table_add_text(&table, "notes", flags_phrase(arena, row->mean.flags, ", "));
    }
    table_drop_empty_columns(&table);
    return table;
}

/* A row leads by covering more benchmarks, then by having had its CPUs, then by a larger problem,
 * then by its mean. Where the baseline is matched on threads, the largest count stands for them
 * all, not the luckiest. */
static bool leads(const Sweep *sweep, const SuiteRow *a, const SuiteRow *b) {
    uint32_t sized =
        (axes_of_problem(sweep) | sweep->baseline_match) & ~(1u << benchmark_axis(sweep));
    double a_size = values_product(sweep, a->example->sweep_case->values, sized),
           b_size = values_product(sweep, b->example->sweep_case->values, sized);
    if (a->mean.covered.count != b->mean.covered.count)
        return a->mean.covered.count > b->mean.covered.count;
    if (set_has(a->mean.flags ^ b->mean.flags, FLAG_OVERSUBSCRIBED))
        return set_has(b->mean.flags, FLAG_OVERSUBSCRIBED);
    return a_size != b_size ? a_size > b_size : a->mean.speedup.value > b->mean.speedup.value;
}

/* The row that stands for each variant in the findings and the chart. */
static SuiteRows leaders_of(Arena *arena, const Analysis *analysis) {
    SuiteRows rows = suite_rows(arena, analysis);
    SuiteRow *by_variant = arena_array(arena, analysis->sweep->variants.count, sizeof *by_variant);
    LIST_EACH (row, rows) {
        SuiteRow *leader = &by_variant[row->example->sweep_case->variant->position];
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
    const char *worst, *best; /* benchmarks */
    Estimate least, most;
} Extremes;

/* Ties go to the first name in the alphabet. */
static void extremes_offer(Extremes *range, const AxisValue *benchmark, Estimate figure) {
    if (!estimate_exists(figure))
        return;
    const char *name = benchmark->text;
    if (!range->worst || figure.value < range->least.value ||
        (figure.value == range->least.value && strcmp(name, range->worst) < 0))
        *range = (Extremes){name, range->best, figure, range->most};
    if (!range->best || figure.value > range->most.value ||
        (figure.value == range->most.value && strcmp(name, range->best) < 0))
        *range = (Extremes){range->worst, name, range->least, figure};
}

static const char *leader_name(Arena *arena, const SuiteRow *leader, Voice voice) {
    const Sweep *sweep = leader->example->sweep;
    uint32_t axes = (axes_of_problem(sweep) | axes_of_tuning(sweep)) & axes_worth_naming(sweep) &
                    ~(1u << benchmark_axis(sweep));
    return case_name(arena, sweep, leader->example->sweep_case, axes, voice);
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
    text_printf(&text, "%s has a geometric mean %s speedup of %s over %s",
                leader_name(arena, leader, VOICE_SPOKEN), measure_name(sweep, analysis->measure),
                ratio_phrase(arena, mean->speedup),
                tuned_name(arena, mean->covered.items[0]->baseline, VOICE_SPOKEN));
    if (range.worst != range.best)
        text_printf(&text, ", from %s\u00D7 on %s to %s\u00D7 on %s",
                    rounded_ratio(range.least).value, range.worst, rounded_ratio(range.most).value,
                    range.best);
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
    if (range.worst != range.best)
        strings_printf(arena, findings, "The efficiency of %s runs from %s on %s to %s on %s.",
                       leader_name(arena, leader, VOICE_SPOKEN),
                       percent_text(range.least.value).string, range.worst,
                       percent_text(range.most.value).string, range.best);
}

/* No variant may come first by failing the benchmarks on which it would have gained least. */
static int by_falling_mean(const void *a, const void *b) {
    const SuiteRow *left = a, *right = b;
    if (left->mean.covered.count != right->mean.covered.count)
        return left->mean.covered.count > right->mean.covered.count ? -1 : 1;
    if (left->mean.speedup.value != right->mean.speedup.value)
        return left->mean.speedup.value > right->mean.speedup.value ? -1 : 1;
    return left->example->sweep_case->variant->position <
                   right->example->sweep_case->variant->position
               ? -1
               : 1;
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
        figure_rename_variant(&figure, leader->example->sweep_case->variant,
                              leader_name(arena, leader, VOICE_LISTED));
        LIST_EACH (summary, leader->mean.covered)
            figure_add_case(&figure, *summary);
    }
    figure.caption = "Each variant has one tuning for all benchmarks.";
    figure.fewest_in_mean = suite_benchmarks_among(&figure.cases);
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
