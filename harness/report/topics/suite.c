/* What holds over all the benchmarks of a suite. Nothing here depends on their order. */
#include "report/chart/labels.h"
#include "report/suite_table.h"
#include "report/topics/topic.h"
#include "report/words/names.h"

#include <string.h>

enum { MOST_VARIANTS_FOUND = 3, MOST_BAR_GROUPS = 30 };

/* The row that stands for a variant in the findings and the chart. */
typedef struct {
    const Case *example; /* one of its cases */
    SuiteMean mean;
} LeadingRow;

typedef LIST(LeadingRow) Leaders;

/* A row leads by covering more benchmarks, then by a larger problem, then by its mean. Where the
 * baseline is matched on threads, the largest count stands for them all, not the luckiest. */
static bool leads(const Sweep *sweep, const LeadingRow *a, const LeadingRow *b) {
    uint32_t sized =
        (axes_of_problem(sweep) | sweep->baseline_match) & ~(1u << benchmark_axis(sweep));
    double a_size = values_product(sweep, a->example->values, sized),
           b_size = values_product(sweep, b->example->values, sized);
    if (a->mean.covered.count != b->mean.covered.count)
        return a->mean.covered.count > b->mean.covered.count;
    return a_size != b_size ? a_size > b_size : a->mean.speedup.value > b->mean.speedup.value;
}

static Leaders leaders_of(Arena *arena, const Analysis *analysis) {
    SuiteRows rows = suite_rows(arena, analysis);
    LeadingRow *by_variant =
        arena_array(arena, analysis->sweep->variants.count, sizeof *by_variant);
    LIST_EACH (row, rows) {
        LeadingRow candidate = {row->cases.items[0]->sweep_case,
                                suite_mean(arena, &row->cases, analysis->measure)};
        LeadingRow *leader = &by_variant[candidate.example->variant->position];
        if (candidate.mean.covered.count &&
            (!leader->example || leads(analysis->sweep, &candidate, leader)))
            *leader = candidate;
    }
    Leaders leaders = {0};
    for (size_t i = 0; i < analysis->sweep->variants.count; i++)
        if (by_variant[i].example)
            list_push(arena, &leaders, by_variant[i]);
    return leaders;
}

static bool is_baseline(const LeadingRow *leader) {
    const Summary *first = leader->mean.covered.items[0];
    return first->baseline == first;
}

static const char *benchmark_of(const Summary *summary) {
    return summary->sweep_case->values[benchmark_axis(summary->sweep)]->text;
}

typedef struct {
    const Summary *least, *most;
    double least_value, most_value;
} Extremes;

/* Ties go to the first name in the alphabet. */
static void extremes_offer(Extremes *extremes, const Summary *summary, double value) {
    if (isnan(value))
        return;
    if (!extremes->least || value < extremes->least_value ||
        (value == extremes->least_value &&
         strcmp(benchmark_of(summary), benchmark_of(extremes->least)) < 0)) {
        extremes->least = summary;
        extremes->least_value = value;
    }
    if (!extremes->most || value > extremes->most_value ||
        (value == extremes->most_value &&
         strcmp(benchmark_of(summary), benchmark_of(extremes->most)) < 0)) {
        extremes->most = summary;
        extremes->most_value = value;
    }
}

static uint32_t axes_of_leader(const Sweep *sweep) {
    return (axes_of_problem(sweep) | axes_of_tuning(sweep)) & axes_worth_naming(sweep) &
           ~(1u << benchmark_axis(sweep));
}

static const char *leader_name(Arena *arena, const Sweep *sweep, const Case *sweep_case) {
    return case_name(arena, sweep, sweep_case, axes_of_leader(sweep), VOICE_SPOKEN);
}

static const char *mean_finding(Arena *arena, const Analysis *analysis, const LeadingRow *leader) {
    const Sweep *sweep = analysis->sweep;
    const SuiteMean *mean = &leader->mean;
    size_t count = mean->covered.count, all = sweep->axes.items[benchmark_axis(sweep)].values.count;
    Extremes range = {0};
    LIST_EACH (summary, mean->covered)
        extremes_offer(&range, *summary, (*summary)->speedup[analysis->measure].value);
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
    if (range.least != range.most)
        text_printf(
            &text, ", from %s\u00D7 on %s to %s\u00D7 on %s",
            rounded_ratio(range.least->speedup[analysis->measure]).value, benchmark_of(range.least),
            rounded_ratio(range.most->speedup[analysis->measure]).value, benchmark_of(range.most));
    text_add_char(&text, '.');
    if (set_has(mean->flags, FLAG_OLD_VERSION))
        text_add(&text, " That rests on samples of an old version.");
    return text_finish(&text, arena);
}

