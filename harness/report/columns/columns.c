#include "report/columns/columns.h"

#include "analysis/trend.h"
#include "config/names.h"
#include "report/columns/observed.h"
#include "report/words/names.h"
#include "results/machine_name.h"

#include <stdio.h>

static ColumnValue of_text(const char *text) {
    return (ColumnValue){text, NO_ESTIMATE};
}

static ColumnValue of_estimate(Estimate estimate) {
    return (ColumnValue){NULL, estimate};
}

static ColumnValue of_number(double number) {
    return of_estimate((Estimate){number, NAN, NAN});
}

static ColumnValue get_variant(Arena *arena, const SummaryColumn *column, const Summary *summary) {
    (void)arena, (void)column;
    return of_text(summary->sweep_case->variant->name);
}

static ColumnValue get_axis(Arena *arena, const SummaryColumn *column, const Summary *summary) {
    (void)arena;
    const AxisValue *value = summary->sweep_case->values[column->subject];
    return value ? (ColumnValue){value->text, {value->number, NAN, NAN}} : of_text(NULL);
}

static ColumnValue get_status(Arena *arena, const SummaryColumn *column, const Summary *summary) {
    (void)arena, (void)column;
    return of_text(status_name(summary->result->status));
}

static ColumnValue get_samples(Arena *arena, const SummaryColumn *column, const Summary *summary) {
    (void)arena, (void)column;
    return of_number((double)summary->samples);
}

static ColumnValue get_median(Arena *arena, const SummaryColumn *column, const Summary *summary) {
    (void)arena;
    return of_estimate(summary->values[column->subject].median);
}

static ColumnValue get_speedup(Arena *arena, const SummaryColumn *column, const Summary *summary) {
    (void)arena;
    return of_estimate(summary->speedup[column->subject]);
}

static ColumnValue get_efficiency(Arena *arena, const SummaryColumn *column,
                                  const Summary *summary) {
    (void)arena, (void)column;
    return of_estimate(summary->efficiency);
}

static ColumnValue get_karp_flatt(Arena *arena, const SummaryColumn *column,
                                  const Summary *summary) {
    (void)arena, (void)column;
    return of_number(summary->karp_flatt);
}

static ColumnValue get_verified(Arena *arena, const SummaryColumn *column, const Summary *summary) {
    (void)arena, (void)column;
    return of_text(verified_name(summary->result->verified));
}

static ColumnValue get_flags(Arena *arena, const SummaryColumn *column, const Summary *summary) {
    (void)column;
    Text names = {0};
    flags_describe(&names, summary->flags, " ");
    return of_text(text_finish(&names, arena));
}

static ColumnValue get_scaling_speedup(Arena *arena, const SummaryColumn *column,
                                       const Summary *summary) {
    (void)arena, (void)column;
    return of_estimate(estimate_exists(summary->efficiency) ? summary->own_speedup : NO_ESTIMATE);
}

static ColumnValue get_rate(Arena *arena, const SummaryColumn *column, const Summary *summary) {
    (void)arena;
    Estimate rate = summary->rate[column->subject];
    return of_estimate((Estimate){rate.value / 1e9, rate.lo / 1e9, rate.hi / 1e9});
}

static ColumnValue get_limit_share(Arena *arena, const SummaryColumn *column,
                                   const Summary *summary) {
    (void)arena, (void)column;
    return of_number(summary->limit_share);
}

static ColumnValue get_skips_work(Arena *arena, const SummaryColumn *column,
                                  const Summary *summary) {
    (void)arena, (void)column;
    return of_text(summary->sweep_case->variant->skips_work ? "true" : "false");
}

static ColumnValue get_less_precise(Arena *arena, const SummaryColumn *column,
                                    const Summary *summary) {
    (void)arena, (void)column;
    return of_text(summary->sweep_case->variant->less_precise ? "true" : "false");
}

static ColumnValue get_answer_error(Arena *arena, const SummaryColumn *column,
                                    const Summary *summary) {
    (void)arena, (void)column;
    return of_number(summary_answer_error(summary));
}

static ColumnValue get_reason(Arena *arena, const SummaryColumn *column, const Summary *summary) {
    (void)arena, (void)column;
    return of_text(summary->result->reason);
}

static ColumnValue get_machine(Arena *arena, const SummaryColumn *column, const Summary *summary) {
    (void)column;
    return of_text(
        machine_column_text(arena, summary->sweep, summary->sweep_case, summary->result->machine));
}