static void add_scaling_finding(Arena *arena, Strings *findings, const Sweep *sweep,
                                const LeadingRow *leader) {
    Extremes range = {0};
    LIST_EACH (summary, leader->mean.covered)
        if (estimate_has_interval((*summary)->own_speedup) || (*summary)->efficiency.value != 1)
            extremes_offer(&range, *summary, (*summary)->efficiency.value);
    if (range.least != range.most)
        list_push(arena, findings,
                  arena_printf(arena, "The efficiency of %s runs from %s on %s to %s on %s.",
                               leader_name(arena, sweep, leader->example),
                               percent_text(range.least_value).string, benchmark_of(range.least),
                               percent_text(range.most_value).string, benchmark_of(range.most)));
}

static int by_falling_mean(const void *a, const void *b) {
    const LeadingRow *left = a, *right = b;
    if (left->mean.speedup.value != right->mean.speedup.value)
        return left->mean.speedup.value > right->mean.speedup.value ? -1 : 1;
    return left->example->variant->position < right->example->variant->position ? -1 : 1;
}

static void add_findings(Arena *arena, Strings *findings, const Analysis *analysis) {
    Leaders leaders = leaders_of(arena, analysis);
    if (!leaders.count)
        return;
    qsort(leaders.items, leaders.count, sizeof *leaders.items, by_falling_mean);
    size_t found = 0;
    LIST_EACH (leader, leaders)
        if (!is_baseline(leader) && found++ < MOST_VARIANTS_FOUND)
            list_push(arena, findings, mean_finding(arena, analysis, leader));
    add_scaling_finding(arena, findings, analysis->sweep, leaders.items);
}

static void add_bars(Chart *chart, const Analysis *analysis, const LeadingRow *leader,
                     double mean_at) {
    const Sweep *sweep = analysis->sweep;
    const char *label =
        case_name(chart->arena, sweep, leader->example, axes_of_leader(sweep), VOICE_LISTED);
    const char *left_out = suite_left_out(chart->arena, sweep, &leader->mean);
    Series *series = chart_add_variant(chart, label, MARK_BARS, leader->example->variant);
    LIST_EACH (summary, leader->mean.covered)
        chart_add_point(chart, series,
                        (double)(*summary)->sweep_case->values[benchmark_axis(sweep)]->position,
                        (*summary)->speedup[analysis->measure]);
    chart_add_point(chart, series, mean_at, leader->mean.speedup);
    if (*left_out)
        chart->caption = arena_printf(chart->arena, "%s The mean of %s leaves out %s.",
                                      chart->caption, label, left_out);
}

static void add_chart(Section *section, const Analysis *analysis) {
    Arena *arena = section->arena;
    const Sweep *sweep = analysis->sweep;
    const Axis *axis = &sweep->axes.items[benchmark_axis(sweep)];
    Leaders leaders = leaders_of(arena, analysis);
    const Summary *compared = NULL;
    LIST_EACH (leader, leaders)
        compared = is_baseline(leader) ? compared : leader->mean.covered.items[0];
    if (!compared || axis->values.count > MOST_BAR_GROUPS)
        return;
    Chart *chart = chart_new(
        arena, "suite",
        capitalised(arena, arena_printf(arena, "%s speedup by %s",
                                        measure_name(sweep, analysis->measure), axis->name)));
    chart->caption = "Each variant has one tuning for all benchmarks. Whiskers are 95% intervals.";
    chart->y = (ChartAxis){
        arena_printf(arena, "Speedup over %s",
                     tuned_name(arena, sweep, compared->baseline->sweep_case, VOICE_LISTED)),
        .scale = SCALE_FROM_ZERO};
    LIST_EACH (value, axis->values)
        chart_add_category(chart, &chart->x, (*value)->text);
    double mean_at = chart_add_category(chart, &chart->x, "geo. mean");
    for (size_t i = 0; i < leaders.count && i < MOST_SERIES; i++)
        add_bars(chart, analysis, &leaders.items[i], mean_at);
    chart_note_left_out(chart, leaders.count - chart->series.count);
    chart_finish(chart, &section->charts);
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