const SummaryColumn VARIANT_COLUMN = {"variant", "variant", COLUMN_TEXT, .get = get_variant};

static const SummaryColumn before_timers[] = {
    {"status", "status", COLUMN_TEXT, .get = get_status},
    {"samples", "samples", COLUMN_COUNT, .get = get_samples},
};

static const MetricId timers[] = {METRIC_KERNEL, METRIC_E2E};

static const SummaryColumn after_timers[] = {
    {"efficiency", "efficiency", COLUMN_FRACTION, .get = get_efficiency, .of_scaling = true},
    {"karp_flatt", "Karp-Flatt fraction", COLUMN_FRACTION, get_karp_flatt, .lower_is_better = true,
     .of_scaling = true},
    {"verified", "verified", COLUMN_TEXT, .get = get_verified},
    {"flags", "flags", COLUMN_TEXT, .get = get_flags},
    {"scaling_speedup", "scaling speedup", COLUMN_RATIO, .get = get_scaling_speedup,
     .of_scaling = true},
    {"gflop_per_s", "arithmetic rate", COLUMN_QUANTITY, get_rate, "GFLOP/s", .subject = RATE_FLOPS},
    {"gb_per_s", "memory rate", COLUMN_QUANTITY, get_rate, "GB/s", .subject = RATE_BYTES},
    {"limit_share", "share of the limit", COLUMN_FRACTION, .get = get_limit_share},
    {"skips_work", "skips work", COLUMN_TEXT, .get = get_skips_work},
    {"reason", "reason", COLUMN_TEXT, .get = get_reason},
};

static ColumnValue get_efficiency_of(Arena *arena, const SummaryColumn *column,
                                     const Summary *summary) {
    (void)arena, (void)column;
    return of_text(estimate_exists(summary->efficiency)
                       ? summary->sweep->metrics.items[summary->scaling_measure].name
                       : NULL);
}

/* These follow the user's own columns. */
static const SummaryColumn last_columns[] = {
    {"efficiency_of", "efficiency of", COLUMN_TEXT, .get = get_efficiency_of},
    {"less_precise", "less precise", COLUMN_TEXT, .get = get_less_precise},
    {"answer_error", "error of the answer", COLUMN_FRACTION, get_answer_error,
     .lower_is_better = true},
};

SummaryColumn median_column(Arena *arena, const Sweep *sweep, MetricId id) {
    const Metric *metric = &sweep->metrics.items[id];
    return (SummaryColumn){metric->name,
                           measure_phrase(arena, sweep, id),
                           COLUMN_QUANTITY,
                           get_median,
                           metric->unit,
                           id,
                           .lower_is_better = !metric->higher_is_better};
}

const char *speedup_column_name(Arena *arena, const Sweep *sweep, MetricId id) {
    const Metric *metric = &sweep->metrics.items[id];
    bool is_timer = id == METRIC_KERNEL || id == METRIC_E2E;
    return arena_printf(arena, "%s_speedup", is_timer ? metric->stem : metric->name);
}

SummaryColumn speedup_column(Arena *arena, const Sweep *sweep, MetricId id) {
    const Metric *metric = &sweep->metrics.items[id];
    return (SummaryColumn){speedup_column_name(arena, sweep, id),
                           arena_printf(arena, "%s speedup", metric->label), COLUMN_RATIO,
                           get_speedup, .subject = id};
}

static void add_with_interval(Arena *arena, SummaryColumns *columns, SummaryColumn column) {
    static const char *const suffixes[] = {[PART_VALUE] = "", [PART_LO] = "_lo", [PART_HI] = "_hi"};
    const char *name = column.name;
    for (column.part = PART_VALUE; column.part <= PART_HI; column.part++) {
        column.name = arena_printf(arena, "%s%s", name, suffixes[column.part]);
        list_push(arena, columns, column);
    }
}

/* The columns that every sweep has between its axes and its own metrics. */
static SummaryColumns fixed_columns(Arena *arena, const Sweep *sweep) {
    SummaryColumns columns = {0};
    for (size_t i = 0; i < COUNT_OF(before_timers); i++)
        list_push(arena, &columns, before_timers[i]);
    for (size_t i = 0; i < COUNT_OF(timers); i++)
        add_with_interval(arena, &columns, median_column(arena, sweep, timers[i]));
    for (size_t i = 0; i < COUNT_OF(timers); i++)
        add_with_interval(arena, &columns, speedup_column(arena, sweep, timers[i]));
    for (size_t i = 0; i < COUNT_OF(after_timers); i++)
        list_push(arena, &columns, after_timers[i]);
    return columns;
}

/* With machines side by side it is an axis, but it keeps its place after the older columns. */
static SummaryColumn machine_column(const Sweep *sweep) {
    int axis = sweep_machine_axis(sweep);
    return (SummaryColumn){machine_column_name(sweep), "machine",
                           axis < 0 ? COLUMN_TEXT : COLUMN_AXIS, get_machine,
                           .subject = axis < 0 ? 0 : (size_t)axis};
}

static const SummaryColumn *column_named(const SummaryColumns *columns, const char *name) {
    LIST_EACH (column, *columns)
        if (string_equal(column->name, name))
            return column;
    return NULL;
}

typedef struct {
    Arena *arena;
    SummaryColumns columns;
    Strings claimed;
} Header;

static void add_column(Header *header, SummaryColumn column, const char *prefix) {
    column.name = name_claim(header->arena, &header->claimed, column.name, prefix);
    list_push(header->arena, &header->columns, column);
}

static bool has_median(const SummaryColumns *columns, const Metric *metric) {
    const SummaryColumn *column = column_named(columns, metric->name);
    return metric_is_user_defined(metric) || (column && column->kind != COLUMN_AXIS);
}

/* The intervals and speedups of the user's metrics, and of a measure that is not one of the timers.
 */
static void add_metric_estimates(Header *header, const Sweep *sweep) {
    for (MetricId id = 0; id < sweep->metrics.count; id++) {
        const Metric *metric = &sweep->metrics.items[id];
        if (id == METRIC_KERNEL || id == METRIC_E2E ||
            !(metric_is_user_defined(metric) || sweep_has_measure(sweep, id)))
            continue;
        SummaryColumns wanted = {0};
        add_with_interval(header->arena, &wanted, median_column(header->arena, sweep, id));
        add_with_interval(header->arena, &wanted, speedup_column(header->arena, sweep, id));
        for (size_t i = has_median(&header->columns, metric) ? 1 : 0; i < wanted.count; i++)
            add_column(header, wanted.items[i], "standard_");
    }
}

/* Columns claim their names from left to right, except that the fixed ones go before the axes. */
SummaryColumns summary_columns(Arena *arena, const Sweep *sweep) {
    Header header = {.arena = arena};
    SummaryColumns fixed = fixed_columns(arena, sweep);
    LIST_EACH (column, fixed)
        list_push(arena, &header.claimed, column->name);
    add_column(&header, VARIANT_COLUMN, "standard_");
    for (size_t i = 0; i < sweep->axes.count; i++) {
        const Axis *axis = &sweep->axes.items[i];
        if (axis->role != AXIS_IS_MACHINE)
            add_column(&header,
                       (SummaryColumn){axis->name, axis->name, COLUMN_AXIS, get_axis, .subject = i},
                       "axis_");
    }
    LIST_EACH (column, fixed)
        list_push(arena, &header.columns, *column);
    for (MetricId id = 0; id < sweep->metrics.count; id++) {
        SummaryColumn column = median_column(arena, sweep, id);
        column.exact = true;
        if (metric_is_user_defined(&sweep->metrics.items[id]))
            add_column(&header, column, "metric_");
    }
    add_column(&header, machine_column(sweep), "standard_");
    for (size_t i = 0; i < COUNT_OF(last_columns); i++)
        add_column(&header, last_columns[i], "standard_");
    SummaryColumns observed = observed_columns(arena, sweep);
    LIST_EACH (column, observed)
        add_column(&header, *column, "observed_");
    add_metric_estimates(&header, sweep);
    return header.columns;
}

static ColumnValue side_of_pair(Arena *arena, const SummaryColumn *column, const Summary *summary,
                                bool second) {
    const AxisValue *pair = summary->sweep_case->values[column->subject];
    if (!pair)
        return (ColumnValue){NULL, NO_ESTIMATE};
    int side = second ? pair->y : pair->x;
    return (ColumnValue){arena_printf(arena, "%d", side), {side, NAN, NAN}};
}

static ColumnValue get_first_side(Arena *arena, const SummaryColumn *column,
                                  const Summary *summary) {
    return side_of_pair(arena, column, summary, false);
}

static ColumnValue get_second_side(Arena *arena, const SummaryColumn *column,
                                   const Summary *summary) {
    return side_of_pair(arena, column, summary, true);
}

SummaryColumns selectable_columns(Arena *arena, const Sweep *sweep) {
    SummaryColumns columns = summary_columns(arena, sweep);
    for (size_t i = 0; i < sweep->axes.count; i++) {
        const char *const *sides = sweep->axes.items[i].sides;
        for (size_t side = 0; side < 2 && sides[side]; side++)
            list_push(arena, &columns,
                      (SummaryColumn){sides[side], sides[side], COLUMN_COUNT,
                                      side ? get_second_side : get_first_side, .subject = i});
    }
    return columns;
}

SummaryColumn standard_column(Arena *arena, const Sweep *sweep, const char *name) {
    SummaryColumns fixed = fixed_columns(arena, sweep);
    return *column_named(&fixed, name);
}

ColumnRefs columns_of_axes(Arena *arena, const Sweep *sweep, uint32_t axes) {
    SummaryColumns all = summary_columns(arena, sweep);
    ColumnRefs columns = {0};
    LIST_EACH (column, all)
        if (column->kind == COLUMN_AXIS && set_has(axes, column->subject))
            list_push(arena, &columns, column);
    return columns;
}

bool columns_contain(const ColumnRefs *columns, const SummaryColumn *column) {
    LIST_EACH (other, *columns)
        if (string_equal((*other)->name, column->name))
            return true;
    return false;
}

bool summary_column_find(const SummaryColumns *columns, const char *name, const char *place,
                         const SummaryColumn **column, Error *error) {
    *column = column_named(columns, name);
    if (*column)
        return true;
    Arena arena SCOPED(arena_release) = {0};
    Strings names = {0};
    LIST_EACH (known, *columns)
        if (known->part == PART_VALUE)
            list_push(&arena, &names, known->name);
    error_format(error, ERROR_USAGE, "%s: summary.csv has no column \"%s\"%s", place, name,
                 suggestion_for(&arena, name, &names));
    return false;
}

ColumnValue summary_column_value(Arena *arena, const SummaryColumn *column,
                                 const Summary *summary) {
    ColumnValue value = column->get(arena, column, summary);
    if (column->part == PART_VALUE)
        return value;
    return of_number(column->part == PART_LO ? value.number.lo : value.number.hi);
}

bool summary_column_is_speedup(const SummaryColumn *column) {
    return column->get == get_speedup && column->part == PART_VALUE;
}

bool column_is_measured(const SummaryColumn *column) {
    return column->kind == COLUMN_QUANTITY || column->kind == COLUMN_RATIO ||
           column->kind == COLUMN_FRACTION;
}

bool grouping_column_find(const SummaryColumns *columns, PlacedText name,
                          const SummaryColumn **column, Error *error) {
    if (!summary_column_find(columns, name.text, name.place, column, error))
        return false;
    return !column_is_measured(*column) ||
           error_usage(error, "%s: expected \"variant\" or an axis, found the result \"%s\"",
                       name.place, name.text);
}

const char *column_text(Arena *arena, const SummaryColumn *column, const Summary *summary) {
    ColumnValue value = summary_column_value(arena, column, summary);
    if (value.text || !estimate_exists(value.number))
        return value.text;
    return arena_string(arena, number_text(value.number.value).string);
}

bool column_is_axis(const SummaryColumn *column, int axis) {
    return column->kind == COLUMN_AXIS && (int)column->subject == axis;
}

bool column_is_numeric(const Sweep *sweep, const SummaryColumn *column) {
    if (column->kind != COLUMN_AXIS)
        return column->kind != COLUMN_TEXT;
    const Axis *axis = &sweep->axes.items[column->subject];
    return (axis->type != AXIS_PAIR || axis->role == AXIS_IS_SIZE) && axis_is_numeric(axis);
}

Rounded summary_column_rounded(const SummaryColumn *column, Estimate number) {
    if (column->kind == COLUMN_QUANTITY)
        return rounded_quantity(number, column->unit);
    if (column->kind == COLUMN_RATIO)
        return rounded_ratio(number);
    Rounded rounded = {"", ""};
    if (estimate_exists(number))
        snprintf(
            rounded.value, sizeof rounded.value, "%s",
            (column->kind == COLUMN_FRACTION ? percent_text : number_text)(number.value).string);
    return rounded;
}
